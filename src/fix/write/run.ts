import type { CheckOptions, Failure } from '../../api.ts';
import { assess, failureOf } from '../../assess.ts';
import { runFor, startRun } from '../../run.ts';
import { resolveSettings } from '../../settings/resolve.ts';
import { shareOf } from '../../settings/shard.ts';
import type { Settings } from '../../settings/types.ts';
import { discover } from '../../source/discover.ts';
import { withOpenSource } from '../../source/open.ts';
import type { Source } from '../../source/types.ts';
import { InputError } from '../../support/errors.ts';
import type { Detection, Run } from '../../types.ts';
import { tryTexts } from '../trial/trial.ts';
import { type Rewrite, rewritesOf } from './files.ts';
import { type Draft, planFixes, type Step } from './plan.ts';

export interface FixOutcome {
  settings: Settings;
  rewrites: Rewrite[];
  steps: Step[];
  /** What would still be found once the files are written. */
  left: Detection[];
  failures: Failure[];
}

/** A values file that several sources share is changed only if that harms none of them. */
async function harmsNone(others: Source[], { texts, released }: Draft, run: Run): Promise<boolean> {
  const sharers = others.filter(
    ({ kind, scenarios }) =>
      kind === 'chart' && scenarios.some(({ valueFiles }) => valueFiles.some((file) => texts.has(file))),
  );
  for (const source of sharers) {
    const own = runFor(source, run);
    const trial = await withOpenSource(source, run.settings, async (open) =>
      tryTexts(await assess(open, own), texts, released, own),
    );
    if (trial.harms.length > 0) return false;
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
  const run = startRun(settings);
  await run.validate();
  const { sources, failures } = await discover(settings);
  const outcome: FixOutcome = { settings, rewrites: [], steps: [], left: [], failures };
  let draft: Draft = { texts: new Map(), released: [] };
  for (const source of settings.shard ? shareOf(sources, settings.shard) : sources) {
    const consent = (next: Draft) =>
      harmsNone(
        sources.filter((other) => other !== source),
        next,
        run,
      );
    try {
      const plan = await withOpenSource(source, settings, (open) =>
        planFixes(open, draft, consent, runFor(source, run)),
      );
      draft = plan.draft;
      outcome.steps = outcome.steps.concat(plan.steps);
      outcome.left = outcome.left.concat(plan.left.detections.filter(({ ignored }) => !ignored));
      failures.push(...plan.left.failures);
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      failures.push(failureOf(source.name, error));
    }
  }
  return {
    ...outcome,
    rewrites: rewritesOf(draft.texts, { cwd: settings.cwd, roots: sources.map(({ root }) => root), since }),
  };
}
