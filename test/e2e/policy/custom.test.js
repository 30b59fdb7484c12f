import path from 'node:path';
import { ARM_CLUSTER, headlines, podChart } from '../../support/charts.js';
import { APP_IMAGE, project, workload } from '../../support/project.js';
import { PROJECT } from '../../support/tools.js';

const EXAMPLES = path.join(PROJECT, 'examples/policies');
const WITHOUT_OPA = { env: { PATH: '' } };

const rule = (body, name = 'mine') => `# METADATA
# title: Mine
# custom:
#   level: error
package archlint.rules.team.${name}

${body}
`;

const run = (folder, args = [], options = {}) =>
  folder.run(['app.yaml', '--arch', 'arm64', '--offline', '--policy', 'rules', ...args], options);

describe('the example policies', () => {
  const cluster = {
    pools: [
      { name: 'steady', arch: 'amd64', nodes: 2 },
      { name: 'cheap', arch: 'arm64', nodes: 2, labels: { 'karpenter.sh/capacity-type': 'spot' } },
    ],
  };
  const on = (arch) => ({ nodeSelector: { 'kubernetes.io/arch': arch } });
  const files = {
    'cluster.yaml': cluster,
    'app.yaml': [
      workload({ kind: 'StatefulSet', name: 'db', pod: on('arm64') }),
      workload({
        kind: 'Job',
        name: 'migrate',
        metadata: { annotations: { 'helm.sh/hook': 'pre-upgrade' } },
        pod: on('amd64'),
      }),
    ],
  };
  const EXPECTED = ['stateful-on-spot error db', 'hook-needs-new-node warning migrate'];

  test('fire as WASM on the right lines, and the second run needs no opa', async () => {
    const folder = project(files);
    const args = ['app.yaml', '-p', 'cluster.yaml', '--policy', EXAMPLES];
    const report = await folder.check(...args);
    expect(headlines(report)).toEqual(EXPECTED);
    expect(report.findings.slice(0, 2).map(({ location }) => folder.lineAt(location).trim())).toEqual([
      'spec:',
      'nodeSelector:',
    ]);
    expect((await folder.run([...args, '--offline', '--no-fixes'], WITHOUT_OPA)).status).toBe(1);
  });

  test('run from a prebuilt bundle with no opa, under the levels and ignores of the config', async () => {
    const config = {
      rules: { 'hook-needs-new-node': 'error' },
      ignore: [{ rule: 'stateful-on-spot', reason: 'a cache' }],
    };
    const folder = project(files);
    expect((await folder.run(['policy', 'build', EXAMPLES, '-o', 'team.tar.gz'])).status).toBe(0);
    folder.write({ '.arch-lint.yaml': { ...config, policies: ['team.tar.gz'] } });
    const { stdout } = await folder.run(
      ['app.yaml', '-p', 'cluster.yaml', '--offline', '--no-cache', '--format', 'json'],
      WITHOUT_OPA,
    );
    expect(headlines(JSON.parse(stdout))).toEqual(['hook-needs-new-node error migrate']);
    expect((await folder.run(['explain', 'stateful-on-spot'])).stdout).toContain('Spot nodes are taken away');
  });

  test('pass their own tests, and a failing test fails', async () => {
    const folder = project({
      'rules/a.rego': rule('findings contains "x" if false'),
      'rules/a_test.rego': 'package a_test\ntest_wrong if 1 == 2\n',
    });
    expect(await folder.run(['policy', 'test', EXAMPLES])).toMatchObject({
      status: 0,
      stdout: expect.stringContaining('PASS: 4/4'),
    });
    expect((await folder.run(['policy', 'test', 'rules'])).status).toBe(1);
  });
});

