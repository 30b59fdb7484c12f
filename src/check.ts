import type { CheckOptions } from './api.ts';
import { assess, failureOf } from './assess.ts';
import { attachFixes } from './fix/attach.ts';
import { probeKnobs } from './fix/probe.ts';
import { createImageResolver } from './image/resolver.ts';
import { locate } from './locate/locate.ts';
import { loadPolicies } from './policy/load.ts';
import { assembleOutcome } from './report/outcome.ts';
import type { Outcome } from './report/types.ts';
import { resolveSettings } from './settings/resolve.ts';
import type { Settings } from './settings/types.ts';
import { discover } from './source/discover.ts';
import { withOpenSource } from './source/open.ts';
import type { Source } from './source/types.ts';
import { InputError } from './support/errors.ts';
import type { Assessment, Run } from './types.ts';

export function startRun(settings: Settings): Run {
  let policy: ReturnType<Run['policy']> | undefined;
  return { settings, policy: () => (policy ??= loadPolicies(settings)), resolveImage: createImageResolver(settings) };
}

async function examine(source: Source, run: Run): Promise<Assessment> {
  try {
    return await withOpenSource(source, run.settings, async (open) => {
      const assessed = await assess(open, run);
      if (!run.settings.fixes) return locate(assessed, run);
      return attachFixes(await locate(await probeKnobs(assessed, run), run), run);
    });
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    return {
      source,
      renderings: [],
      detections: [],
      placements: [],
      notes: [],
      failures: [failureOf(source.name, error)],
    };
  }
}

/** settings → discover → assess → locate → fix → report */
export async function runCheck(options: CheckOptions): Promise<Outcome> {
  const run = startRun(await resolveSettings(options));
  const discovery = await discover(run.settings);
  const assessments: Assessment[] = [];
  for (const source of discovery.sources) assessments.push(await examine(source, run));
  return assembleOutcome(assessments, discovery, run.settings, (await run.policy()).rules);
}
