import { chmodSync, chownSync, linkSync, statSync } from 'node:fs';
import { project, workload } from '../../support/project.js';
import { chartProject, knobsUnder, pod, TAINTED, X86 } from './charts.js';

const VALUES = 'chart/values.yaml';
const BEFORE = 'tolerations: []\n';
const fix = (folder, ...args) => folder.run(['fix', '-p', 'cluster.yaml', '--offline', ...args]);
const taintedChart = () => chartProject(TAINTED, pod('a'), BEFORE);

test('a read-only file is not written, even by root', async () => {
  const folder = taintedChart();
  chmodSync(folder.path(VALUES), 0o444);
  expect(await fix(folder, 'chart')).toMatchObject({ status: 2, stderr: expect.stringContaining('read-only') });
  expect(folder.read(VALUES)).toBe(BEFORE);
});

test("a file's other names get the change too", async () => {
  const folder = taintedChart();
  linkSync(folder.path(VALUES), folder.path('twin.txt'));
  await fix(folder, 'chart');
  expect(folder.read('twin.txt')).toContain('dedicated');
});

test('a file keeps its owner', async () => {
  const folder = taintedChart();
  const owner = process.getuid() || 1234;
  chownSync(folder.path(VALUES), owner, process.getgid());
  await fix(folder, 'chart');
  expect([statSync(folder.path(VALUES)).uid, folder.read(VALUES)]).toEqual([owner, expect.stringContaining('infra')]);
});

test('a value that changes more of the render than the field is not written', async () => {
  const lines = `${knobsUnder('.Values')}  hostNetwork: {{ not (empty .Values.tolerations) }}\n`;
  const folder = chartProject(TAINTED, pod('a', lines), BEFORE);
  expect(await fix(folder, 'chart')).toMatchObject({ status: 1, stdout: expect.stringContaining('hostNetwork') });
  expect(folder.read(VALUES)).toBe(BEFORE);
});

const claim = {
  apiVersion: 'v1',
  kind: 'PersistentVolumeClaim',
  metadata: { name: 'data' },
  spec: { storageClassName: 'encrypted-ssd', accessModes: ['ReadWriteOnce'], resources: { requests: { storage: 1 } } },
};
const spread = { maxSkew: 1, topologyKey: 'rack', whenUnsatisfiable: 'DoNotSchedule' };

test.each([
  ['encrypted-ssd', 'local-path', claim],
  ['DoNotSchedule', 'ScheduleAnyway', workload({ pod: { topologySpreadConstraints: [spread] } })],
])('%s gives way to %s only with --unsafe', async (meant, other, object) => {
  const folder = project({ 'cluster.yaml': { ...X86, storageClasses: ['local-path'] }, 'app.yaml': object });
  const { findings } = await folder.check('app.yaml', '-p', 'cluster.yaml');
  expect(findings).toMatchObject([{ fix: { safe: false } }]);
  expect(await fix(folder, 'app.yaml')).toMatchObject({ status: 1, stdout: expect.stringContaining('--unsafe') });
  expect(folder.read('app.yaml')).toContain(meant);
  expect(await fix(folder, 'app.yaml', '--unsafe')).toMatchObject({ status: 0 });
  expect(folder.read('app.yaml')).toContain(other);
});
