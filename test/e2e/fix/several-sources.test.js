import { parse } from 'yaml';
import { chartYaml, project, workload } from '../../support/project.js';
import { pod, TAINTED, TOLERATION } from './charts.js';

const chart = (folder, template = pod(folder), metadata = {}) => ({
  [`${folder}/Chart.yaml`]: chartYaml(folder, metadata),
  [`${folder}/values.yaml`]: { tolerations: [] },
  [`${folder}/templates/pod.yaml`]: template,
});

/** A chart that takes the one in child/ as a dependency. */
const parent = (template) =>
  chart('parent', template, { dependencies: [{ name: 'child', version: '1.0.0', repository: 'file://../child' }] });

const FIXED = { tolerations: [TOLERATION] };

async function fix(files, ...paths) {
  const folder = project({ 'cluster.yaml': TAINTED, ...files });
  const run = (command) => folder.run([command, ...paths, '-p', 'cluster.yaml', '--offline']);
  return { ...(await run('fix')), check: () => run('check'), read: (file) => parse(folder.read(file)) };
}

test('charts and a manifest are each fixed in their own file', async () => {
  const files = { ...chart('a'), ...chart('b'), 'app.yaml': workload() };
  const { status, stdout, read } = await fix(files, 'a', 'b', 'app.yaml');
  expect(status).toBe(0);
  expect(stdout.match(/(?<=^Changed ).*(?=:$)/gm)).toEqual(['a/values.yaml', 'b/values.yaml', 'app.yaml']);
  expect([read('a/values.yaml'), read('b/values.yaml')]).toEqual([FIXED, FIXED]);
  expect(read('app.yaml').spec.template.spec).toMatchObject(FIXED);
});

test('a chart is fixed beside one that does not render, which makes it exit 2', async () => {
  const files = { ...chart('broken', `${pod('broken')}{{ fail "unfinished" }}`), ...chart('sound') };
  const { status, stderr, read } = await fix(files, 'broken', 'sound');
  expect(status).toBe(2);
  expect(stderr).toMatch(/^error: broken\/templates\/pod.yaml:\d+: .*unfinished/);
  expect([read('broken/values.yaml'), read('sound/values.yaml')]).toEqual([{ tolerations: [] }, FIXED]);
});

test('a parent does not repeat the fix of its local dependency, and both pass afterwards', async () => {
  const { status, read, check } = await fix({ ...chart('child'), ...parent() }, 'parent', 'child');
  expect(status).toBe(0);
  expect([read('parent/values.yaml'), read('child/values.yaml')]).toEqual([FIXED, FIXED]);
  expect((await check()).status).toBe(0);
});

test.each([
  ['named too', ['parent', 'child']],
  ['not named', ['child']],
])("a dependency's fix is withheld if it breaks a parent that is %s", async (_, paths) => {
  const refusing = '{{ if .Values.child.tolerations }}{{ fail "no tolerations" }}{{ end }}';
  const { status, stdout, read, check } = await fix({ ...chart('child'), ...parent(refusing) }, ...paths);
  expect([status, read('child/values.yaml')]).toEqual([1, { tolerations: [] }]);
  expect(stdout).toMatch(/parent reads the same file, and there the source would no longer render/);
  expect((await check()).status).toBe(1);
});

test('a neighbour whose dependency is missing does not hold up the values file that it shares', async () => {
  const files = { ...chart('sound'), ...parent(), 'mine.yaml': { x: 1 } };
  const { status, read } = await fix(files, 'sound', 'parent', '-f', 'mine.yaml');
  expect([status, read('mine.yaml')]).toEqual([2, { x: 1, ...FIXED }]);
});
