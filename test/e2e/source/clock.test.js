import { runProgram } from '../../../src/support/process.ts';

const run = (script, options) => runProgram(process.execPath, ['-e', script], options);

/** Idle for longer than its limit, as a program is that a busy machine keeps waiting. */
const WAITS = 'setTimeout(() => {}, 1200)';

test.concurrent.each([
  ['that computes without end is stopped', 'for (;;);', true, 'time'],
  ['that waits without end is stopped after its extensions', 'setInterval(() => {}, 1000)', true, 'time'],
  ['that was kept waiting gets longer on Linux', WAITS, true, process.platform === 'linux' ? undefined : 'time'],
  ['that is judged by the clock alone gets no longer', WAITS, false, 'time'],
])('a program %s', async (_, script, computes, exceeded) => {
  expect((await run(script, { timeoutSeconds: 1, computes })).exceeded).toBe(exceeded);
});
