import { readFileSync } from 'node:fs';

/** A longer timer would fire at once. */
export const LONGEST_TIMER = 2 ** 31 - 1;

/** A program that is kept waiting gets at most this many times its limit by the clock. */
const MOST_EXTENSIONS = 4;

const TICKS_PER_SECOND = 100;

/** The processor time that a process has had. Only Linux tells. */
function cpuSecondsOf(pid: number): number | undefined {
  try {
    const status = readFileSync(`/proc/${pid}/stat`, 'utf8');
    const [user, system] = status
      .slice(status.lastIndexOf(')') + 2)
      .split(' ')
      .slice(11);
    return (Number(user) + Number(system)) / TICKS_PER_SECOND;
  } catch {
    return undefined;
  }
}

/** Calls `onExcess` after `seconds`; later if the process `pid` has had under half of that on a core. */
export function watchTime(seconds: number, pid: number | undefined, onExcess: () => void): NodeJS.Timeout {
  let rounds = 0;
  const look = () => {
    const used = pid === undefined ? undefined : cpuSecondsOf(pid);
    if (++rounds >= MOST_EXTENSIONS || used === undefined || used >= seconds / 2) onExcess();
  };
  return setInterval(look, Math.min(seconds * 1000, LONGEST_TIMER));
}
