import { execFileSync } from 'node:child_process';
import { chartYaml, project } from '../../support/project.js';
import { toolPath } from '../../support/tools.js';

test('a fresh `helm create` chart passes on aks-automatic, though its test pod has no tag', async () => {
  const folder = project();
  execFileSync(toolPath('helm'), ['create', 'fresh'], { cwd: folder.dir });
  const { summary, findings } = await folder.check('fresh', '-p', 'aks-automatic', '--no-fixes');
  expect(summary.exitCode).toBe(0);
  expect(findings.filter(({ rule }) => rule === 'platform-restriction')).toMatchObject([{ level: 'warning' }]);
});

test("a Role in kube-system is reported on its value, with a fix that moves it to the release's namespace", async () => {
  const folder = project({
    'chart/Chart.yaml': chartYaml(),
    'chart/values.yaml': 'leaseNamespace: kube-system\n',
    'chart/templates/role.yaml': [
      'apiVersion: rbac.authorization.k8s.io/v1',
      'kind: Role',
      'metadata:',
      '  name: leader',
      '  namespace: {{ .Values.leaseNamespace }}',
    ].join('\n'),
  });
  const { findings } = await folder.check('chart', '-p', 'aks-automatic', '-n', 'own');
  expect(findings).toMatchObject([{ rule: 'protected-namespace', location: { file: 'chart/values.yaml', line: 1 } }]);
  expect(findings[0].fix.edits[0].text).toContain('leaseNamespace: own');
});
