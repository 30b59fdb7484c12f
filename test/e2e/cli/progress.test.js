import { tellingProgress } from '../../../src/hosts/progress.ts';
import { DEFAULT_LIMITS } from '../../../src/support/limits.ts';
import { HELM } from '../../../src/support/tools/catalog.ts';
import { runTool } from '../../../src/support/tools/run.ts';
import { podChart } from '../../support/charts.js';
import { project } from '../../support/project.js';

test('progress counts the renders of a source that is not finished yet, and then the sources', async () => {
  const { dir } = project(podChart('a'));
  let hear = () => {};
  const nextLine = () => new Promise((resolve) => (hear = resolve));
  const work = async ({ onProgress }) => {
    await runTool(HELM, ['template', 'a'], { limits: DEFAULT_LIMITS, offline: true }, { cwd: dir });
    const during = await nextLine();
    onProgress({ done: 1, total: 2, source: 'a\nb' });
    return [during, await nextLine()];
  };
  expect(await tellingProgress(work, {}, 1, (line) => hear(line))).toEqual([
    'Checking: 1 render so far',
    'Checked 1 of 2 in 1 render: a b',
  ]);
});
