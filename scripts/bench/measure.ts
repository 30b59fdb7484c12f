import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync, rmSync } from 'node:fs';
import path from 'node:path';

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
}

export const archLint = (...args: string[]) => [process.execPath, CLI, '--offline', ...args];

export const emptyCache = (folder: string) => () =>
  rmSync(path.join(folder, 'cache'), { recursive: true, force: true });

function runOnce(
  { name, command, prepare, status = 0, cwd }: Contender,
  scratch: string,
  wrapper: string[] = [],
): number {
  prepare?.();
  const [program = '', ...args] = [...wrapper, ...command];
  // arch-lint starts Helm with this GOGC, so every other contender's Helm gets it too.
  const env = { ...process.env, GOGC: '400', ARCH_LINT_CACHE: path.join(scratch, 'cache') };
  const start = performance.now();
  const result = spawnSync(program, args, {
    cwd: cwd ?? scratch,
    env,
    stdio: ['ignore', 'ignore', 'pipe'],
    maxBuffer: Infinity,
  });
  if (result.status !== status)
    throw new Error(`${name} exited with ${result.status}, not ${status}: ${String(result.stderr)}`);
  return performance.now() - start;
}

/** One untimed run, which also warms the disk. */
function peakMemory(contender: Contender, cwd: string): number | undefined {
  const log = path.join(cwd, 'memory.log');
  const measurable = process.platform === 'linux' && existsSync(GNU_TIME);
  runOnce(contender, cwd, measurable ? [GNU_TIME, '--quiet', '--format=%M', `--output=${log}`] : []);
  return measurable ? Number(readFileSync(log, 'utf8')) / 1024 : undefined;
}

/** Runs the contenders in turn, round after round, so that a slow spell hits all alike. Gives each one's median. */
export function measure<Key extends string>(
  contenders: Record<Key, Contender>,
  runs: number,
  cwd: string,
): Record<Key, Figure> {
  const rows = Object.entries<Contender>(contenders).map(([key, contender]) => ({
    key,
    contender,
    peakMiB: peakMemory(contender, cwd),
    times: [] as number[],
  }));
  for (let round = 0; round < runs; round++) for (const row of rows) row.times.push(runOnce(row.contender, cwd));
  const median = (times: number[]) => times.sort((a, b) => a - b)[Math.floor(times.length / 2)] ?? NaN;
  const figures = rows.map(({ key, contender, peakMiB, times }) => [
    key,
    { name: contender.name, milliseconds: median(times), peakMiB },
  ]);
  return Object.fromEntries(figures) as Record<Key, Figure>;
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
