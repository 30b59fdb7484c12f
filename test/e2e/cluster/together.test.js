import { rmSync } from 'node:fs';
import path from 'node:path';
import { project, X86_IMAGE } from '../../support/project.js';
import { application, fluxKustomization } from '../gitops/support.js';
import { autoscaler, budget, checkCluster, clusterFiles, clusterOf, pool, using } from './support.js';

const TWO_NODES = { pools: [pool('work', 2)] };
const THREE = { a: using('a', 3), b: using('b', '3500m'), c: using('c', 3) };
const on = (name) => ({ pod: { nodeSelector: { pool: name } } });
const inZone = (zone) => ({ pod: { nodeSelector: { 'topology.kubernetes.io/zone': zone } } });
const daemon = (name, cpu, more) => using(name, cpu, { kind: 'DaemonSet', ...more });
const port = { ports: [{ containerPort: 80, hostPort: 80 }] };
const portOn = (hostIP) => ({ ports: [{ ...port.ports[0], hostIP }] });
const quota = (cpu) => ({ ...TWO_NODES, admission: { resourceQuota: { hard: { 'requests.cpu': cpu } } } });
const hook = { kind: 'Job', metadata: { annotations: { 'argocd.argoproj.io/hook': 'PostSync' } } };

const problems = ({ findings }) =>
  findings
    .filter(({ level }) => level !== 'notice')
    .map(({ level, rule, object }) => `${level} ${rule} ${object.name}`);
const sums = ({ capacity }) =>
  capacity.map((row) => `${row.pools} ${row.resource} ${row.requested}/${row.allocatable}`);
const notes = (report) => report.notes.map(({ message }) => message).join('\n');

test.each([
  ['three large pods do not fit on two nodes', TWO_NODES, THREE, ['error cluster-does-not-fit b']],
  ['a pool counts at its largest', { pools: [pool('work', { min: 2, max: 3 })] }, THREE, []],
  ['a pool with no ceiling takes all', { pools: [pool('work', { min: 2 })] }, THREE, []],
  [
    'a pool of unknown size may take all',
    { pools: [pool('work', 2), pool('x', 1, { allocatable: undefined })] },
    THREE,
    [],
  ],
  [
    'a tainted pool gives no room',
    { pools: [pool('work', 2), pool('gpu', 9, { taints: ['gpu:NoSchedule'] })] },
    THREE,
    ['error cluster-does-not-fit b'],
  ],
  [
    'a pool that is short is not reported again with those around it',
    { pools: [pool('x', 1), pool('y', 1)] },
    { a: using('a', 4, on('x')), b: using('b', 3, on('x')), c: using('c', 2) },
    ['error cluster-does-not-fit a'],
  ],
  [
    'two pools that are each short have a finding each',
    { pools: [pool('x', 1), pool('y', 1)] },
    { a: using('a', 4, on('x')), b: using('b', 3, on('x')), c: using('c', 4, on('y')), d: using('d', 3, on('y')) },
    ['error cluster-does-not-fit a', 'error cluster-does-not-fit c'],
  ],
  [
    'pods that are pinned to a zone have only its nodes',
    { pools: [pool('work', 3, { zones: ['x', 'y', 'z'] })] },
    { a: using('a', 4, inZone('x')), b: using('b', 3, inZone('x')) },
    ['error cluster-does-not-fit a'],
  ],
  ['an object that two releases apply exists once', TWO_NODES, { ...THREE, c: THREE.a }, []],
  ['a Job takes nothing', TWO_NODES, { ...THREE, c: using('c', 3, { kind: 'Job' }) }, []],
  [
    "a DaemonSet's share leaves too little",
    TWO_NODES,
    { a: using('a', 3), agent: daemon('agent', '1200m') },
    ['error cluster-does-not-fit a'],
  ],
  [
    'a release that does not fit by itself is reported once',
    TWO_NODES,
    { a: Object.values(THREE), d: using('d', 1) },
    ['error release-does-not-fit b'],
  ],
  [
    "another release's autoscaler raises the replicas",
    TWO_NODES,
    { a: using('a', 3), scaler: autoscaler('a', 3) },
    ['error cluster-does-not-fit a'],
  ],
  [
    "another release's autoscaler lowers them",
    TWO_NODES,
    { a: using('a', 3, { replicas: 2 }), b: using('b', 3), scaler: autoscaler('a', 1) },
    [],
  ],
  [
    'two DaemonSets need one host port',
    TWO_NODES,
    { a: daemon('a', 1, port), b: daemon('b', 1, port) },
    ['error host-port-taken b'],
  ],
  [
    'a host port on all addresses is taken on each',
    TWO_NODES,
    { a: daemon('a', 1, portOn('0.0.0.0')), b: daemon('b', 1, portOn('127.0.0.1')) },
    ['error host-port-taken b'],
  ],
  [
    'two addresses each have the port',
    TWO_NODES,
    { a: daemon('a', 1, portOn('10.0.0.1')), b: daemon('b', 1, portOn('127.0.0.1')) },
    [],
  ],
  [
    'a clash on all addresses is not repeated for one',
    TWO_NODES,
    { a: daemon('a', 1, port), b: daemon('b', 1, port), c: daemon('c', 1, portOn('127.0.0.1')) },
    ['error host-port-taken b'],
  ],
  ['two pods with one host port take a node each', TWO_NODES, { a: using('a', 1, port), b: using('b', 1, port) }, []],
  ['two releases exceed a quota', quota(4), { a: using('a', 3), b: using('b', 2) }, ['error quota-refusal a']],
  ['two releases fill a quota', quota(5), { a: using('a', 3), b: using('b', 2) }, []],
  [
    "a hook finds the quota used by another's pods",
    quota(4),
    { a: using('a', 3), b: using('b', 2, hook) },
    ['error quota-refusal b'],
  ],
  ['a node may be lost', { ...TWO_NODES, survive: ['node'] }, { a: using('a', 3), b: using('b', 1) }, []],
  [
    'a node may not be lost',
    { ...TWO_NODES, survive: ['node'] },
    { a: using('a', 3), b: using('b', 2) },
    ['error no-headroom a'],
  ],
  [
    'the worst zone is the one with the most nodes',
    { pools: [pool('work', 4, { zones: ['x', 'y', 'z'] })], survive: ['node', 'zone'] },
    THREE,
    ['error no-headroom b'],
  ],
  [
    'what does not fit now lacks no headroom',
    { ...TWO_NODES, survive: ['node'] },
    THREE,
    ['error cluster-does-not-fit b'],
  ],
  [
    "a budget blocks another release's pod",
    TWO_NODES,
    { a: using('a', 1), b: budget('keep', 'a', { minAvailable: 1 }) },
    ['warning drain-blocked keep'],
  ],
  [
    "another release's pods give a budget room",
    TWO_NODES,
    { a: [using('a', 1), budget('all', undefined, { minAvailable: 1 })], b: using('b', 1) },
    [],
  ],
  [
    "another release's autoscaler gives a budget room",
    TWO_NODES,
    { a: [using('a', 1), budget('keep', 'a', { minAvailable: 1 })], b: autoscaler('a', 2) },
    [],
  ],
  [
    'the budgets of two releases select one pod',
    TWO_NODES,
    {
      a: [using('a', 1), budget('own', 'a', { maxUnavailable: 1 })],
      b: budget('all', undefined, { maxUnavailable: 1 }),
    },
    ['warning drain-blocked own'],
  ],
])('%s', async (_, profile, releases, expected) => {
  const report = await checkCluster(clusterOf(profile, releases), { fixes: false });
  expect(report.failures).toEqual([]);
  expect(problems(report)).toEqual(expected);
});

