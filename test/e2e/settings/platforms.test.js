import { PINNED, placedChart, placedTemplate, TAINTED_CLUSTER } from '../../support/charts.js';
import { check } from '../../support/library.js';
import { chartYaml, checkObjects, lock, project, workload } from '../../support/project.js';

const CONFIG = '.arch-lint.yaml';
const ADD_ON = { tolerations: [{ key: 'CriticalAddonsOnly', operator: 'Exists' }] };

const configured = (config, files) => project({ ...placedChart('web'), [CONFIG]: config, ...files });
const run = ({ dir }, options) => check({ cwd: dir, offline: true, fixes: false, cache: false, ...options });
const checked = ({ placements }) =>
  placements.map(({ source, scenario, profile }) => `${source} ${scenario} ${profile}`);
const found = ({ findings }) => findings.map(({ rule, profile, scenarios }) => `${rule} ${profile} ${scenarios}`);
const said = ({ notes }) => notes.map(({ message }) => message);

describe('profiles on sources and scenarios', () => {
  test('each generation of AKS Automatic gets its own values, and no warning is left', async () => {
    const scenarios = [
      { name: 'managed', profiles: ['aks-automatic'] },
      { name: 'classic', profiles: ['aks-automatic-classic'], values: [ADD_ON] },
    ];
    const report = await run(configured({ sources: [{ path: 'web', scenarios }] }), { fixes: true });
    expect(checked(report)).toEqual(['web managed aks-automatic', 'web classic aks-automatic-classic']);
    expect(report).toMatchObject({ notes: [], summary: { errors: 0, warnings: 0 } });
  });

  test("a folder's profiles reach what it holds, and nothing else", async () => {
    const folder = configured(
      { profiles: ['amd64'], sources: ['web', { path: 'edge', profiles: ['blue.yaml'] }] },
      { ...placedChart('edge/agent'), 'blue.yaml': TAINTED_CLUSTER },
    );
    const report = await run(folder);
    expect(checked(report)).toEqual(['web default amd64', 'edge/agent default tainted']);
    expect(report.sources.map(({ profiles }) => profiles)).toEqual([['amd64'], ['tainted']]);
    const { stdout } = await folder.run(['--offline', '--no-fixes', '--format', 'markdown']);
    expect(stdout).toContain('| **web** | ✅ fits | ➖ not for this profile |');
  });

  test('a profile file may be meant by its name, and at several versions', async () => {
    const config = { profiles: ['amd64', 'blue.yaml'], sources: [{ path: 'web', profiles: 'tainted' }] };
    const report = await run(configured(config, { 'blue.yaml': TAINTED_CLUSTER }), { kubeVersion: ['1.34', '1.35'] });
    expect(checked(report)).toEqual(['web default tainted@1.34', 'web default tainted@1.35']);
  });

  test('a profile that no scenario names is said to be unchecked', async () => {
    const sources = [{ path: 'web', scenarios: [{ name: 'x86', profiles: ['amd64'] }] }];
    const report = await run(configured({ profiles: ['amd64', 'arm64'], sources }));
    expect(said(report)).toEqual(['Not checked on arm64, which none of its scenarios names.']);
  });

  test('--profile picks among them, and a run that it leaves empty fails', async () => {
    const sources = [
      { path: 'web', profiles: ['amd64'] },
      { path: 'db', profiles: ['arm64'] },
    ];
    const folder = configured({ sources }, placedChart('db'));
    const some = await run(folder, { profiles: ['arm64'] });
    expect(checked(some)).toEqual(['db default arm64']);
    expect(some.notes).toEqual([{ source: 'web', message: expect.stringContaining('gives it only amd64') }]);
    const none = await run(folder, { profiles: ['multi-arch'] });
    expect(none).toMatchObject({ sources: [], summary: { exitCode: 2 } });
  });

  test('advice is not withdrawn for a profile that the scenario never meets', async () => {
    const scenarios = [
      { name: 'managed', profiles: ['aks-automatic'] },
      { name: 'system', profiles: ['aks-system-only'], values: [{}] },
    ];
    const folder = configured({ sources: [{ path: 'web', scenarios }] });
    const [error] = (await run(folder, { fixes: true })).findings;
    expect(error).toMatchObject({ rule: 'untolerated-taint', fix: { edits: [{ file: CONFIG }] } });
    await folder.run(['fix', '--offline']);
    expect((await run(folder)).summary).toMatchObject({ errors: 0, warnings: 0 });
  });

  test.each([
    ['sources:\n  - path: web\n    profiles: [aks-automatc]\n', 3, 'Did you mean "aks-automatic"?'],
    ['sources:\n  - path: web\n    profiles: []\n', 3, 'would never be checked'],
    ['sources:\n  - path: web\n    values:\n      - 7\n', 4, 'values'],
    ['sources:\n  - {path: web, profiles: amd64}\n  - {path: web, profiles: arm64}\n', 3, 'List it once'],
  ])('%j is refused on its line', async (config, line, words) => {
    await expect(run(configured(config))).rejects.toMatchObject({
      location: { file: CONFIG, line },
      message: expect.stringContaining(words),
    });
  });
});

