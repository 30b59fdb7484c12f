import { uniq } from 'es-toolkit';
import { NO_FIX } from '../../fix/proposals/wording.ts';
import type { Diagnostic } from '../../model/analysis.ts';
import { isProblem } from '../../model/diagnostic.ts';
import { compareLevels, failsRun } from '../../model/levels.ts';
import { plainLine } from '../../report/escape.ts';
import { groupBy } from '../../support/data.ts';
import { displayPath } from '../../support/paths.ts';
import { countOf } from '../../support/words.ts';
import type { FixOutcome } from './prepare.ts';

const LINES_SHOWN = 20;

function listed(heading: string, lines: string[]): string[] {
  const more = lines.length > LINES_SHOWN ? [`and ${lines.length - LINES_SHOWN} more`] : [];
  return [heading, ...[...lines.slice(0, LINES_SHOWN), ...more].map((line) => `  ${line}`)];
}

function describe({ level, rule, message, details, fix }: Diagnostic): string {
  const why = fix
    ? 'Its fix is held back, as it does not suit every source.'
    : details.find((line) => line.startsWith(NO_FIX));
  return `${level}[${rule}]: ${message}${why ? `. ${why}` : ''}`;
}

/** What was changed, or would be, and what is left. */
export function summaryOf({ settings, steps, left }: FixOutcome, isDryRun: boolean): string {
  const entries = steps.flatMap(({ files, description }) => uniq(files).map((file) => ({ file, description })));
  const changes = [...groupBy(entries, ({ file }) => file)].flatMap(([file, own]) =>
    listed(
      `${isDryRun ? 'Would change' : 'Changed'} ${displayPath(settings.cwd, file)}:`,
      own.map(({ description }) => description),
    ),
  );
  const problems = uniq(
    left
      .filter(isProblem)
      .sort((a, b) => compareLevels(a.level, b.level))
      .map(describe),
  );
  const rest =
    problems.length > 0
      ? listed(`${countOf(problems.length, 'finding')} left; arch-lint check says more:`, problems)
      : [];
  const lines = [...(changes.length > 0 ? changes : ['Nothing to change.']), ...rest];
  return lines.map((line) => `${/^ */.exec(line)?.[0]}${plainLine(line.trimStart())}\n`).join('');
}

/** As a check would exit once the files are written. */
export function exitCodeOf({ settings: { failOn }, failures, left }: FixOutcome): number {
  if (failures.length > 0) return 2;
  return left.some(({ level }) => failsRun(level, failOn)) ? 1 : 0;
}
