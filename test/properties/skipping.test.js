// Skipping never changes the answer. PROPERTY_RUNS and PROPERTY_SEED ask for more changes, or for others.
import { renameSync, rmSync } from 'node:fs';
import { mapValues, omit } from 'es-toolkit';
import fc from 'fast-check';
import { autoscaler, budget, checkCluster, clusterFiles, clusterOf, pool, using } from '../e2e/cluster/support.js';
import { application, applicationSet, applicationSpec, configMap } from '../e2e/gitops/support.js';
import { fluxKustomization, helmRelease, REPO } from '../e2e/gitops/support.js';
import { chartFiles, web } from '../e2e/upgrade/support.js';
import { ARM_CLUSTER, headlines, PINNED, podChart } from '../support/charts.js';
import { definition, queue } from '../support/definitions.js';
import { check } from '../support/library.js';
import { chartYaml, lock, project, toYaml, workload } from '../support/project.js';

// Each `one` ends up in the name of a pod, so an input that is overlooked shows in the report.
const WEB = '{{ .Release.Name }}-{{ .Values.word }}';
const FITS = { nodeSelector: { 'kubernetes.io/arch': 'arm64' } };
const pod = (name, spec = FITS) => workload({ kind: 'Pod', name, metadata: { namespace: 'apps' }, pod: spec });
const chartWith = (helm) => ({ path: 'charts/web', helm });

const FILES = {
  '.arch-lint.yaml': { profiles: ['pi.yaml'], explore: 'off', exclude: ['apps/x86.yaml'] },
  'arch-lint.lock.yaml': lock(),
  'pi.yaml': { ...ARM_CLUSTER, pools: [{ ...ARM_CLUSTER.pools[0], allocatable: { pods: 110 } }], priorityClasses: [] },
  ...podChart('charts/web', { word: 'one', ...FITS }, WEB),

  'alone/Chart.yaml': chartYaml('alone', { dependencies: [{ name: 'demo', repository: 'file://../charts/web' }] }),
  'alone/values.yaml': { demo: { word: 'alone-one' } },
  'pod.yaml': pod('plain-one'),
  'overlay/kustomization.yaml': { resources: ['../base'], nameSuffix: '-one' },
  'base/kustomization.yaml': { resources: ['pod.yaml'] },
  'base/pod.yaml': pod('base-one', PINNED),

  'flux/sync.yaml': [
    fluxKustomization('infra', { path: 'infra' }),
    fluxKustomization('apps', { path: 'apps', postBuild: { substituteFrom: [{ kind: 'ConfigMap', name: 'words' }] } }),
  ],
  'infra/quota.yaml': { ...configMap('pods'), kind: 'ResourceQuota', spec: { hard: { pods: '10' } } },
  'infra/class.yaml': {
    apiVersion: 'scheduling.k8s.io/v1',
    kind: 'PriorityClass',
    metadata: { name: 'one' },
    value: 1,
  },
  'infra/crd.yaml': definition({ mode: { type: 'string', enum: ['one'] } }),
  'apps/queue.yaml': queue({ mode: 'one' }),
  'infra/words.yaml': configMap('words', { WORD: 'one' }, 'flux-system'),
  'infra/values.yaml': configMap('web', { 'values.yaml': toYaml({ word: 'flux-one', nodeSelector: null }) }),
  'apps/.sourceignore': 'x86.yaml\n',
  'apps/x86.yaml': pod('x86', PINNED),
  'apps/pod.yaml': pod('flux-${WORD}', { priorityClassName: 'one' }),
  'apps/web.yaml': helmRelease('flux', { valuesFrom: [{ kind: 'ConfigMap', name: 'web', optional: true }] }),

  'argo/apps.yaml': [
    applicationSet('teams', {
      generators: [{ git: { repoURL: REPO, files: [{ path: 'teams/*.json' }] } }],
      template: { metadata: { name: '{{team}}' }, spec: applicationSpec({ path: 'teams/pods' }) },
    }),
    application('pinned', chartWith({ valueFiles: ['/prod.yaml'], valuesObject: PINNED })),
  ],
  'prod.yaml': { word: 'prod-one' },
  'teams/blue.json': '{"team": "blue-one"}\n',
  'teams/pods/pod.yaml': pod('team-one'),

  'root/Chart.yaml': chartYaml('root'),
  'root/values.yaml': { arch: 'arm64' },
  'root/word.txt': 'root-one',
  'root/templates/apps.yaml': toYaml(
    application('child', chartWith({ valuesObject: { word: 'WORD', nodeSelector: { 'kubernetes.io/arch': 'ARCH' } } })),
  )
    .replace('WORD', '{{ .Files.Get "word.txt" | trim | quote }}')
    .replace('ARCH', '{{ .Values.arch }}'),

  'helmfile/helmfile.yaml': { releases: [{ name: 'file', chart: '../charts/web', values: ['web.values'] }] },
  'helmfile/web.values': { word: 'file-one' },
};

