import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { onExit } from 'signal-exit';
import { cpuSecondsOf, residentKibOf } from './usage.ts';

/** A longer timer would fire at once. */
export const LONGEST_TIMER = 2 ** 31 - 1;

/** A program that is kept waiting gets at most this many times its limit by the clock. */
const MOST_EXTENSIONS = 4;

/** Linux answers from a file; elsewhere each look starts a program. */
const MEMORY_POLL_MS = process.platform === 'linux' ? 100 : 1000;

export interface RunOptions {
  cwd?: string;
  /** Added to this process's environment. */
  env?: Record<string, string | undefined>;
  input?: string | Uint8Array;
  timeoutSeconds?: number;
  /** It only computes, so it gets longer when a busy machine keeps it waiting. */
  computes?: boolean;
  maxOutputBytes?: number;
  maxMemoryBytes?: number;
  /** For a program that starts others, such as git: they are stopped with it. */
  ownGroup?: boolean;
}

export interface RunResult {
  ok: boolean;
  stdout: Buffer;
  stderr: string;
  /** Set when the program was stopped for passing a bound. */
  exceeded?: 'time' | 'output' | 'memory';
}

/** Calls `onExcess` when the process passes its time or memory. Returns the timers to clear. */
function watch(pid: number, options: RunOptions, onExcess: (bound: 'time' | 'memory') => void) {
  const { timeoutSeconds = 0, computes, maxMemoryBytes = 0 } = options;
  let rounds = 0;
  const checkTime = async () => {
    const mayWait = computes && ++rounds < MOST_EXTENSIONS;
    const used = mayWait ? await cpuSecondsOf(pid).catch(() => Infinity) : Infinity;
    if (used >= timeoutSeconds / 2) onExcess('time');
  };
  const checkMemory = async () => {
    if ((await residentKibOf(pid).catch(() => 0)) * 1024 > maxMemoryBytes) onExcess('memory');
  };
  return [
    timeoutSeconds && setInterval(() => void checkTime(), Math.min(timeoutSeconds * 1000, LONGEST_TIMER)),
    maxMemoryBytes && setInterval(() => void checkMemory(), MEMORY_POLL_MS),
  ];
}

/** Runs a program without a shell. Rejects only if it cannot be started. */
export async function runProgram(program: string, args: string[], options: RunOptions = {}): Promise<RunResult> {
  const detached = options.ownGroup === true && process.platform !== 'win32';
  const env = { ...process.env, ...options.env };
  const child = spawn(program, args, { cwd: options.cwd, env, windowsHide: true, detached });
  const output = { stdout: [] as Buffer[], stderr: [] as Buffer[] };
  let exceeded: RunResult['exceeded'];
  let bytes = 0;

  const kill = () => {
    try {
      if (detached && child.pid) process.kill(-child.pid, 'SIGKILL');
      else child.kill('SIGKILL');
    } catch {
      // It has ended.
    }
  };
  const stop = (bound: RunResult['exceeded']) => {
    exceeded ??= bound;
    kill();
    // A grandchild may hold the pipes open.
    child.stdout.destroy();
    child.stderr.destroy();
  };
  for (const stream of ['stdout', 'stderr'] as const) {
    child[stream].on('data', (chunk: Buffer) => {
      bytes += chunk.length;
      if (bytes > (options.maxOutputBytes ?? Infinity)) stop('output');
      else output[stream].push(chunk);
    });
  }
  // A program may exit without reading its input.
  child.stdin.on('error', () => undefined).end(options.input);

  const withdraw = onExit(kill);
  const timers = child.pid ? watch(child.pid, options, stop) : [];
  await once(child, 'close').finally(() => {
    timers.forEach(clearInterval);
    withdraw();
  });
  const stderr = Buffer.concat(output.stderr).toString();
  return { ok: child.exitCode === 0 && !exceeded, stdout: Buffer.concat(output.stdout), stderr, exceeded };
}
