import { parse } from 'yaml';
import { chartProject, pod, TAINTED, TOLERATION, X86 } from './charts.js';

const fix = (folder, ...args) => folder.run(['fix', '--offline', ...args]);

test('--into takes nothing over from the files in ci/', async () => {
  const fixture = { 'chart/ci/gpu-values.yaml': { tolerations: [{ key: 'gpu', operator: 'Exists' }] } };
  const folder = chartProject(TAINTED, pod('a'), { tolerations: [] }, fixture);
  await fix(folder, 'chart', '-p', 'cluster.yaml', '--into', 'out.yaml');
  expect(parse(folder.read('out.yaml'))).toEqual({ tolerations: [TOLERATION] });
});

test("the fix for one platform goes into that platform's scenario, though it has no values yet", async () => {
  const scenarios = [
    { name: 'plain', profiles: 'x86.yaml' },
    { name: 'tainted', profiles: 'cluster.yaml' },
  ];
  const files = { 'x86.yaml': X86, '.arch-lint.yaml': { sources: [{ path: 'chart', scenarios }] } };
  const folder = chartProject(TAINTED, pod('a'), { tolerations: [] }, files);
  expect(await fix(folder, '-p', 'cluster.yaml')).toMatchObject({ status: 0 });
  expect(parse(folder.read('chart/values.yaml'))).toEqual({ tolerations: [] });
  expect(parse(folder.read('.arch-lint.yaml')).sources[0].scenarios).toEqual([
    scenarios[0],
    { ...scenarios[1], values: { tolerations: [TOLERATION] } },
  ]);
});