test.each([
  [8, []],
  ['7999m', ['error cluster-does-not-fit a15']],
])('pods of many sizes that request 16 CPUs are summed exactly, on two nodes of %s', async (cpu, expected) => {
  const sizes = Array.from({ length: 16 }, (_, index) => 925 + 10 * index);
  const releases = Object.fromEntries(sizes.map((size, index) => [`a${index}`, using(`a${index}`, `${size}m`)]));
  const report = await checkCluster(clusterOf({ pools: [pool('work', 2, { allocatable: { cpu } })] }, releases));
  expect([report.capacity[0].requested, problems(report)]).toEqual([16, expected]);
});

test('a cluster of petabytes is summed exactly', async () => {
  const big = (name, memory) =>
    using(name, 1, { replicas: 1000, pod: { containers: [{ resources: { requests: { memory } } }] } });
  const profile = { pools: [pool('work', 1000, { allocatable: { memory: '2Ti' } })] };
  expect(problems(await checkCluster(clusterOf(profile, { a: big('a', '1Ti'), b: big('b', '1Ti') })))).toEqual([]);
  const over = await checkCluster(clusterOf(profile, { a: big('a', '1Ti'), b: big('b', '1025Gi') }));
  expect(problems(over)).toEqual(['error cluster-does-not-fit b']);
  expect(over.findings[0].message).toContain('2049000Gi memory');
});

test('two clusters are summed apart, each set of pools with its DaemonSets', async () => {
  const releases = { a: using('a', 3, on('x')), b: using('b', 1, { replicas: 2 }), agent: daemon('agent', '500m') };
  const staging = clusterFiles({ c: using('c', 3, on('x')) }, 'staging');
  const report = await checkCluster(
    clusterOf({ pools: [pool('x', 1), pool('y', { min: 1, max: 2 })] }, releases, staging),
  );
  expect(problems(report)).toEqual([]);
  expect(sums(report)).toEqual(['x,y cpu 6.5/12', 'x cpu 3.5/4', 'x cpu 3/4']);
  expect(report.capacity.map(({ cluster }) => cluster)).toEqual(['clusters/prod', 'clusters/prod', 'clusters/staging']);
});

