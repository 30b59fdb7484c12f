import { uniq } from 'es-toolkit';
import { analyze } from '../../analysis/analyze.ts';
import { resolveSettings } from '../../config/resolve.ts';
import { NO_FIX } from '../../fix/proposals/proposal.ts';
import { tryTexts } from '../../fix/verify/trial.ts';
import { isProblem, type Diagnostic } from '../../model/analysis.ts';
import type { CheckOptions, Failure } from '../../model/api.ts';
import { compareLevels } from '../../model/levels.ts';
import type { Settings } from '../../model/settings.ts';
import type { Source } from '../../model/release.ts';
import { plainLine } from '../../report/escape.ts';
import { groupBy } from '../../support/data.ts';
import { InputError } from '../../support/errors.ts';
import { displayPath } from '../../support/paths.ts';
import { countOf } from '../../support/words.ts';
import { createContext, failureOfSource, type RunContext, validatePolicies, withSource } from '../run/context.ts';
import { selectSources } from '../run/select.ts';
import { type Rewrite, rewritesOf } from './files.ts';
import { type Draft, planFixes, type Step } from './plan.ts';

export interface FixOutcome {
  settings: Settings;
  rewrites: Rewrite[];
  steps: Step[];
  /** What would still be found once the files are written. */
  left: Diagnostic[];
  failures: Failure[];
}

/** A values file that several sources share is changed only if that harms none of them. */
async function suitsOtherSources(others: Source[], { texts, removedConstraints }: Draft, run: RunContext) {
  const sharers = others.filter(
    ({ kind, scenarios }) =>
      kind === 'chart' && scenarios.some(({ valueFiles }) => valueFiles.some((file) => texts.has(file))),
  );
  for (const source of sharers) {
    const trial = await withSource(source, run, async (open, context) =>
      tryTexts(await analyze(open, context), texts, removedConstraints, context),
    );
    if (trial.regressions.length > 0) return false;
  }
  return true;
}

/** Works out every source's fixes, and writes nothing. */
export async function prepareFixes(options: CheckOptions): Promise<FixOutcome> {
  if (options.base !== undefined || options.fixes === false || options.paths?.includes('-')) {
    throw new InputError('fix changes files as they are now. Leave out --base, --no-fixes and standard input.');
  }
  const since = Date.now();
  const settings = await resolveSettings(options);
  const run = createContext(settings);
  await validatePolicies(run);
  const { all: sources, sources: selected, failures } = await selectSources(settings);
  const outcome: FixOutcome = { settings, rewrites: [], steps: [], left: [], failures };
  let draft: Draft = { texts: new Map(), removedConstraints: [] };
  for (const source of selected) {
    const others = sources.filter((other) => other !== source);
    const suitsOthers = (next: Draft) => suitsOtherSources(others, next, run);
    try {
      const plan = await withSource(source, run, (open, context) => planFixes(open, draft, suitsOthers, context));
      draft = plan.draft;
      outcome.steps = outcome.steps.concat(plan.steps);
      outcome.left = outcome.left.concat(plan.left.diagnostics.filter(({ ignored }) => !ignored));
      failures.push(...plan.left.failures);
    } catch (error) {
      failures.push(failureOfSource(source, error));
    }
  }
  const roots = sources.map(({ root }) => root);
  return { ...outcome, rewrites: rewritesOf(draft.texts, settings.cwd, roots, since) };
}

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
  const changes = [...groupBy(entries, ({ file }) => file)].flatMap(([file, own]) => {
    const descriptions = own.map(({ description }) => description);
    return listed(`${isDryRun ? 'Would change' : 'Changed'} ${displayPath(settings.cwd, file)}:`, descriptions);
  });
  const worstFirst = left.filter(isProblem).sort((a, b) => compareLevels(a.level, b.level));
  const problems = uniq(worstFirst.map(describe));
  const heading = `${countOf(problems.length, 'finding')} left; arch-lint check says more:`;
  const rest = problems.length > 0 ? listed(heading, problems) : [];
  const lines = [...(changes.length > 0 ? changes : ['Nothing to change.']), ...rest];
  return lines.map((line) => `${/^ */.exec(line)?.[0]}${plainLine(line.trimStart())}\n`).join('');
}
