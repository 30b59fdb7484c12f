import { chartFiles, headlines, pod, takes } from '../../support/charts.js';
import { project } from '../../support/project.js';

const BUDGET = `apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: web}
spec: {minAvailable: 1, selector: {matchLabels: {own: pod}}}
`;

test('a blocking budget does not stop the audit, which judges pods alone', async () => {
  const templates = { web: pod('web', takes('nodeSelector'), { kind: 'Deployment' }), budget: BUDGET };
  const folder = project(chartFiles('chart', { values: { nodeSelector: {} }, templates }));
  const report = await folder.check('chart', '-p', 'amd64');
  expect([report.failures, headlines(report)]).toEqual([[], ['drain-blocked warning web']]);
});