test('an unchecked release makes the sums a lower bound', async () => {
  const remote = application('remote', {
    repoURL: 'https://charts.example.com',
    chart: 'web',
    targetRevision: '1.0.0',
  });
  const report = await checkCluster(clusterOf(TWO_NODES, { a: THREE.a }, { 'clusters/prod/remote.yaml': remote }));
  expect(report.capacity).toMatchObject([{ requested: 3, lowerBound: true }]);
  expect(notes(report)).toMatch(/lower bound.*Application\/argocd\/remote/);
});

test('a run that names some of the releases says so, and a shard gives no sums', async () => {
  const more = { 'clusters/prod/more.yaml': application('c', { path: 'prod/c' }), 'prod/c/app.yaml': THREE.c };
  const folder = clusterOf(TWO_NODES, { a: THREE.a, b: THREE.b }, more);
  folder.git('init');
  const part = await checkCluster(folder, { paths: ['clusters/prod/more.yaml'] });
  expect(part.capacity).toMatchObject([{ requested: 3, lowerBound: true }]);
  const shard = await checkCluster(folder, { shard: '1/2' });
  expect([shard.capacity, problems(shard)]).toEqual([undefined, []]);
  expect(notes(shard)).toContain('The sums of clusters/prod were not checked');
});

const guarded = (name) => [using(name, '100m'), budget(name, name, { minAvailable: 1 })];

test("a shard counts another release's autoscaler before it warns of a budget", async () => {
  const folder = clusterOf(TWO_NODES, { a: guarded('a'), b: guarded('b'), scaler: autoscaler('a', 2) });
  const shards = [];
  for (const shard of ['1/3', '2/3', '3/3']) shards.push(await checkCluster(folder, { shard, fixes: false }));
  expect(shards.flatMap(problems)).toEqual(['warning drain-blocked b']);
  expect(shards.map(({ sources }) => sources.length)).toEqual([1, 1, 1]);
});

test("a manifest's budget counts an autoscaler of its folder, and --changed sees that go", async () => {
  const folder = project({
    'nodes.yaml': TWO_NODES,
    'k8s/apps.yaml': [...guarded('a'), ...guarded('b')],
    'k8s/scaler.yaml': autoscaler('a', 2),
    'k8s/other/scaler.yaml': autoscaler('b', 2),
  }).commitAll();
  const found = async (options) => problems(await checkCluster(folder, { paths: ['k8s'], fixes: false, ...options }));
  expect(await found()).toEqual(['warning drain-blocked b']);
  rmSync(folder.path('k8s/scaler.yaml'));
  expect(await found({ base: 'HEAD', changed: 'HEAD' })).toEqual(['warning drain-blocked a']);
});

test('an ignore on the blamed object silences the finding', async () => {
  const metadata = { annotations: { 'arch-lint.io/ignore': 'cluster-does-not-fit' } };
  const report = await checkCluster(clusterOf(TWO_NODES, { ...THREE, b: using('b', 4, { metadata }) }));
  expect([problems(report), report.ignored.length]).toEqual([[], 1]);
  expect(notes(report)).not.toContain('Unused');
});

describe.each([[{ base: 'HEAD' }], [{ base: 'HEAD', changed: 'HEAD' }]])('with %j', (options) => {
  const after = (releases, change, profile = TWO_NODES) => {
    const folder = clusterOf(profile, releases).commitAll().write(change);
    return checkCluster(folder, options).then((report) => ({ report, folder }));
  };

  test('the release that grew is blamed, on the line that grew', async () => {
    const small = (replicas) => using('c', 1, { replicas });
    const { report, folder } = await after({ ...THREE, c: small(1) }, { 'prod/c/app.yaml': small(2) });
    expect(problems(report)).toEqual(['error cluster-does-not-fit c']);
    expect(folder.lineAt(report.findings[0].location)).toContain('replicas: 2');
    expect(report.capacity).toMatchObject([{ requested: 8.5, before: 7.5, allocatable: 8, allocatableBefore: 8 }]);
  });

  test('a shortage of the base is new only once it grows', async () => {
    expect(problems((await after(THREE, { 'prod/b/app.yaml': using('b', '2900m') })).report)).toEqual([]);
    const { report } = await after(THREE, { 'prod/a/app.yaml': using('a', '3100m') });
    expect(problems(report)).toEqual(['error cluster-does-not-fit a']);
  });

  test('a shortage of the base stays old when a release is renamed', async () => {
    const { report } = await after(THREE, clusterFiles({ a: THREE.a, d: THREE.b, c: THREE.c }));
    expect(problems(report)).toEqual([]);
  });

  test('a pool that shrinks is blamed on the largest release', async () => {
    const { report } = await after(THREE, { 'nodes.yaml': TWO_NODES }, { pools: [pool('work', 3)] });
    expect(problems(report)).toEqual(['error cluster-does-not-fit b']);
    expect(report.capacity).toMatchObject([{ allocatable: 8, allocatableBefore: 12 }]);
  });

  test('a release that is removed leaves the sums, and may leave a budget without room', async () => {
    const kept = { a: [using('a', 1), budget('all', undefined, { minAvailable: 1 })] };
    const folder = clusterOf(TWO_NODES, { ...kept, b: using('b', 2) }).commitAll();
    rmSync(folder.path('prod/b'), { recursive: true });
    const report = await checkCluster(folder.write(clusterFiles(kept)), options);
    expect(report.capacity).toMatchObject([{ requested: 1, before: 3 }]);
    expect(problems(report)).toEqual(['warning drain-blocked all']);
  });
});

