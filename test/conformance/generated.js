import { setTimeout as sleep } from 'node:timers/promises';
import fc from 'fast-check';

export const COUNT = Number(process.env.CONFORMANCE_COUNT ?? 300);
const SEED = Number(process.env.CONFORMANCE_SEED ?? 1);

export const oneOf = fc.constantFrom;
export const maybe = (arbitrary) => fc.option(arbitrary, { nil: undefined, freq: 2 });

/** Plain values, less whatever is undefined. */
export const sample = (arbitrary, numRuns = COUNT) =>
  JSON.parse(JSON.stringify(fc.sample(arbitrary, { numRuns, seed: SEED, unbiased: true })));

/** The first answer that is not undefined. */
export async function eventually(ask) {
  for (const deadline = Date.now() + 60_000; Date.now() < deadline; await sleep(20)) {
    const answer = await ask();
    if (answer !== undefined) return answer;
  }
  throw new Error(`No answer came to ${ask}`);
}

/** Each answer says whether the cluster `stops` it, and whether it is `flagged`. Both outcomes must be common. */
export function expectAgreement(what, answers) {
  expect(answers.filter(({ stops, flagged }) => stops !== flagged).map((answer) => JSON.stringify(answer))).toEqual([]);
  const stopped = answers.filter(({ stops }) => stops).length;
  expect(Math.min(stopped, answers.length - stopped)).toBeGreaterThan(answers.length / 10);
  process.stdout.write(`${what}: ${answers.length} agree, ${stopped} stopped\n`);
}

export const hasError = ({ findings }, wanted, name) =>
  findings.some(({ rule, level, object }) => rule === wanted && level === 'error' && object.name === name);