describe('inline values', () => {
  const ARM = { nodeSelector: { 'kubernetes.io/arch': 'arm64' } };

  test("mappings and files apply in their order, a source's before its scenarios'", async () => {
    const scenarios = [
      { name: 'source' },
      { name: 'file-last', values: [ARM, 'x86.yaml'] },
      { name: 'inline-last', values: ['x86.yaml', ARM] },
      { name: 'bare', values: ARM },
    ];
    const config = { profiles: 'arm64', sources: [{ path: 'web', values: ['arm.yaml', PINNED], scenarios }] };
    const report = await run(configured(config, { 'x86.yaml': PINNED, 'arm.yaml': ARM }));
    expect(report.findings.flatMap((finding) => finding.scenarios)).toEqual(['source', 'file-last']);
  });

  test('a finding sits on their line, and an edit of them is not answered from the cache', async () => {
    const config = (values) => ({ profiles: 'arm64', sources: [{ path: 'web', values: [values] }] });
    const folder = configured(config(PINNED));
    const [{ location }] = (await run(folder, { fixes: true, cache: true })).findings;
    expect([location.file, folder.lineAt(location).trim()]).toEqual([CONFIG, 'kubernetes.io/arch: amd64']);
    folder.write({ [CONFIG]: config(ARM) });
    expect((await run(folder, { fixes: true, cache: true })).summary.errors).toBe(0);
  });
});

describe('scenarios that are left alone', () => {
  const ci = { 'web/ci/dummy-values.yaml': PINNED, 'web/ci/real-values.yaml': PINNED };

  test('skipScenarios leaves out what it matches, and says when that is nothing', async () => {
    const sources = [{ path: 'web', skipScenarios: ['ci/dummy-*', 'real-values.yaml'] }];
    const report = await run(configured({ profiles: 'arm64', sources }, ci));
    expect(found(report)).toEqual(['arch-mismatch arm64 ci/real-values.yaml']);
    expect(said(report)).toEqual([expect.stringContaining('Did you mean "ci/real-values.yaml"?')]);
  });

  test('skipping them all is a failure', async () => {
    const report = await run(configured({ sources: [{ path: 'web', skipScenarios: '*' }] }, ci));
    expect(report.failures).toMatchObject([{ source: 'web', message: expect.stringContaining('leaves no scenario') }]);
  });

  test('an ignore hides a finding in its scenario alone', async () => {
    const ignore = [{ scenario: 'ci/dummy-*', reason: 'A fixture' }];
    const report = await run(configured({ profiles: 'arm64', ignore }, ci));
    expect(found(report)).toEqual(['arch-mismatch arm64 ci/real-values.yaml']);
    expect(found({ findings: report.ignored })).toEqual(['arch-mismatch arm64 ci/dummy-values.yaml']);
  });
});