const environment = { ...process.env };
let folder, before;
const run = (options) => check({ cwd: folder.dir, offline: true, ...options });
const edit = (file, change) => folder.write({ [file]: change(folder.read(file)) });
const remove = (file) => rmSync(folder.path(file));
const reset = () => [folder.git('reset', '-q', '--hard'), folder.git('clean', '-qfd')];

beforeAll(async () => {
  process.env.ARCH_LINT_CACHE = project().path('cache');
  folder = project(FILES).commitAll();
  before = await run();
});
afterEach(() => void reset());
afterAll(() => Object.assign(process.env, environment));

const names = ({ sources }) => sources.map(({ name }) => name);

const sumsOf = ({ capacity = [] }) => capacity.map((row) => omit(row, ['before', 'allocatableBefore']));

/** All that a report says of one source. */
const about = (name, { sources, findings, placements, failures }) =>
  [sources, findings, placements, failures].map((list) => list.filter((one) => (one.source ?? one.name) === name));

/** The same, less what merely moves. */
function gist(name, report) {
  const [sources, findings, placements, failures] = about(name, report);
  return JSON.stringify([
    sources,
    findings.map(({ fingerprint, level }) => [fingerprint, level]),
    placements,
    failures.length,
  ]);
}

test('the repository has a release of each kind, and findings with lines and fixes', () => {
  expect(before.failures).toEqual([]);
  expect(before.placements.map(({ object }) => object.name).sort()).toEqual([
    'base-one-one',
    'child-root-one',
    'file-file-one',
    'flux-flux-one',
    'flux-one',
    'pinned-prod-one',
    'plain-one',
    'release-name-alone-one',
    'team-one',
  ]);
  const fixed = before.findings.filter(({ fix }) => fix).map(({ location }) => location.file);
  expect(fixed.sort()).toEqual(['argo/apps.yaml', 'base/pod.yaml']);
});

test.each([
  ["another release's quota is tightened", 'infra/quota.yaml', ['"10"', '"0"'], 'quota-refusal error flux-one'],
  ["another release's class is renamed", 'infra/class.yaml', ['one', 'two'], 'missing-class error flux-one'],
  ["another release's CRD is narrowed", 'infra/crd.yaml', ['one', 'two'], 'invalid-field error orders'],
  ['a .sourceignore is deleted', 'apps/.sourceignore', undefined, 'arch-mismatch error x86'],
  ['the chart of Applications is edited', 'root/values.yaml', ['arm64', 'amd64'], 'arch-mismatch error child-root-one'],
])('--changed sees that %s', async (_, file, replacement, headline) => {
  if (replacement) edit(file, (text) => text.replace(...replacement));
  else remove(file);
  const report = await run({ changed: 'HEAD' });
  expect(headlines(report)).toContain(headline);
  expect(names(report)).not.toContain('Application/argocd/pinned');
});

test('--changed sees that a valuesFrom ConfigMap is deleted', async () => {
  remove('infra/values.yaml');
  expect((await run({ changed: 'HEAD' })).placements.map(({ object }) => object.name)).toEqual(['flux-one']);
});

