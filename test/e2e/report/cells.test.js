import { podChart } from '../../support/charts.js';
import { project, workload } from '../../support/project.js';
import { finding, placement, print } from '../../support/outcomes.js';

const scaling = { placements: [placement({ verdict: 'needs-scale-up' })] };
const fitting = { placements: [placement()] };
const refusal = finding({ name: 'lease', rejects: true });

test.each([
  ['another object is refused', { ...scaling, findings: [refusal] }, '❌ 1 rejected, 1 needs-scale-up'],
  ['a refusal is old', { ...fitting, preexisting: [refusal] }, '⚠️ 1 rejected'],
  ['a refusal is ignored', { ...fitting, ignored: [{ ...refusal, reason: 'known' }] }, '⚠️ 1 rejected'],
  ['an error is worse than the verdict', { ...scaling, findings: [finding()] }, '❌ 1 error'],
  ['an error is old', { ...fitting, preexisting: [finding()] }, '⚠️ 1 error already in the base'],
  [
    'the workload itself is refused twice',
    { placements: [placement({ name: 'lease', verdict: 'rejected' })], findings: [refusal, refusal] },
    '❌ 1 rejected',
  ],
  [
    'only exploring renders the refused object',
    { ...fitting, findings: [{ ...refusal, values: { lease: true } }] },
    '❌ 1 error',
  ],
  ['only another profile refuses', { ...fitting, findings: [{ ...refusal, profile: 'other' }] }, '✅ fits'],
])("a source's cell states its worst fact where %s", async (_, parts, cell) => {
  expect(await print('markdown', parts)).toContain(`| **chart** | ${cell} |`);
});

test('a refusal that the base has too is no tick', async () => {
  const folder = project({
    'cluster.yaml': { pools: [{ name: 'a', arch: 'amd64' }], admission: { protectedNamespaces: { names: ['own'] } } },
    'app.yaml': [workload(), { apiVersion: 'v1', kind: 'ConfigMap', metadata: { name: 'a', namespace: 'own' } }],
  });
  folder.commitAll();
  const { stdout } = await folder.run(['-p', 'cluster.yaml', '--base', 'HEAD', '--offline', '--format', 'markdown']);
  expect(stdout).toContain('| **app.yaml** | ⚠️ 1 rejected |');
});

test('the last line counts the workloads of every scenario, each once', async () => {
  const folder = project({
    ...podChart('web', { name: 'a' }, '{{ .Values.name }}'),
    'web/ci/b-values.yaml': { name: 'b' },
    'web/ci/same-values.yaml': { other: 1 },
  });
  const { stdout } = await folder.run(['web', '-p', 'arm64', '--offline', '--no-fixes']);
  expect(stdout.match(/^Pod \w/gm)).toHaveLength(2);
  expect(stdout).toContain('Checked 2 workloads');
});
