import { execFileSync } from 'node:child_process';
import { symlinkSync } from 'node:fs';
import { parse } from 'yaml';
import { countingHelm } from '../../support/counting-helm.js';
import { chartYaml, project } from '../../support/project.js';
import { toolPath } from '../../support/tools.js';
import { ARM, chartProject, filesAfter, findingsIn, knob, MIXED, pod, TAINTED, TOLERATION } from './charts.js';

const fix = (folder, ...args) => folder.run(['fix', '-p', 'cluster.yaml', '--offline', ...args]);
const release = (spec) => ({
  apiVersion: 'helm.toolkit.fluxcd.io/v2',
  kind: 'HelmRelease',
  metadata: { name: 'web', namespace: 'apps' },
  spec: { chart: { spec: { chart: './chart', sourceRef: { kind: 'GitRepository', name: 'self' } } }, ...spec },
});

describe('a file that SOPS has signed', () => {
  // A key that was made for this test, and guards nothing.
  const env = {
    ...process.env,
    SOPS_AGE_KEY: 'AGE-SECRET-KEY-1KP98QU0T3D8LCVQLLZ298NS88K7W0DD902XCRF3S24C6XLKXSE2S2ETFZL',
  };
  const recipient = 'age15x7x9k54l8f39p9mk27v90rlcn94knqykmcynlyjz5taf8l4dymskrpnta';
  const sops = (folder, ...args) => execFileSync(toolPath('sops'), args, { cwd: folder.dir, env, encoding: 'utf8' });
  const encrypt = (folder, file) =>
    sops(folder, '-e', '-i', '--age', recipient, '--encrypted-regex', '^password$', file);

  test.each([
    ['apps/web.yaml', release({ values: { password: 'x' } }), ['.']],
    ['secret.yaml', { password: 'x' }, ['chart', '-f', 'secret.yaml']],
    ['secret.json', '{"password": "x"}', ['chart', '-f', 'secret.json']],
  ])('can still be decrypted: %s', async (file, content, args) => {
    const folder = chartProject(TAINTED, pod('a'), {}, { [file]: content });
    encrypt(folder, file);
    const { stdout } = await fix(folder, ...args, '--unsafe');
    expect(stdout).toMatch(/SOPS has signed .* By hand, add .*dedicated/);
    expect(parse(sops(folder, '-d', file))).toEqual(
      parse(typeof content === 'string' ? content : JSON.stringify(content)),
    );
  });

  test('leaves the fix to the plain file before it', async () => {
    const folder = chartProject(TAINTED, pod('a'), {}, { 'plain.yaml': { a: 1 }, 'secret.yaml': { password: 'x' } });
    encrypt(folder, 'secret.yaml');
    expect(await fix(folder, 'chart', '-f', 'plain.yaml', '-f', 'secret.yaml')).toMatchObject({ status: 0 });
    expect(parse(folder.read('plain.yaml')).tolerations).toEqual([TOLERATION]);
    expect(parse(sops(folder, '-d', 'secret.yaml'))).toEqual({ password: 'x' });
  });
});

test('a line with a variable is left to its author', async () => {
  const entry = {
    apiVersion: 'kustomize.toolkit.fluxcd.io/v1',
    kind: 'Kustomization',
    metadata: { name: 'apps', namespace: 'flux-system' },
    spec: {
      path: './apps',
      sourceRef: { kind: 'GitRepository', name: 'self' },
      postBuild: { substitute: { ARCH: 'amd64' } },
    },
  };
  const values = { nodeSelector: { 'kubernetes.io/arch': '${ARCH}' } };
  const folder = chartProject(
    ARM,
    pod('a'),
    {},
    { 'clusters/edge/apps.yaml': entry, 'apps/web.yaml': release({ values }) },
  );
  expect((await fix(folder, '.', '--unsafe')).stdout).toMatch(/^Nothing to change[^]*has a variable/);
});

test.each([
  ['refuses', ['dedicated'], false],
  ['takes', ['other'], true],
])("a toleration that the config's own profile %s, when the run has another", async (_, keys, isOffered) => {
  const prod = { ...MIXED, admission: { forbiddenTolerations: { keys } } };
  const folder = chartProject(
    TAINTED,
    pod('a'),
    {},
    { 'prod.yaml': prod, '.arch-lint.yaml': { profiles: ['prod.yaml'] } },
  );
  const [{ fix: offered, message }] = await findingsIn(folder);
  expect([!!offered, message.includes('forbidden-toleration on prod')]).toEqual([isOffered, !isOffered]);
});

test('a cached fix is withdrawn once another source needs the file as it is', async () => {
  const folder = chartProject(TAINTED, pod('a'), { tolerations: [] });
  const offered = async () => (await folder.check('chart', '-p', 'cluster.yaml')).findings[0].fix;
  expect(await offered()).toBeDefined();
  folder.write({
    'parent/Chart.yaml': chartYaml('parent', {
      dependencies: [{ name: 'demo', version: '1.0.0', repository: 'file://../chart' }],
    }),
    'parent/templates/guard.yaml': '{{ if .Values.demo.tolerations }}{{ fail "no tolerations" }}{{ end }}',
  });
  expect(await offered()).toBeUndefined();
});