test("a release is unchanged by another's part of its file, and its cached lines and edits move with it", async () => {
  edit('argo/apps.yaml', (text) => `# moved\n${text}`);
  expect(names(await run({ changed: 'HEAD' }))).toEqual([]);
  const [old, moved] = [before, await run()].map(({ findings }) =>
    findings.find(({ source }) => source.endsWith('pinned')),
  );
  expect([moved.location.line, moved.fix.edits[0].line]).toEqual([old.location.line + 1, old.fix.edits[0].line + 1]);
});

const SWAPS = { one: 'two', arm64: 'amd64', amd64: 'arm64', '"10"': '"0"', x86: 'pod' };

function swap(text, index) {
  const words = [...text.matchAll(new RegExp(`(?<!\\w)(?:${Object.keys(SWAPS).join('|')})(?!\\w)`, 'g'))];
  const word = words[index % words.length];
  return word ? text.slice(0, word.index) + SWAPS[word[0]] + text.slice(word.index + word[0].length) : `${text}\n`;
}

const spliced = (text, index, ...change) =>
  text
    .split('\n')
    .toSpliced(index % text.split('\n').length, ...change)
    .join('\n');

const CHANGES = {
  'swap a word': (file, index) => edit(file, (text) => swap(text, index)),
  'add a line': (file, index) => edit(file, (text) => spliced(text, index, 0, '')),
  'drop a line': (file, index) => edit(file, (text) => spliced(text, index, 1)),
  rename: (file) => renameSync(folder.path(file), folder.path(file.replace(/[^/]+$/, 'new-$&'))),
  delete: remove,
};

/** A config or profile that cannot be read ends every run alike. */
const outcomeOf = (options) => run(options).catch(({ message }) => message);

test('with the cache, --shard, --changed or --base, the new findings are those of a full cold run', async () => {
  const changes = [fc.constantFrom(...Object.keys(FILES)), fc.constantFrom(...Object.keys(CHANGES)), fc.nat(40)];
  const property = fc.asyncProperty(...changes, fc.constantFrom('1/2', '2/2'), async (file, change, index, shard) => {
    reset();
    CHANGES[change](file, index);
    const cold = await outcomeOf({ cache: false });
    expect(await outcomeOf()).toEqual(cold);
    if (typeof cold === 'string') return;

    const other = await run({ shard: shard === '1/2' ? '2/2' : '1/2' });
    const changed = await run({ shard, changed: 'HEAD' });
    const skipped = names(cold).filter((name) => ![...names(other), ...names(changed)].includes(name));
    for (const report of [other, changed])
      for (const name of names(report)) expect(about(name, report)).toEqual(about(name, cold));
    for (const name of skipped) expect(gist(name, cold)).toBe(gist(name, before));
    expect(skipped).toHaveLength(changed.summary.unchanged);

    const onlyNew = await run({ base: 'HEAD', changed: 'HEAD' });
    expect(sumsOf(onlyNew)).toEqual(sumsOf(cold));
    for (const name of names(cold).filter((one) => !names(onlyNew).includes(one)))
      expect(gist(name, cold)).toBe(gist(name, before));
    // The base borrows a config that it lacks, and so may have been judged on other profiles than before.
    if (file === '.arch-lint.yaml') return;
    const isOld = (finding, fields) =>
      before.findings.some((old) => fields.every((field) => old[field] === finding[field]));
    const fresh = cold.findings.filter((finding) => !isOld(finding, ['source', 'rule']));
    // Beside a base, a fix is withheld if the upgrade would be refused for it.
    const faults = (findings) => findings.map(({ fingerprint, level, location }) => [fingerprint, level, location]);
    expect(faults(onlyNew.findings)).toEqual(expect.arrayContaining(faults(fresh)));
    expect(onlyNew.findings.filter((finding) => isOld(finding, ['fingerprint', 'level', 'message']))).toEqual([]);
  });
  const { PROPERTY_RUNS = 5, PROPERTY_SEED = 1 } = process.env;
  await fc.assert(property, { numRuns: Number(PROPERTY_RUNS), seed: Number(PROPERTY_SEED), endOnFailure: true });
}, 3_600_000);

