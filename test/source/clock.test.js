import { jest } from '@jest/globals';
import { watchTime } from '../../src/support/clock.ts';

const DAY = 86_400;

beforeEach(() => jest.useFakeTimers());
afterEach(() => jest.useRealTimers());

/** How many times its limit passes before a process is stopped. */
function roundsUntilStopped(seconds, pid) {
  let [rounds, isStopped] = [0, false];
  const timer = watchTime(seconds, pid, () => (isStopped = true));
  for (; !isStopped && rounds < 10; rounds++) jest.advanceTimersToNextTimer();
  clearInterval(timer);
  return rounds;
}

test.each([
  ['that has used its time is stopped at the limit', 0.001, process.pid, 1],
  ['that was kept waiting gets four times as long on Linux', DAY, process.pid, process.platform === 'linux' ? 4 : 1],
  ['that is judged by the clock alone is stopped at the limit', DAY, undefined, 1],
])('a program %s', (_, seconds, pid, rounds) => {
  expect(roundsUntilStopped(seconds, pid)).toBe(rounds);
});