test('two sources that read one file through a link both get their fix', async () => {
  const other = { pools: [{ ...TAINTED.pools[0], taints: ['team=blue:NoSchedule'] }] };
  const sources = [
    { path: 'chart', profiles: ['cluster.yaml'], values: ['shared.yaml'] },
    { path: 'twin', profiles: ['other.yaml'], values: ['link.yaml'] },
  ];
  const twin = { 'twin/Chart.yaml': chartYaml('twin'), 'twin/templates/pod.yaml': pod('b') };
  const folder = chartProject(
    TAINTED,
    pod('a'),
    {},
    { ...twin, 'other.yaml': other, 'shared.yaml': { a: 1 }, '.arch-lint.yaml': { sources } },
  );
  symlinkSync('shared.yaml', folder.path('link.yaml'));
  await folder.run(['fix', '--offline', '--no-explore']);
  expect(parse(folder.read('shared.yaml')).tolerations.map(({ key }) => key)).toEqual(['dedicated', 'team']);
});

test('a chart that shares no file costs no render of the others', async () => {
  const rendersBeside = async (files) => {
    const helm = countingHelm(toolPath('helm'));
    const folder = chartProject(TAINTED, pod('a'), {}, files);
    await folder.run(['chart', '-p', 'cluster.yaml', '--offline', '--no-cache', '--no-explore'], { env: helm.env });
    return helm.renders();
  };
  const other = { 'other/Chart.yaml': chartYaml('other'), 'other/templates/pod.yaml': pod('b') };
  expect(await rendersBeside(other)).toBe(await rendersBeside({}));
});

test('the fix of a notice needs --unsafe', async () => {
  const folder = chartProject(MIXED, pod('a'), { nodeSelector: { 'kubernetes.io/arch': 'arm64' } });
  expect((await fix(folder, 'chart')).stdout).toMatch(/^Nothing to change[^]*--unsafe/);
  await fix(folder, 'chart', '--unsafe');
  expect(folder.read('chart/values.yaml')).not.toContain('arm64');
});

test('a fix that may hide the values of an unread Secret is unsafe', async () => {
  const folder = chartProject(
    TAINTED,
    pod('a'),
    {},
    { 'apps/web.yaml': release({ valuesFrom: [{ kind: 'Secret', name: 'v' }] }) },
  );
  expect(await findingsIn(folder, { paths: ['.'] })).toMatchObject([
    { fix: { safe: false, description: expect.stringContaining('may hide') } },
  ]);
});

describe('a chart that is checked with options', () => {
  const agent = `{{- if .Values.agent.enabled }}\n${pod('agent', '  hostPID: true\n')}{{- end }}\n`;
  const findingWith = async (options) => {
    const folder = chartProject({ extends: 'aks-automatic' }, pod('web') + agent, { agent: { enabled: true } });
    return (await findingsIn(folder, options)).find(({ rule }) => rule === 'pod-security');
  };

  test('gets its fix if they only name the namespace', async () => {
    expect((await findingWith({ namespace: 'mine' })).fix).toBeDefined();
  });

  test('is pointed to --into if they give values', async () => {
    expect((await findingWith({ set: ['a=b'] })).message).toMatch(/without this run's options.*--into/);
  });
});

describe('tolerations that the platform refuses', () => {
  const STRICT = { ...MIXED, admission: { forbiddenTolerations: { keys: ['system'] } } };
  const two = ['NoSchedule', 'NoExecute'].map((effect) => `{key: system, operator: Exists, effect: ${effect}}`);

  test('go in one fix, where they share a line', async () => {
    const folder = chartProject(STRICT, pod('a'), `tolerations: [${two.join(', ')}]\n`);
    const [{ fix: offered }] = await findingsIn(folder);
    expect(parse(filesAfter(folder, offered)['chart/values.yaml'])).toEqual({ tolerations: [] });
  });

  test.each([
    [true, ''],
    [false, '  nodeSelector: {disk: tape}\n'],
  ])('are safe to take from a template (%s) only if the pod then works', async (safe, more) => {
    const lines = `  tolerations:\n${two.map((item) => `    - ${item}\n`).join('')}${more}`;
    const findings = await findingsIn(chartProject(STRICT, pod('a', lines), {}));
    expect(findings.filter(({ rule }) => rule === 'forbidden-toleration')).toMatchObject([
      { fix: { safe } },
      { fix: { safe } },
    ]);
  });
});

describe('--into', () => {
  test.each(['cluster.yaml', 'other-cluster.yaml', 'arch-lint.lock.yaml'])('refuses %s', async (file) => {
    const folder = chartProject(TAINTED, pod('a'), {}, { 'other-cluster.yaml': ARM });
    const before = folder.read(file);
    expect(await fix(folder, 'chart', '--into', file)).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('holds no values'),
    });
    expect(folder.read(file)).toBe(before);
  });

  test('writes JSON into a .json file', async () => {
    const folder = chartProject(TAINTED, pod('a'), {});
    await fix(folder, 'chart', '--into', 'values.json');
    expect(JSON.parse(folder.read('values.json'))).toEqual({ tolerations: [TOLERATION] });
  });

  test("gives no chart another's list", async () => {
    const chart = (name, tolerations) => ({
      [`${name}/Chart.yaml`]: chartYaml(name),
      [`${name}/values.yaml`]: { tolerations },
      [`${name}/templates/pod.yaml`]: pod(name, knob('tolerations')),
    });
    const files = { ...chart('a', [{ key: 'gpu', operator: 'Exists' }]), ...chart('b', []), 'both.yaml': 'x: 1\n' };
    const folder = project({ 'cluster.yaml': TAINTED, ...files });
    expect((await fix(folder, 'a', 'b', '--into', 'both.yaml')).stdout).toContain('reads the same file');
    expect(folder.read('both.yaml')).toBe('x: 1\n');
  });
});

test('a key that looks like a template brings no warning of the YAML library', async () => {
  const folder = chartProject(TAINTED, pod('a'), 'base: &base\n  name: {{ name }}\nother: *base\ntolerations: []\n');
  expect((await fix(folder, 'chart')).stderr).not.toMatch(/Warning/);
});
