import { rmSync } from 'node:fs';
import { chartYaml, toYaml, workload } from '../../support/project.js';
import {
  application,
  checked,
  findingsOf,
  fluxKustomization,
  fluxSource,
  namesOf,
  REPO,
  repository,
} from './support.js';

const at = (name, targetRevision) => application(name, { path: 'apps', targetRevision });
let folder;

// Each revision has one workload, which is named after it.
beforeAll(() => {
  folder = repository({});
  folder.git('checkout', '-qb', 'main');
  for (const version of ['1.0.0', '1.1.0', '2.0.0']) {
    folder.write({ 'apps/app.yaml': workload({ name: `v${version.replaceAll('.', '-')}` }) });
    folder.git('add', '-A');
    folder.git('commit', '-qm', version);
    folder.git('tag', `v${version}`);
  }
  folder.git('branch', 'stable', 'v1.1.0');
  folder.git('checkout', '-qb', 'topic');
  folder.write({ 'apps/app.yaml': workload({ name: 'in-hand' }) });
});

async function readAt(declarations) {
  const { placements } = await folder.write({ 'cluster/all.yaml': declarations }).check('cluster', '-p', 'amd64');
  return Object.fromEntries(placements.map(({ source, object }) => [source.split('/').at(-1), object.name]));
}

test("an Application's revision is the working tree or is read from git, and the checkout stays as it is", async () => {
  const commit = folder.git('rev-parse', 'v1.0.0');
  const revisions = {
    head: 'HEAD',
    main: 'main',
    topic: 'topic',
    tag: 'v2.0.0',
    branch: 'stable',
    range: '1.x',
    commit,
  };
  const declarations = Object.entries(revisions).map(([name, revision]) => at(name, revision));
  const state = () =>
    ['status --porcelain --ignored', 'for-each-ref', 'worktree list'].map((own) => folder.git(...own.split(' ')));
  folder.write({ 'cluster/all.yaml': declarations });
  const before = state();
  expect(await readAt(declarations)).toEqual({
    ...{ head: 'in-hand', main: 'in-hand', topic: 'in-hand' },
    ...{ tag: 'v2-0-0', branch: 'v1-1-0', range: 'v1-1-0', commit: 'v1-0-0' },
  });
  expect(state()).toEqual(before);
});

test("the strongest field of a GitRepository's ref decides", async () => {
  const refs = {
    branch: { branch: 'stable' },
    tag: { branch: 'main', tag: 'v1.0.0' },
    semver: { tag: 'v1.0.0', semver: '>1.0.0' },
  };
  const declarations = Object.entries(refs).flatMap(([name, ref]) => [
    fluxSource('GitRepository', name, { url: REPO, ref }),
    fluxKustomization(name, { path: './apps', sourceRef: { kind: 'GitRepository', name, namespace: 'apps' } }),
  ]);
  expect(await readAt(declarations)).toEqual({ branch: 'v1-1-0', tag: 'v1-0-0', semver: 'v2-0-0' });
});

test('an absent revision is named with the way to fetch it, and no name is an option or an expression', async () => {
  folder.write({ 'cluster/all.yaml': [at('a', 'v9.0.0'), at('b', '--all'), at('c', 'main~1')] });
  const report = await folder.check('cluster', '-p', 'amd64');
  expect(report.placements).toEqual([]);
  expect(findingsOf(report, 'unchecked-release').map(({ location }) => folder.lineAt(location))).toEqual(
    ['v9.0.0', '--all', 'main~1'].map((name) => expect.stringContaining(name)),
  );
  expect(JSON.stringify(report.findings[0])).toContain('git fetch --tags');
});

test('outside a git checkout the working tree stands for every revision', async () => {
  const plain = repository({ 'cluster/a.yaml': at('a', 'v9.0.0'), 'apps/app.yaml': workload() });
  rmSync(plain.path('.git'), { recursive: true });
  expect(namesOf(await checked(plain, 'cluster'))).toEqual(['app']);
});

test("a kustomization's chart at another revision is rendered for each profile's version", async () => {
  const profile = (kubernetesVersion) => ({ kubernetesVersion, pools: [{ name: 'work', arch: 'amd64' }] });
  const own = repository({
    'old.yaml': profile('1.30'),
    'new.yaml': profile('1.33'),
    'cluster/a.yaml': at('a', 'v1'),
    'apps/kustomization.yaml': { helmCharts: [{ name: 'demo' }] },
    'apps/charts/demo/Chart.yaml': chartYaml(),
    'apps/charts/demo/values.yaml': {},
    'apps/charts/demo/templates/app.yaml': toYaml(workload({ name: 'on-MINOR' })).replaceAll(
      'MINOR',
      '{{ .Capabilities.KubeVersion.Minor }}',
    ),
  });
  own.git('add', '-A');
  own.git('commit', '-qm', 'First');
  own.git('tag', 'v1');
  own.git('commit', '-qm', 'Second', '--allow-empty');
  const { placements } = await own.check('cluster', '-p', 'old.yaml', '-p', 'new.yaml');
  expect(placements.map(({ object }) => object.name).sort()).toEqual(['on-30', 'on-33']);
});
