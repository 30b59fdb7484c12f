import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFile } from 'node:fs/promises';
import path from 'node:path';
import { promisify } from 'node:util';
import { onExit } from 'signal-exit';
import { orNothing } from './errors.ts';

// pidusage would do, but it starts helpers by bare name, which on Windows finds a program in the checkout first.

const TICKS_PER_SECOND = 100;

/** The processor time that a process has had. Rejects except on Linux. */
async function cpuSecondsOf(pid: number): Promise<number> {
  const status = await readFile(`/proc/${pid}/stat`, 'utf8');
  const fields = status.slice(status.lastIndexOf(')') + 2).split(' ');
  return (Number(fields[11]) + Number(fields[12])) / TICKS_PER_SECOND;
}

/** The memory that a process holds. Rejects once it has ended. */
async function residentKibOf(pid: number): Promise<number> {
  if (process.platform === 'linux') {
    return Number(/^VmRSS:\s*(\d+)/m.exec(await readFile(`/proc/${pid}/status`, 'utf8'))?.[1]);
  }
  const run = promisify(execFile);
  if (process.platform !== 'win32') return Number((await run('/bin/ps', ['-o', 'rss=', '-p', String(pid)])).stdout);
  const tasklist = path.join(process.env.SystemRoot ?? 'C:\\Windows', 'System32', 'tasklist.exe');
  const { stdout } = await run(tasklist, ['/fi', `PID eq ${pid}`, '/fo', 'csv', '/nh'], { windowsHide: true });
  return Number(stdout.split('","').at(-1)?.replace(/\D/g, ''));
}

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
  /** It keeps the terminal. Any other gets a process group of its own, so that what it starts is stopped with it. */
  mayPrompt?: boolean;
}

export interface RunResult {
  ok: boolean;
  stdout: Buffer;
  stderr: string;
  /** Its exit status, or the signal that ended it. */
  ending: number | NodeJS.Signals;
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

/** A relative entry would run a program from the checkout, so neither we nor what we start use one. */
export function foldersOnPath(): string[] {
  return (process.env.PATH ?? '').split(path.delimiter).filter((folder) => path.isAbsolute(folder));
}

/** Runs a program without a shell. Rejects only if it cannot be started. */
export async function runProgram(program: string, args: string[], options: RunOptions = {}): Promise<RunResult> {
  const detached = !options.mayPrompt && process.platform !== 'win32';
  const env = { ...process.env, PATH: foldersOnPath().join(path.delimiter) || undefined, ...options.env };
  const child = spawn(program, args, { cwd: options.cwd, env, windowsHide: true, detached });
  const output = { stdout: [] as Buffer[], stderr: [] as Buffer[] };
  let exceeded: RunResult['exceeded'];
  let bytes = 0;

  // It may have ended.
  const kill = () =>
    void orNothing(() => (detached && child.pid ? process.kill(-child.pid, 'SIGKILL') : child.kill('SIGKILL')));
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
  const ending = child.signalCode ?? Number(child.exitCode);
  return { ok: ending === 0 && !exceeded, stdout: Buffer.concat(output.stdout), stderr, ending, exceeded };
}

/** For the command and the action, but never the library. A signal ends the run with the usual exit status. */
export function ownProcess(): void {
  for (const [signal, status] of Object.entries({ SIGHUP: 129, SIGINT: 130, SIGTERM: 143 })) {
    process.once(signal, () => process.exit(status));
  }
}
