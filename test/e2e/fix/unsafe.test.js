import { pod as template, takes } from '../../support/charts.js';
import { APP_IMAGE, project, workload, X86_IMAGE } from '../../support/project.js';
import { chartProject, findingsIn } from './charts.js';

async function fixOf(rule, profile, objects) {
  const { findings } = await project({ 'app.yaml': objects }).check('app.yaml', '-p', profile);
  return findings.find((finding) => finding.rule === rule).fix;
}

test('to recreate the pod of a claim is unsafe', async () => {
  const spec = { accessModes: ['ReadWriteOnce'], resources: { requests: { storage: '1Gi' } } };
  const claim = { apiVersion: 'v1', kind: 'PersistentVolumeClaim', metadata: { name: 'data' }, spec };
  const user = workload({ pod: { volumes: [{ name: 'data', persistentVolumeClaim: { claimName: 'data' } }] } });
  expect(await fixOf('rollout-deadlock', 'aks-standard', [claim, user])).toMatchObject({ safe: false });
});

test.each([
  ['DaemonSet', false],
  ['Deployment', true],
])("whether it is safe to remove a %s's toleration of every taint: %s", async (kind, safe) => {
  const object = workload({ kind, pod: { tolerations: [{ operator: 'Exists' }] } });
  expect(await fixOf('forbidden-toleration', 'aks-automatic', [object])).toMatchObject({ safe });
});

describe('a warning that shows only on a pod that runs', () => {
  const ports = [{ containerPort: 80, hostPort: 80 }];
  const alone = (pod, image = APP_IMAGE) => workload({ pod: { containers: [{ ports, image }], ...pod } });
  const x86 = { name: 'x86', arch: 'amd64', nodes: 1 };
  async function findingOn(pools, object, more) {
    const folder = project({ 'app.yaml': object, 'cluster.yaml': { pools, ...more } });
    return (await folder.check('app.yaml', '-p', 'cluster.yaml')).findings[0];
  }

  test.each([
    ['adding a toleration', { ...x86, taints: ['a=b:NoSchedule'] }, {}],
    ['removing a pin', x86, { nodeSelector: { 'kubernetes.io/arch': 'arm64' } }],
  ])('is named by the fix that gives the pod a node by %s', async (_, pool, pod) => {
    const { fix } = await findingOn([pool], alone(pod));
    expect(fix.description).toMatch(/Once the pod can run, it has a warning: rollout-deadlock on cluster$/);
  });

  test('is too high a price for clearing a warning', async () => {
    const pools = [x86, { name: 'arm', arch: 'arm64', nodes: 1 }];
    const finding = await findingOn(pools, alone({}, X86_IMAGE), { rules: { 'image-platform-mismatch': 'warning' } });
    expect(finding.fix).toBeUndefined();
    expect(finding.message).toContain('the change would bring rollout-deadlock');
  });

  test('is not brought to a pod that ran', async () => {
    const pools = [
      { ...x86, nodes: { min: 0 } },
      { name: 'arm', arch: 'arm64', nodes: 1 },
    ];
    const pods = [template('old', takes('nodeSelector'), { image: X86_IMAGE }), template('web', takes('nodeSelector'))];
    const [{ fix, message }] = await findingsIn(chartProject({ pools }, pods.join('---\n'), { nodeSelector: {} }));
    expect(fix ?? message).toMatch(/would bring needs-scale-up on cluster \(Pod web/);
  });
});

describe('a toleration for a pool that is set aside', () => {
  const aside = { name: 'search', arch: 'amd64', nodes: 3, taints: ['pool=search:NoSchedule'] };
  const general = (min) => ({ name: 'general', arch: 'amd64', nodes: { min, max: 4 }, allocatable: { cpu: 2 } });
  const containers = [{ resources: { requests: { cpu: '1500m' } } }];

  test.each([
    ['a pod that lacks room', [general(1), aside], 'Deployment', false],
    ['a pod that waits for its first node', [general(0), aside], 'Deployment', false],
    ['a pod that lacks room beside a system pool', [general(1), { ...aside, reserved: true }], 'Deployment', false],
    ['a pod whose only nodes are the system pool', [general(0), { ...aside, reserved: true }], 'Deployment', true],
    ['a pod with no pool', [aside], 'Deployment', true],
    ['a DaemonSet', [general(1), aside], 'DaemonSet', true],
  ])('for %s', async (_, pools, kind, safe) => {
    const object = workload({ kind, pod: { containers }, ...(kind === 'Deployment' && { replicas: 2 }) });
    const folder = project({ 'app.yaml': object, 'cluster.yaml': { pools } });
    expect(await findingsIn(folder, { paths: ['app.yaml'] })).toMatchObject([{ fix: { safe } }]);
  });

  test.each([
    ['tolerations', { safe: false, description: expect.stringContaining('also lets Pod web onto the pool search') }],
    ['webTolerations', { safe: true }],
  ])("for a DaemonSet's gap, where another pod reads %s", async (value, fix) => {
    const agent = template('agent', takes('tolerations'), { kind: 'DaemonSet' });
    const web = template('web', takes('tolerations', value));
    const folder = chartProject({ pools: [general(1), aside] }, `${agent}---\n${web}`, { tolerations: [] });
    expect(await findingsIn(folder)).toMatchObject([{ rule: 'daemonset-gap', fix }]);
  });
});
