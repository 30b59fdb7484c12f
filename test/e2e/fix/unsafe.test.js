import { APP_IMAGE, project, workload, X86_IMAGE } from '../../support/project.js';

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
});
