import fc from 'fast-check';
import { parseShard, shareOf } from '../../../src/config/shard.ts';
import { PINNED, podChart } from '../../support/charts.js';
import { project } from '../../support/project.js';

const sharesOf = (items, count) =>
  Array.from({ length: count }, (_, shard) => shareOf(items, { index: shard + 1, count }));
const namesIn = (items) => items.map(({ name }) => name).sort();

test('shares are even, hold each source once, and do not depend on order', () => {
  const property = fc.property(
    fc.uniqueArray(fc.string(), { maxLength: 40 }),
    fc.integer({ min: 1, max: 7 }),
    (names, count) => {
      const items = names.map((name) => ({ name }));
      const shares = sharesOf(items, count);
      const sizes = shares.map(({ length }) => length);
      expect(Math.max(...sizes) - Math.min(...sizes)).toBeLessThanOrEqual(1);
      expect(namesIn(shares.flat())).toEqual(namesIn(items));
      expect(sharesOf(items.toReversed(), count).map(namesIn)).toEqual(shares.map(namesIn));
    },
  );
  fc.assert(property, { seed: 1 });
});

test('a new source moves few others', () => {
  const items = Array.from({ length: 100 }, (_, index) => ({ name: `charts/c${index}` }));
  const [before, after] = [sharesOf(items, 4), sharesOf([{ name: 'charts/a' }, ...items], 4)];
  expect(
    before.flatMap((share, shard) => share.filter((item) => !after[shard].includes(item))).length,
  ).toBeLessThanOrEqual(5);
});

test.each(['0/2', '3/2', '1', 'a/b', '1/0'])('%s is no shard', (text) => {
  expect(() => parseShard(text)).toThrow(/Write it as 2\/4/);
});

test("the shards' findings together are the whole run's, and an empty shard passes", async () => {
  const folder = project({ ...podChart('a', PINNED), ...podChart('b', PINNED), ...podChart('c', PINNED) });
  const run = (...args) => folder.check('--arch', 'arm64', '--no-fixes', '--no-cache', ...args);
  const whole = await run();
  const shards = [];
  for (const index of [1, 2, 3, 4]) shards.push(await run('--shard', `${index}/4`));
  expect(whole.findings).toHaveLength(3);
  expect(shards.flatMap(({ findings }) => findings).sort((a, b) => a.source.localeCompare(b.source))).toEqual(
    whole.findings,
  );
  expect(shards.map(({ summary }) => summary.exitCode)).toEqual([1, 1, 1, 0]);
});
