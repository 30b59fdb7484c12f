import { countingHelm } from '../../support/counting-helm.js';
import { toolPath } from '../../support/tools.js';
import { chartProject, knobsUnder, pod, TAINTED, TOLERATION, X86 } from './charts.js';

const namesUpTo = (count) => Array.from({ length: count }, (_, index) => `part${index}`);

/** Checks a chart of that many pods, with a Helm on PATH that logs its calls. */
async function renders(cluster, pods, ...args) {
  const names = namesUpTo(pods);
  const folder = chartProject(
    cluster,
    names.map((name) => pod(name, knobsUnder(`.Values.${name}`))).join(''),
    Object.fromEntries(names.map((name) => [name, {}])),
    { 'mine.yaml': { part0: { tolerations: [TOLERATION] } } },
  );
  const helm = countingHelm(toolPath('helm'));
  const command = ['chart', '-p', 'cluster.yaml', '--offline', '--no-cache', '--format=json', ...args];
  const { stdout } = await folder.run(command, { env: helm.env });
  const fixes = JSON.parse(stdout).findings.filter(({ fix }) => fix).length;
  return { fixes, renders: helm.renders() };
}

test('a clean chart costs one render, even with placement values', async () => {
  expect(await renders(X86, 3, '-f', 'mine.yaml')).toEqual({ fixes: 0, renders: 1 });
});

test('thirty fixes cost as many renders as two, and --no-fixes saves the probe and the trial', async () => {
  const few = await renders(TAINTED, 2, '--no-explore');
  const many = await renders(TAINTED, 30, '--no-explore');
  const none = await renders(TAINTED, 30, '--no-fixes');
  expect([few.fixes, many.fixes, none.fixes]).toEqual([2, 30, 0]);
  expect([few.renders, many.renders]).toEqual([none.renders + 2, none.renders + 2]);
});

test('the audit of thirty components costs one render', async () => {
  expect(await renders(X86, 30)).toEqual({ fixes: 0, renders: 2 });
});
