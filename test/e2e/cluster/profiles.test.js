import { project, workload, X86_IMAGE } from '../../support/project.js';
import { checkCluster } from './support.js';

const eksctl = (instanceType) => ({
  apiVersion: 'eksctl.io/v1alpha5',
  kind: 'ClusterConfig',
  metadata: { name: 'apps' },
  managedNodeGroups: [{ name: 'apps', desiredCapacity: 2, instanceType }],
});

const nodePool = (arch) => `apiVersion: karpenter.sh/v1
kind: NodePool
metadata: {name: batch}
spec:
  template:
    spec:
      requirements:
        - key: kubernetes.io/arch
          operator: In
          values: [${arch}]
`;

const PODS = [
  workload({ name: 'pinned', pod: { nodeSelector: { 'kubernetes.io/arch': 'amd64' } } }),
  workload({ name: 'x86', pod: { containers: [{ image: X86_IMAGE }] } }),
];

const run = (folder, profile, options) =>
  checkCluster(folder, { paths: ['app.yaml'], profiles: [profile], fixes: false, ...options });
const errors = ({ findings }) => findings.filter(({ level }) => level === 'error');

test.each([
  ['an eksctl file', 'eks.yaml', eksctl('m6i.large'), eksctl('m7g.large'), 'm7g.large'],
  ['a NodePool that a profile extends', 'prod.yaml', nodePool('amd64'), nodePool('arm64'), '[arm64]'],
])('a change to %s alone is judged, and its line is related', async (_, profile, before, after, line) => {
  const folder = project({ 'app.yaml': PODS, 'eks.yaml': before, 'prod.yaml': { extends: ['eks.yaml'] } }).commitAll();
  const found = errors(await run(folder.write({ 'eks.yaml': after }), profile, { base: 'HEAD', changed: 'HEAD' }));
  expect(found.map(({ rule }) => rule)).toEqual(['arch-mismatch', 'image-platform-mismatch']);
  for (const { related } of found) expect(related.map(folder.lineAt).join()).toContain(line);
});

test('of a list that a profile extends, later ones win, and one may say nothing of nodes', async () => {
  const quota = { apiVersion: 'v1', kind: 'ResourceQuota', metadata: { name: 'few', namespace: 'default' } };
  const folder = project({
    'app.yaml': PODS,
    'pool.yaml': nodePool('arm64'),
    'quota.yaml': { ...quota, spec: { hard: { pods: '1' } } },
    'intel.yaml': { pools: [{ name: 'batch', arch: 'amd64' }] },
    'prod.yaml': { extends: ['pool.yaml', 'quota.yaml', 'intel.yaml'] },
  });
  expect(errors(await run(folder, 'prod.yaml')).map(({ rule }) => rule)).toEqual(['quota-refusal']);
});

test('a file whose cluster makes nodes on demand is a profile only with those pools', async () => {
  const folder = project({
    'app.yaml': PODS[0],
    'eks.yaml': { ...eksctl('m7g.large'), karpenter: { version: '1.2.1' } },
    'pool.yaml': nodePool('amd64'),
    'sized.yaml': { extends: 'eks.yaml', pools: [{ name: 'apps', allocatable: { cpu: 2 } }] },
    'both.yaml': { extends: ['eks.yaml', 'pool.yaml'] },
    'added.yaml': { extends: 'eks.yaml', pools: [{ name: 'batch', arch: 'amd64' }] },
  });
  for (const profile of ['eks.yaml', 'sized.yaml']) await expect(run(folder, profile)).rejects.toThrow('on demand');
  for (const profile of ['both.yaml', 'added.yaml']) expect(errors(await run(folder, profile))).toEqual([]);
});

const TALOS = 'version: v1alpha1\nmachine: {type: worker}\n';
const resources = ['a', 'b'].flatMap((name) =>
  ['aws_eks_cluster', 'aws_eks_node_group'].map((type) => ({ type, name })),
);

test('a profile gives the arch that the file which it extends does not say', async () => {
  const profile = { extends: 'worker.yaml', pools: [{ name: 'workers', arch: 'amd64' }] };
  const folder = project({ 'app.yaml': PODS, 'worker.yaml': TALOS, 'prod.yaml': profile });
  expect(errors(await run(folder, 'prod.yaml'))).toEqual([]);
});

test.each([
  [TALOS, /Nothing says which arch the pool "workers" has/, undefined],
  [JSON.stringify({ format_version: '1.0', values: { root_module: { resources } } }), /several clusters/, undefined],
  ['extends:\n  - amd64\n  - gone.yaml\n', /There is no file gone.yaml/, 3],
  ['apiVersion: v1\nkind: ConfigMap\n', /holds no nodes or node pools/, undefined],
])('%j is refused with its place', async (text, message, line) => {
  const refusal = await run(project({ 'app.yaml': PODS, 'prod.yaml': text }), 'prod.yaml').catch((error) => error);
  expect(refusal.message).toMatch(message);
  expect(refusal.location).toEqual({ file: 'prod.yaml', line });
});

test('a profile that git does not track hides nothing', async () => {
  const folder = project({ 'app.yaml': PODS }).commitAll();
  const report = await run(folder.write({ 'eks.yaml': eksctl('m7g.large') }), 'eks.yaml', { base: 'HEAD' });
  expect([errors(report).length, report.summary.preexisting]).toEqual([2, 0]);
  expect(report.notes.map(({ message }) => message).join()).toContain('Git does not track this profile');
});

test('a loss that the pools say too little for is named', async () => {
  const profile = { survive: ['zone'], pools: [{ name: 'work', arch: 'amd64', nodes: 3 }] };
  const { notes } = await run(project({ 'app.yaml': PODS, 'prod.yaml': profile }), 'prod.yaml');
  expect(notes.map(({ message }) => message).join()).toContain('the loss of a zone was not checked for work');
});
