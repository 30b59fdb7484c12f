import { analyze } from '../../analysis/analyze.ts';
import { resolveSettings } from '../../config/resolve.ts';
import { shareOf } from '../../config/shard.ts';
import { tryTexts } from '../../fix/verify/trial.ts';
import type { Diagnostic } from '../../model/analysis.ts';
import type { CheckOptions, Failure } from '../../model/api.ts';
import type { Settings } from '../../model/settings.ts';
import type { Source } from '../../model/source.ts';
import { discover } from '../../sources/discover.ts';
import { InputError } from '../../support/errors.ts';
import { createContext, failureOfSource, type RunContext, validatePolicies, withSource } from '../run/context.ts';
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
async function suitsOtherSources(
  others: Source[],
  { texts, removedConstraints }: Draft,
  run: RunContext,
): Promise<boolean> {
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
  const { sources, failures } = await discover(settings);
  const outcome: FixOutcome = { settings, rewrites: [], steps: [], left: [], failures };
  let draft: Draft = { texts: new Map(), removedConstraints: [] };
  for (const source of settings.shard ? shareOf(sources, settings.shard) : sources) {
    const suitsOthers = (next: Draft) =>
      suitsOtherSources(
        sources.filter((other) => other !== source),
        next,
        run,
      );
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
  return {
    ...outcome,
    rewrites: rewritesOf(draft.texts, { cwd: settings.cwd, roots: sources.map(({ root }) => root), since }),
  };
}
