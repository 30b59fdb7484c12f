import fc from 'fast-check';
import { checkObjects, workload } from '../../support/project.js';

const SEEDED = { seed: 1, numRuns: 150 };

/** What each suffix multiplies by, in billionths. */
const SUFFIXES = {
  n: 1n,
  u: 10n ** 3n,
  m: 10n ** 6n,
  '': 10n ** 9n,
  'e-2': 10n ** 7n,
  E3: 10n ** 12n,
  'e+6': 10n ** 15n,
  ...Object.fromEntries(['k', 'M', 'G', 'T'].map((suffix, index) => [suffix, 1000n ** BigInt(index + 4)])),
  ...Object.fromEntries(
    ['Ki', 'Mi', 'Gi', 'Ti'].map((suffix, index) => [suffix, 10n ** 9n * 1024n ** BigInt(index + 1)]),
  ),
};

const divideUp = (dividend, divisor) => (dividend + divisor - 1n) / divisor;

/** A quantity's text, and its thousandths by exact arithmetic. */
const quantity = fc
  .record({
    sign: fc.constantFrom('', '+'),
    whole: fc.stringMatching(/^\d{0,3}$/),
    fraction: fc.option(fc.stringMatching(/^\d{0,4}$/), { freq: 2 }),
    suffix: fc.constantFrom(...Object.keys(SUFFIXES)),
  })
  .filter(({ whole, fraction }) => /[1-9]/.test(whole + (fraction ?? '')))
  .map(({ sign, whole, fraction, suffix }) => ({
    text: `${sign}${whole}${fraction === null ? '' : `.${fraction}`}${suffix}`,
    milli: divideUp(BigInt(whole + (fraction ?? '')) * SUFFIXES[suffix], 10n ** BigInt(6 + (fraction ?? '').length)),
  }));

/** For each pod, whether its resources are refused. The API server refuses a request above its limit. */
async function refusals(resourcesOfPods) {
  const pods = resourcesOfPods.map((resources, index) =>
    workload({ kind: 'Pod', name: `p${index}`, pod: { containers: [{ resources }] } }),
  );
  const { placements } = await checkObjects('amd64', pods);
  const verdicts = new Map(placements.map(({ object, verdict }) => [object.name, verdict]));
  return pods.map(({ metadata }) => verdicts.get(metadata.name) === 'rejected');
}

test('a quantity in any spelling is read to the thousandth', async () => {
  const quantities = fc.sample(quantity, SEEDED);
  const misread = async (below, expected) => {
    const limited = ({ text, milli }) => ({ requests: { cpu: text }, limits: { cpu: `${milli - below}m` } });
    const refused = await refusals(quantities.map(limited));
    return quantities.filter((_, index) => refused[index] !== expected).map(({ text }) => text);
  };
  expect(await misread(0n, false)).toEqual([]);
  expect(await misread(1n, true)).toEqual([]);
});

test('a quantity with a stray character is refused', async () => {
  const stray = fc.constantFrom('B', 'b', 'K', 'g', 'ii', '%', ',5', ' 1', '..', 'e', '-', '٣');
  const texts = fc.sample(fc.tuple(quantity, stray), SEEDED).map(([{ text }, ending]) => text + ending);
  const refused = await refusals(texts.map((cpu) => ({ requests: { cpu } })));
  expect(texts.filter((_, index) => !refused[index])).toEqual([]);
});
