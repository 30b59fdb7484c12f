// pidusage would do, but it starts helpers by bare name, which on Windows finds a program in the checkout first.
import { execFile } from 'node:child_process';
import { readFile } from 'node:fs/promises';
import path from 'node:path';
import { promisify } from 'node:util';

const TICKS_PER_SECOND = 100;

/** The processor time that a process has had. Rejects except on Linux. */
export async function cpuSecondsOf(pid: number): Promise<number> {
  const status = await readFile(`/proc/${pid}/stat`, 'utf8');
  const fields = status.slice(status.lastIndexOf(')') + 2).split(' ');
  return (Number(fields[11]) + Number(fields[12])) / TICKS_PER_SECOND;
}

/** The memory that a process holds. Rejects once it has ended. */
export async function residentKibOf(pid: number): Promise<number> {
  if (process.platform === 'linux') {
    return Number(/^VmRSS:\s*(\d+)/m.exec(await readFile(`/proc/${pid}/status`, 'utf8'))?.[1]);
  }
  const run = promisify(execFile);
  if (process.platform !== 'win32') return Number((await run('/bin/ps', ['-o', 'rss=', '-p', String(pid)])).stdout);
  const tasklist = path.join(process.env.SystemRoot ?? 'C:\\Windows', 'System32', 'tasklist.exe');
  const { stdout } = await run(tasklist, ['/fi', `PID eq ${pid}`, '/fo', 'csv', '/nh'], { windowsHide: true });
  return Number(stdout.split('","').at(-1)?.replace(/\D/g, ''));
}
