import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync, rmSync } from 'node:fs';
import path from 'node:path';
import { mapValues, range } from 'es-toolkit';

const GNU_TIME = '/usr/bin/time';
const CLI = path.resolve('build/cli.js');

export interface Contender {
  name: string;
  command: string[];
  /** Default: the folder of the whole measurement */
  cwd?: string;
  /** Runs before each run, outside the time. */
  prepare?: () => void;
  /** The exit status that shows that it did the intended work. Default: 0 */
  status?: number;
}

export interface Figure {
  name: string;
  milliseconds: number;
  /** Of its largest process; absent without GNU time. */
  peakMiB?: number;
  /** User and system time of all its processes; likewise. */
  cpuMilliseconds?: number;
}

export const archLint = (...args: string[]) => [process.execPath, CLI, '--offline', ...args];

export const emptyCache = (folder: string) => () =>
  rmSync(path.join(folder, 'cache'), { recursive: true, force: true });

function runOnce({ name, command, prepare, status = 0, cwd }: Contender, scratch: string): Figure {
  prepare?.();
  const log = path.join(scratch, 'memory.log');
  const hasTime = process.platform === 'linux' && existsSync(GNU_TIME);
  const [program = '', ...args] = hasTime
    ? [GNU_TIME, '--quiet', '--format=%M %U %S', `--output=${log}`, ...command]
    : command;
  const env = {
    ...process.env,
    ARCH_LINT_CACHE: path.join(scratch, 'cache'),
    // arch-lint starts Helm with this GOGC, so every other contender's Helm gets it too.
    GOGC: '400',
    // Node would read these certificates at every start.
    NODE_EXTRA_CA_CERTS: undefined,
  };
  const start = performance.now();
  const result = spawnSync(program, args, {
    cwd: cwd ?? scratch,
    env,
    stdio: ['ignore', 'ignore', 'pipe'],
    maxBuffer: Infinity,
  });
  const milliseconds = performance.now() - start;
  if (result.status !== status)
    throw new Error(`${name} exited with ${result.status}, not ${status}: ${String(result.stderr)}`);
  if (!hasTime) return { name, milliseconds };
  const [peak = 0, user = 0, system = 0] = readFileSync(log, 'utf8').split(' ').map(Number);
  return { name, milliseconds, peakMiB: peak / 1024, cpuMilliseconds: (user + system) * 1000 };
}

/** Runs the contenders in turn, round after round, so that a slow spell hits all alike. Gives each one's median run. */
export function measure<Key extends string>(
  contenders: Record<Key, Contender>,
  runs: number,
  cwd: string,
): Record<Key, Figure> {
  const rounds = range(runs).map(() => mapValues(contenders, (contender) => runOnce(contender, cwd)));
  return mapValues(contenders, (_, key) => {
    const sorted = rounds.map((round) => round[key]).sort((a, b) => a.milliseconds - b.milliseconds);
    const median = sorted[Math.floor(runs / 2)];
    if (!median) throw new Error('Ask for at least one run.');
    return median;
  });
}

export function printFigures(
  title: string,
  figures: Record<string, Figure>,
  ratios: [Figure, Figure, target?: number][],
): void {
  console.log(`\n${title}`);
  for (const { name, milliseconds, peakMiB } of Object.values(figures)) {
    console.log(
      `  ${name.padEnd(44)}${milliseconds.toFixed(0).padStart(7)} ms${(peakMiB?.toFixed(0) ?? '?').padStart(7)} MiB`,
    );
  }
  for (const [figure, floor, target] of ratios)
    printRatio(figure.milliseconds / floor.milliseconds, `${figure.name} / ${floor.name}`, target);
}

export function printRatio(ratio: number, what: string, target?: number): void {
  const verdict = target === undefined ? '' : ` (target ${target}: ${ratio <= target ? 'met' : 'MISSED'})`;
  console.log(`  ${ratio.toFixed(2).padStart(6)} x  ${what}${verdict}`);
}
