import { availableParallelism } from 'node:os';
import { setImmediate } from 'node:timers/promises';
import pLimit from 'p-limit';
import { InputError, messageOf } from '../errors.ts';
import { howToRaise, type Limits, MIB } from '../limits.ts';
import { type RunOptions, runProgram, type RunResult } from '../process.ts';
import type { Tool } from './catalog.ts';
import { findTool } from './find.ts';

/** Shared by every run in this process: more programs than cores only slow each other down. */
const onFreeCore = pLimit(availableParallelism());

let stopped = 0;
let rendered = 0;

export const rendersRun = () => rendered;

/** How many programs have been stopped at a limit, or have ended with no word of why. */
export const programsStopped = () => stopped;

/** Does the work once the programs that have just been asked for are running, so that neither waits for the other. */
export async function meanwhile<Result>(work: () => Result | Promise<Result>): Promise<Result> {
  await setImmediate();
  return work();
}

interface ToolOptions extends Pick<RunOptions, 'cwd' | 'env'> {
  /** The limit on its time. */
  clock?: 'render-seconds' | 'download-seconds';
}

function refusal(exceeded: NonNullable<RunResult['exceeded']>, clock: keyof Limits, limits: Limits): string {
  const [name, excess] = {
    time: [clock, `ran for more than ${limits[clock]} seconds`] as const,
    output: ['render-mib', `printed more than ${limits['render-mib']} MiB`] as const,
    memory: ['memory-mib', `took more than ${limits['memory-mib']} MiB of memory`] as const,
  }[exceeded];
  return `${excess}, and was stopped. ${howToRaise(name, limits)}`;
}

/** A shell reports a child that SIGKILL ended with this status. */
const KILLED_IN_WRAPPER = 137;

function unexplainedEnd({ ok, ending, stderr }: RunResult, program: string): string | undefined {
  if (ending === 'SIGKILL' || ending === KILLED_IN_WRAPPER)
    return 'was killed by SIGKILL, as happens when the machine runs out of memory. Give it more, and run again.';
  if (typeof ending === 'string') return `was killed by ${ending}. Run again, and check that ${program} works.`;
  return ok || stderr.trim() ? undefined : `exited with ${ending} and gave no reason. Check that ${program} works.`;
}

/** Runs Helm or Kustomize on untrusted input, within the limits. */
export async function runTool(
  tool: Tool,
  args: string[],
  settings: { limits: Limits; offline: boolean },
  { clock = 'render-seconds', ...options }: ToolOptions = {},
): Promise<RunResult> {
  const { limits } = settings;
  const program = await findTool(tool, settings);
  const bounds = {
    timeoutSeconds: limits[clock],
    computes: clock === 'render-seconds',
    maxOutputBytes: limits['render-mib'] * MIB,
    maxMemoryBytes: limits['memory-mib'] * MIB,
  };
  const result = await onFreeCore(() => runProgram(program, args, { ...options, ...bounds })).catch((error) => {
    throw new InputError(`Cannot run ${program}: ${messageOf(error)}. Check that it is installed properly.`);
  });
  if (clock === 'render-seconds') rendered += 1;
  const cause = result.exceeded ? refusal(result.exceeded, clock, limits) : unexplainedEnd(result, program);
  if (cause === undefined) return result;
  stopped += 1;
  throw new InputError(`${tool.program} ${args[0]} ${cause}`);
}
