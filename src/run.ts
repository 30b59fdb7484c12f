import { resultKeys } from './cache/key.ts';
import { createImageResolver } from './image/resolver.ts';
import { ignoresForSource } from './policy/ignore.ts';
import type { Settings } from './settings/types.ts';
import type { Source } from './source/types.ts';
import type { Run } from './types.ts';

export function startRun(settings: Settings): Run {
  let policy: ReturnType<Run['policy']> | undefined;
  return {
    settings,
    policy: () => (policy ??= import('./policy/load.ts').then(({ loadPolicies }) => loadPolicies(settings))),
    resolveImage: createImageResolver(settings),
    resultKey: resultKeys(settings),
  };
}

/** The run as one source sees it. */
export function runFor(source: Source, run: Run): Run {
  return { ...run, settings: { ...run.settings, ignores: ignoresForSource(run.settings.ignores, source.name) } };
}
