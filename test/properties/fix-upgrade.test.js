// `fix` makes no upgrade worse. The same repositories show that it would, were it not told of the previous version.
import fc from 'fast-check';
import { check } from '../support/library.js';
import { project } from '../support/project.js';
import { repositories } from './fix-repositories.js';

const seed = Number(process.env.PROPERTY_SEED ?? 1);
const runs = Number(process.env.PROPERTY_RUNS ?? 1);

test('with a previous version, fix brings no update that would be refused', async () => {
  const refusals = { told: 0, untold: 0 };
  const property = fc.asyncProperty(
    repositories({ layout: 'a chart by itself', fault: 'pin' }),
    async ({ args: own, files }) => {
      for (const [run, args] of Object.entries({ told: ['--upgrade-from', 'HEAD'], untold: [] })) {
        const folder = project(files).commitAll();
        await folder.run(['fix', ...own, '--offline', '--unsafe', ...args]);
        const { findings } = await check({ cwd: folder.dir, offline: true, fixes: false, upgradeFrom: 'HEAD' });
        refusals[run] += findings.filter(({ rule }) => rule === 'immutable-field').length;
      }
    },
  );
  await fc.assert(property, { seed, numRuns: runs, endOnFailure: true, unbiased: true });
  expect([refusals.told, refusals.untold > 0]).toEqual([0, true]);
});
