import { setImmediate } from 'node:timers/promises';
import { resultKeys } from './cache/key.ts';
import { ignoresForSource } from './policy/ignore.ts';
import type { Settings } from './settings/types.ts';
import type { Source } from './source/types.ts';
import { once } from './support/data.ts';
import type { Run } from './types.ts';

/** Loads on first use, and a turn of the event loop late, so that a Helm that is about to start is not held up. */
function behindHelm<Value>(load: () => Promise<Value>): () => Promise<Value> {
  return once(() => setImmediate().then(load));
}

export function startRun(settings: Settings): Run {
  const resolver = behindHelm(async () => (await import('./image/resolver.ts')).createImageResolver(settings));
  const policy = behindHelm(async () => (await import('./policy/load.ts')).loadPolicies(settings));
  return {
    settings,
    policy,
    resolveImage: async (...question) => (await resolver())(...question),
    resultKey: resultKeys(settings),
    async validate() {
      await resolver();
      if (settings.policies.length > 0) await policy();
    },
  };
}

/** The run as one source sees it. */
export function runFor(source: Source, run: Run): Run {
  return { ...run, settings: { ...run.settings, ignores: ignoresForSource(run.settings.ignores, source.name) } };
}