test('an edit of the previous version is seen by the cache and by --changed', async () => {
  const version = (name) => chartFiles(name, web('{{ .Values.app }}-one'), { 'values.yaml': { app: 'one' } });
  const config = { profiles: ['amd64'], sources: [{ path: 'chart', upgradeFrom: 'old' }] };
  const own = project({ ...version('chart'), ...version('old'), '.arch-lint.yaml': config }).commitAll();
  const again = (options) => check({ cwd: own.dir, offline: true, fixes: false, ...options });
  expect((await again()).findings).toEqual([]);
  expect(names(await again({ changed: 'HEAD' }))).toEqual([]);
  for (const file of ['old/values.yaml', 'old/templates/all.yaml']) {
    own.git('reset', '-q', '--hard');
    own.write({ [file]: own.read(file).replaceAll('one', 'two') });
    const { findings } = await again({ cache: false });
    expect(findings.map(({ rule }) => rule)).toEqual(['immutable-field']);
    for (const options of [{}, { changed: 'HEAD' }, { base: 'HEAD' }])
      expect((await again(options)).findings).toEqual(findings);
  }
});

test("with the cache or --changed, a cluster's sums and its new findings are those of a full cold run", async () => {
  const release = fc.record({
    cpu: fc.constantFrom(1, 2, 3),
    replicas: fc.constantFrom(1, 2),
    more: fc.constantFrom('nothing', 'port', 'budget', 'autoscaler'),
  });
  const objectsOf = ({ cpu, replicas, more }, name) => [
    using(name, cpu, { replicas, ports: more === 'port' ? [{ containerPort: 80, hostPort: 80 }] : undefined }),
    ...(more === 'budget' ? [budget(name, undefined, { minAvailable: 4 })] : []),
    ...(more === 'autoscaler' && name !== 'a' ? [autoscaler('a', 2)] : []),
  ];
  const profileOf = (nodes) => ({
    pools: [pool('work', nodes)],
    admission: { resourceQuota: { hard: { 'requests.cpu': 10 } } },
  });
  const edits = fc.tuple(fc.constantFrom('a', 'c', 'd'), fc.option(release, { nil: undefined, freq: 4 }));
  const inputs = [fc.record({ a: release, b: release, c: release }), edits, fc.constantFrom(3, 3, 3, 2)];
  const property = fc.asyncProperty(...inputs, async (releases, [name, edited], nodes) => {
    const own = clusterOf(profileOf(3), mapValues(releases, objectsOf)).commitAll();
    const again = (options) => checkCluster(own, { fixes: false, cache: true, ...options });
    const old = await again();
    const now = edited ? { ...releases, [name]: edited } : omit(releases, [name]);
    own.write({ ...clusterFiles(mapValues(now, objectsOf)), 'nodes.yaml': profileOf(nodes) });

    const cold = await again({ cache: false });
    const changed = await again({ changed: 'HEAD', cache: false });
    expect(await again()).toEqual(cold);
    expect(changed.capacity).toEqual(cold.capacity);
    const isNew = ({ fingerprint }) => !old.findings.some((one) => one.fingerprint === fingerprint);
    expect(changed.findings.filter(isNew)).toEqual(cold.findings.filter(isNew));

    const compared = await again({ base: 'HEAD', cache: false });
    const skipping = await again({ base: 'HEAD', changed: 'HEAD' });
    expect([skipping.capacity, skipping.findings]).toEqual([compared.capacity, compared.findings]);
    expect(compared.capacity.map((row) => row.before)).toEqual(old.capacity.map(({ requested }) => requested));
  });
  const { PROPERTY_RUNS = 5, PROPERTY_SEED = 1 } = process.env;
  await fc.assert(property, { numRuns: Number(PROPERTY_RUNS), seed: Number(PROPERTY_SEED), endOnFailure: true });
}, 3_600_000);