describe('appVersion', () => {
  // As Radius does: no text of the appVersion is left in the tag.
  const derived = placedTemplate().replace(
    '.Chart.AppVersion | default "1"',
    '.Chart.AppVersion | replace "edge" "latest"',
  );
  const unreleased = { 'web/Chart.yaml': chartYaml('web', { appVersion: 'edge' }), 'web/templates/pod.yaml': derived };
  const refusals = ({ findings }) => findings.filter(({ rule }) => rule === 'platform-restriction');

  test('a floating tag that comes from it is reported on its line, and one that does not is not', async () => {
    const own = workload({ kind: 'Pod', name: 'own', pod: { containers: [{ image: 'example.com/own:latest' }] } });
    const folder = configured({ profiles: 'aks-automatic' }, { ...unreleased, 'web/templates/own.yaml': own });
    const places = refusals(await run(folder, { fixes: true })).map(({ location, message }) => [
      folder.lineAt(location).trim(),
      message.includes('--app-version'),
    ]);
    expect(places).toEqual([
      ['appVersion: edge', true],
      ['image: example.com/own:latest', false],
    ]);
  });

  test('the option wins over the config, which keeps 1.10 as it is typed', async () => {
    const folder = configured('profiles: aks-automatic\nsources: [{path: web, appVersion: 1.10}]\n', {
      ...unreleased,
      'arch-lint.lock.yaml': lock({ 'example.com/app:1.10': ['linux/amd64'] }),
    });
    expect((await run(folder)).summary).toMatchObject({ errors: 0, unverifiedImages: 0 });
    expect(refusals(await run(folder, { appVersion: 'latest' }))).toHaveLength(1);
    expect(folder.read('web/Chart.yaml')).toContain('edge');
  });
});

describe('several Kubernetes versions', () => {
  const budget = { apiVersion: 'policy/v1beta1', kind: 'PodDisruptionBudget', metadata: { name: 'web' }, spec: {} };

  test('each profile is checked at each, and an ignore may name it either way', async () => {
    const ignore = 'ignore: [{profile: arm64, reason: Later}, {profile: amd64@1.30, reason: Later}]\n';
    const config = `profiles: [amd64, arm64]\nkubeVersion: [1.24, 1.25, 1.30]\n${ignore}`;
    const report = await run(configured(config, { 'web/templates/budget.yaml': budget }));
    expect(report.profiles.slice(0, 4)).toEqual(['amd64@1.24', 'amd64@1.25', 'amd64@1.30', 'arm64@1.24']);
    expect(found(report)).toEqual(['removed-api amd64@1.25 default']);
  });

  test.each([['1.24'], [['v1.24', '1.24']]])('with only %j, a profile keeps its name', async (kubeVersion) => {
    expect((await checkObjects('amd64', [workload(), budget], { kubeVersion })).profiles).toEqual(['amd64']);
  });
});

describe('a wait for a node', () => {
  const three = ['a', 'b', 'c'].map((name) => workload({ name }));

  test('is said once for a source, with every workload, its line and its fix', async () => {
    const { findings, summary, placements } = await checkObjects('aks-automatic-classic', three, { fixes: true });
    expect(summary.warnings).toBe(1);
    expect(findings[0].message).toContain('The same holds for 2 more workloads: Deployment b, Deployment c.');
    expect(findings[0].related).toHaveLength(2);
    expect(findings[0].fix.edits).toHaveLength(3);
    expect(placements.map(({ verdict }) => verdict)).toEqual(Array(3).fill('needs-scale-up'));
  });

  test('is new for the workload that a change adds, and not for the others', async () => {
    const folder = project({ 'app.yaml': three.slice(1) });
    folder.commitAll();
    folder.write({ 'app.yaml': three });
    const { findings } = await run(folder, { profiles: ['aks-automatic-classic'], base: 'HEAD' });
    expect(findings).toMatchObject([{ object: { name: 'a' }, related: [] }]);
  });
});
