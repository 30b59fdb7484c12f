import { execFile } from 'node:child_process';
import { promises as fs } from 'node:fs';
import path from 'node:path';
import { promisify } from 'node:util';

const KIB = 1024;

/** Linux answers from a file; elsewhere each look starts a program. */
const POLL_MILLISECONDS = process.platform === 'linux' ? 100 : 1000;

async function residentKib(pid: number): Promise<number> {
  if (process.platform === 'linux') {
    return Number(/^VmRSS:\s*(\d+)/m.exec(await fs.readFile(`/proc/${pid}/status`, 'utf8'))?.[1]);
  }
  const run = promisify(execFile);
  if (process.platform !== 'win32') return Number((await run('/bin/ps', ['-o', 'rss=', '-p', String(pid)])).stdout);
  const tasklist = path.join(process.env.SystemRoot ?? 'C:\\Windows', 'System32', 'tasklist.exe');
  const { stdout } = await run(tasklist, ['/fi', `PID eq ${pid}`, '/fo', 'csv', '/nh'], { windowsHide: true });
  return Number(stdout.split('","').at(-1)?.replace(/\D/g, ''));
}

/** Calls `onExcess` when a process holds more than `maxBytes`. Returns the timer to clear. */
export function watchMemory(pid: number, maxBytes: number, onExcess: () => void): NodeJS.Timeout {
  return setInterval(() => {
    residentKib(pid).then(
      (kib) => kib * KIB > maxBytes && onExcess(),
      // It has ended.
      () => undefined,
    );
  }, POLL_MILLISECONDS);
}