test('the text and the Markdown show the table with the change', async () => {
  const folder = clusterOf(TWO_NODES, { a: THREE.a, b: using('b', 1) }).commitAll();
  folder.write({ 'prod/b/app.yaml': using('b', 3) });
  const print = async (format) =>
    (await folder.run(['clusters', '-p', 'nodes.yaml', '--offline', '--base', 'HEAD', '--format', format])).stdout;
  expect(await print('text')).toMatch(/work +cpu +6 +8 +████████░░ +75% +\+2 \(was 50%\)/);
  expect(await print('markdown')).toContain('| work | cpu | 6 | 8 | `████████░░` 75% | **+2** (was 50%) |');
});

test('no fix takes the room of another release, and the cache follows that room', async () => {
  const profile = { pools: [pool('x', 1), pool('y', 1, { arch: 'arm64' })] };
  const x86 = (name) =>
    using(name, 3, { pod: { containers: [{ image: X86_IMAGE, resources: { requests: { cpu: 3 } } }] } });
  const folder = clusterOf(profile, { a: x86('a'), b: using('b', 3, on('x')) });
  const finding = async () => (await checkCluster(folder, { cache: true })).findings[0];
  const crowded = await finding();
  expect([crowded.rule, crowded.fix]).toEqual(['image-platform-mismatch', undefined]);
  expect(crowded.message).toContain('the change would bring cluster-does-not-fit');
  folder.write({ 'prod/b/app.yaml': using('b', 1, on('x')) });
  expect((await finding()).fix.description).toContain('amd64');

  await folder.write({ 'prod/b/app.yaml': x86('b') }).run(['fix', 'clusters', '-p', 'nodes.yaml', '--offline']);
  expect(problems(await checkCluster(folder))).toEqual(['error image-platform-mismatch b']);
});

test('a destination that a profile names is one cluster, from whichever folder', async () => {
  const files = Object.entries(THREE).flatMap(([name, objects]) => {
    const app = application(name, { path: `apps/${name}` });
    app.spec.destination = { name: 'east', namespace: 'apps' };
    return [
      [`clusters/${name}/app.yaml`, app],
      [`apps/${name}/app.yaml`, objects],
    ];
  });
  const report = await checkCluster(
    project({ 'nodes.yaml': { ...TWO_NODES, argo: { name: 'east' } }, ...Object.fromEntries(files) }),
  );
  expect(problems(report)).toEqual(['error cluster-does-not-fit b']);
  expect(report.capacity).toMatchObject([{ cluster: 'east', requested: 9.5 }]);
});

test('a shortage that rests on an unknown value is a warning, unless the base did not have it', async () => {
  const postBuild = { substituteFrom: [{ kind: 'Secret', name: 'unseen' }] };
  const apps = (cpu) => ({ 'c/app.yaml': using('c', cpu, { replicas: '${REPLICAS}' }) });
  const sync = { 'clusters/prod/c.yaml': fluxKustomization('c', { path: 'c', postBuild }) };
  const folder = clusterOf(TWO_NODES, { a: THREE.a, b: THREE.b }, { ...sync, ...apps(1) }).commitAll();
  folder.write(apps(3));
  expect(problems(await checkCluster(folder))).toEqual(['warning cluster-does-not-fit b']);
  expect(problems(await checkCluster(folder, { base: 'HEAD' }))).toEqual(['error cluster-does-not-fit c']);
});

test('the example shows its table', async () => {
  const example = path.resolve(import.meta.dirname, '../../../examples/cluster');
  const report = await checkCluster({ dir: example }, { paths: undefined, profiles: undefined });
  expect(problems(report)).toEqual([]);
  expect(sums(report).filter((row) => row.includes('cpu'))).toEqual(['general cpu 8.3/15.44', 'search cpu 4.6/11.58']);
});
