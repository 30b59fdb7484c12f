import { project, workload } from '../../support/project.js';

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
