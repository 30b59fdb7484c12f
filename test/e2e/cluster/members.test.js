import { project } from '../../support/project.js';
import { application, applicationSet, applicationSpec } from '../gitops/support.js';
import { autoscaler, budget, checkCluster, clusterOf, pool, using } from './support.js';

const PROFILE = { pools: [pool('work', 2)] };
const rulesOf = ({ findings }) => findings.map(({ rule }) => rule);

test('files side by side that declare one release in two ways are two clusters', async () => {
  const files = ['dev', 'prod'].flatMap((name) => [
    [`clusters/${name}.yaml`, application('web', { path: name })],
    [`${name}/app.yaml`, using(name, 3, { replicas: 2 })],
  ]);
  const report = await checkCluster(project({ 'nodes.yaml': PROFILE, ...Object.fromEntries(files) }), { fixes: false });
  expect(rulesOf(report)).toEqual([]);
  expect(report.capacity.filter(({ resource }) => resource === 'cpu')).toMatchObject([
    { cluster: 'clusters/dev.yaml', requested: 6, lowerBound: true },
    { cluster: 'clusters/prod.yaml', requested: 6, lowerBound: true },
  ]);
});

test("an ApplicationSet that cannot be read makes a lower bound of each of its hub's clusters", async () => {
  const spec = { ...applicationSpec({ path: 'web' }), destination: { name: 'edge', namespace: 'apps' } };
  const previews = { generators: [{ pullRequest: {} }], template: { metadata: { name: 'preview' }, spec } };
  const folder = project({
    'nodes.yaml': PROFILE,
    'clusters/hub.yaml': [{ ...application('web', {}), spec }, applicationSet('previews', previews)],
    'web/app.yaml': using('web', 1),
  });
  const { capacity } = await checkCluster(folder, { fixes: false });
  expect(capacity[0]).toMatchObject({ cluster: 'clusters to edge', requested: 1, lowerBound: true });
});

test('placeholder pods are in the sums, and are the headroom rather than in need of it', async () => {
  const containers = [{ image: 'registry.k8s.io/pause:3.10', resources: { requests: { cpu: 2 } } }];
  const low = { apiVersion: 'scheduling.k8s.io/v1', kind: 'PriorityClass', metadata: { name: 'low' }, value: -1 };
  const spare = [low, using('spare', 2, { replicas: 2, pod: { containers, priorityClassName: 'low' } })];
  const folder = clusterOf({ ...PROFILE, survive: ['node'] }, { web: using('web', 2, { replicas: 2 }), spare });
  const report = await checkCluster(folder, { fixes: false });
  expect(rulesOf(report)).toEqual(['image-unverified']);
  expect(report.capacity[0]).toMatchObject({ resource: 'cpu', requested: 8 });
});

test("a Rollout's autoscaler counts for the Deployment whose pods it borrows", async () => {
  const head = { apiVersion: 'argoproj.io/v1alpha1', kind: 'Rollout' };
  const workloadRef = { apiVersion: 'apps/v1', kind: 'Deployment', name: 'web' };
  const scaler = autoscaler('web', 3);
  Object.assign(scaler.spec.scaleTargetRef, head);
  const web = [
    using('web', 1, { replicas: 0 }),
    { ...head, metadata: { name: 'web' }, spec: { workloadRef } },
    scaler,
    budget('web', 'web', { minAvailable: 2 }),
  ];
  const report = await checkCluster(clusterOf(PROFILE, { web }), { fixes: false });
  expect(rulesOf(report)).toEqual([]);
  expect(report.capacity[0]).toMatchObject({ resource: 'cpu', requested: 3 });
});

describe('Applications in two folders, for the cluster of their Argo CD,', () => {
  const NAMED = { ...PROFILE, argo: { server: 'https://kubernetes.default.svc' } };
  const teams = (profile, names, more) => {
    const files = ['one', 'two'].flatMap((team, index) => [
      [`clusters/${team}/app.yaml`, application(names[index], { path: team })],
      [`${team}/app.yaml`, using(team, 3, { replicas: 2 })],
    ]);
    return project({ 'nodes.yaml': profile, ...Object.fromEntries(files), ...more });
  };
  const outcomeOf = async (folder, options) => {
    const report = await checkCluster(folder, { fixes: false, ...options });
    const cpu = report.capacity.filter(({ resource }) => resource === 'cpu');
    return {
      rules: rulesOf(report),
      sums: cpu.map(({ requested, lowerBound }) => (lowerBound ? `>=${requested}` : requested)),
      notes: report.notes.map(({ message }) => message),
    };
  };
  const EACH = ['clusters/one', 'clusters/two'];
  const APART = { rules: [], sums: [6, 6], notes: [] };

  test.each([[['clusters']], [EACH]])('are added up where the profile names it, from %j', async (paths) => {
    const together = { rules: ['cluster-does-not-fit'], sums: [12], notes: [] };
    expect(await outcomeOf(teams(NAMED, ['a', 'b']), { paths })).toEqual(together);
  });

  test('give a lower bound where the run has only one', async () => {
    expect((await outcomeOf(teams(NAMED, ['a', 'b']), { paths: ['clusters/one'] })).sums).toEqual(['>=6']);
  });

  test.each([[NAMED], [PROFILE]])('are two clusters where both declare one release', async (profile) => {
    expect(await outcomeOf(teams(profile, ['web', 'web']), { paths: EACH })).toEqual(APART);
  });

  test('are two clusters where they put two stages of one release into one namespace', async () => {
    expect(await outcomeOf(teams(NAMED, ['web-prod', 'web-staging']), { paths: EACH })).toEqual(APART);
  });

  test('are two clusters where the config gives each its profile', async () => {
    const profiles = ['nodes.yaml', 'other.yaml'];
    const sources = EACH.map((path, index) => ({ path, profiles: [profiles[index]] }));
    const folder = teams(NAMED, ['a', 'b'], { 'other.yaml': NAMED, '.arch-lint.yaml': { profiles, sources } });
    expect(await outcomeOf(folder, { paths: undefined, profiles: undefined })).toEqual(APART);
  });

  test('are said to be summed apart where nothing tells', async () => {
    const notes = [expect.stringMatching(/^clusters\/one.* clusters\/two were summed apart.*name: in-cluster/)];
    expect(await outcomeOf(teams(PROFILE, ['a', 'b']), { paths: EACH })).toEqual({ ...APART, notes });
  });
});

test.each([
  [{ nodes: 2 }, [expect.stringContaining('No capacity table for nodes')]],
  [{}, []],
])('a pool with only %j has the notes %j', async (given, expected) => {
  const folder = clusterOf({ pools: [{ name: 'work', arch: 'amd64', ...given }] }, { web: using('web', 1) });
  expect((await checkCluster(folder, { fixes: false })).notes.map(({ message }) => message)).toEqual(expected);
});
