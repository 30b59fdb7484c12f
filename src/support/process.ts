import { type ChildProcess, spawn } from 'node:child_process';
import { onExit } from './cleanup.ts';
import { watchTime } from './clock.ts';
import { watchMemory } from './memory.ts';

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

function kill(child: ChildProcess, withGroup: boolean): void {
  try {
    if (withGroup && child.pid) process.kill(-child.pid, 'SIGKILL');
    else child.kill('SIGKILL');
  } catch {
    // It has ended.
  }
}

/** Runs a program without a shell. Rejects only if it cannot be started. */
export function runProgram(program: string, args: string[], options: RunOptions = {}): Promise<RunResult> {
  return new Promise((resolve, reject) => {
    const detached = options.ownGroup === true && process.platform !== 'win32';
    const child = spawn(program, args, {
      cwd: options.cwd,
      env: { ...process.env, ...options.env },
      windowsHide: true,
      detached,
    });
    const withdraw = onExit(() => kill(child, detached));
    const output = { stdout: [] as Buffer[], stderr: [] as Buffer[] };
    let exceeded: RunResult['exceeded'];
    let bytes = 0;

    const stop = (bound: RunResult['exceeded']) => {
      exceeded ??= bound;
      kill(child, detached);
      // A grandchild may hold the pipes open.
      child.stdout.destroy();
      child.stderr.destroy();
    };
    const { timeoutSeconds, maxMemoryBytes } = options;
    const timer =
      timeoutSeconds && watchTime(timeoutSeconds, options.computes ? child.pid : undefined, () => stop('time'));
    const watch = maxMemoryBytes && child.pid && watchMemory(child.pid, maxMemoryBytes, () => stop('memory'));
    const release = () => {
      clearInterval(timer);
      clearInterval(watch);
      withdraw();
    };

    for (const stream of ['stdout', 'stderr'] as const) {
      child[stream].on('data', (chunk: Buffer) => {
        bytes += chunk.length;
        if (bytes > (options.maxOutputBytes ?? Infinity)) stop('output');
        else output[stream].push(chunk);
      });
    }
    child.on('error', (error) => {
      release();
      reject(error);
    });
    child.on('close', (status) => {
      release();
      const stderr = Buffer.concat(output.stderr).toString();
      resolve({ ok: status === 0 && !exceeded, stdout: Buffer.concat(output.stdout), stderr, exceeded });
    });
    // A program may exit without reading its input.
    child.stdin.on('error', () => undefined).end(options.input);
  });
}