test('a rule is given the documented input, on the line that it names', async () => {
  const echo = `findings contains {"message": json.marshal({"input": input, "profile": data.profile, "index": data.release}), "path": ["metadata", "name"]}
release_findings contains {"message": json.marshal({"release": input})}`;
  const folder = project({
    ...podChart('chart'),
    'chart/templates/index.yaml': [
      { apiVersion: 'scheduling.k8s.io/v1', kind: 'PriorityClass', metadata: { name: 'high' }, value: 1 },
      {
        apiVersion: 'v1',
        kind: 'Service',
        metadata: { name: 'web' },
        spec: { selector: { b: '2', a: '1' }, ports: [{ port: 80 }] },
      },
    ],
    'chart/templates/settings.yaml':
      'apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: settings\ndata: {mode: fast}\n',
    'rules/echo.rego': rule(echo),
    'pi.yaml': ARM_CLUSTER,
  });
  const { findings } = await folder.check('chart', '-p', 'pi.yaml', '--policy', 'rules', '--no-fixes');
  const about = (kind) => findings.find(({ object }) => object?.kind === kind);
  const reference = { apiVersion: 'v1', kind: 'Pod', namespace: 'default', name: 'web' };
  const platforms = expect.arrayContaining([{ os: 'linux', arch: 'arm64' }]);

  expect(folder.lineAt(about('Pod').location)).toBe('metadata: {name: web}');
  expect(JSON.parse(about('ConfigMap').message).input).toMatchObject({
    version: 1,
    namespace: 'default',
    object: { data: { mode: 'fast' } },
  });
  expect(JSON.parse(about('Pod').message)).toMatchObject({
    input: {
      version: 1,
      object: { kind: 'Pod' },
      workload: {
        ...reference,
        controller: 'pod',
        replicas: 1,
        path: ['spec'],
        pod: { labels: {}, annotations: {}, spec: { containers: [{ name: 'main' }] } },
        images: [
          {
            reference: APP_IMAGE,
            container: 'main',
            path: ['spec', 'containers', 0, 'image'],
            status: 'known',
            platforms,
          },
        ],
      },
    },
    index: {
      namespace: 'default',
      priorityClasses: { high: {} },
      runtimeClasses: {},
      storageClasses: {},
      services: {
        default: { 'a=1,b=2': [{ name: 'web', type: 'ClusterIP', headless: false, ports: [{ port: 80 }] }] },
      },
      issuers: {},
      daemonSets: [],
    },
    profile: {
      name: 'pi',
      pools: [{ name: 'pi', platforms, nodes: { min: 3, max: 3 }, labels: {}, taints: [], zones: [] }],
    },
  });
  expect(JSON.parse(about(undefined).message).release).toMatchObject({
    version: 1,
    objects: [{ kind: 'PriorityClass' }, { kind: 'ConfigMap', name: 'settings' }, { kind: 'Service' }, reference],
    workloads: [
      {
        ...reference,
        controller: 'pod',
        replicas: 1,
        path: ['spec'],
        labels: {},
        placement: { pools: ['pi'], verdict: 'fits' },
      },
    ],
  });
});

test.each([
  ['a syntax error', rule('findings contains x if {\n  x := ]\n}'), /rules\/mine\.rego:8: The policy does not compile/],
  [
    'a built-in that WASM lacks',
    rule('findings contains "x" if time.now_ns() > 0'),
    /rules\/mine\.rego:7:.*time\.now_ns is not a built-in that WASM supports/s,
  ],
  ['no level', 'package archlint.rules.team.mine\n', /rules\/mine\.rego:1: The rule mine has no valid level/],
  ['another package', 'package main\n', /No rule is defined here/],
  ['the id of a built-in rule', rule('', 'arch_mismatch'), /There already is a rule arch-mismatch/],
  [
    'a set of another name',
    rule('deny contains "x" if true'),
    /rules\/mine\.rego: .*neither findings nor release_findings/,
  ],
  [
    'a test on which opa crashes',
    rule('empty(x) if x in {null, "", [], {}}\nfindings contains "x" if empty(input.object.a)'),
    /^error: opa crashed on this policy .*Give the collection a name.*\n$/,
  ],
])('a policy with %s is exit 2 with the cause', async (_, text, cause) => {
  const result = await run(project({ 'app.yaml': workload(), 'rules/mine.rego': text }));
  expect(result).toMatchObject({ status: 2, stderr: expect.stringMatching(cause) });
});

describe('while it runs', () => {
  // Compiling takes a second, so these share a policy. The object's name chooses what it does.
  const POLICY = rule(`name := input.object.metadata.name

findings contains {"msg": "x"} if name == "malformed"

kind := "a" if name == "conflict"
kind := "b" if name == "conflict"
findings contains kind

findings contains "x" if {
  name == "endless"
  r := numbers.range(1, 5000)
  some a in r
  some b in r
  some c in r
  some d in r
  a > b
  c > d
  d > 5000
}

findings contains input.object.metadata.annotations.a if name == "echo"`);

  test.each([
    ['a malformed finding', 'malformed', /gave a malformed finding/],
    ['a conflict', 'conflict', /The policy failed: .*conflict/],
    ['no end', 'endless', /did not end within 1 s.*--limit policy-seconds/],
  ])('a policy with %s is exit 2 with the cause', async (_, name, cause) => {
    const folder = project({ 'app.yaml': workload({ name }), 'rules/mine.rego': POLICY });
    const result = await run(folder, ['--limit', 'policy-seconds=1']);
    expect(result).toMatchObject({ status: 2, stderr: expect.stringMatching(cause) });
  });

  test('half a surrogate pair in a manifest reaches the rules as a replacement character', async () => {
    const folder = project({
      'app.json': String.raw`{"apiVersion": "v1", "kind": "ServiceAccount", "metadata": {"name": "echo", "annotations": {"a": "\ud800 \\ud800"}}}`,
      'rules/mine.rego': POLICY,
    });
    expect((await folder.check('app.json', '--policy', 'rules')).findings[0].message).toBe('\ufffd \\ud800');
  });
});

test('a file that is no bundle is refused by name', async () => {
  const { status, stderr } = await run(project({ 'app.yaml': workload(), rules: 'plain text' }));
  expect([status, stderr]).toEqual([2, expect.stringMatching(/^error: rules: .*arch-lint policy build/)]);
});
