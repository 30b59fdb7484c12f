import { setImmediate } from 'node:timers/promises';
import { ignoresForSource } from '../../analysis/policy/ignore.ts';
import type { Context } from '../../model/analysis.ts';
import type { Settings } from '../../model/settings.ts';
import type { Source } from '../../model/source.ts';
import { once } from '../../support/data.ts';
import { resultKeys } from '../cache/key.ts';

/** Loads on first use, and a turn of the event loop late, so that a Helm that is about to start is not held up. */
function behindHelm<Value>(load: () => Promise<Value>): () => Promise<Value> {
  return once(() => setImmediate().then(load));
}

export function createContext(settings: Settings): Context {
  const resolver = behindHelm(async () => (await import('../../images/resolver.ts')).createImageResolver(settings));
  const policy = behindHelm(async () => (await import('../../analysis/policy/load.ts')).loadPolicies(settings));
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
export function contextFor(source: Source, context: Context): Context {
  return {
    ...context,
    settings: { ...context.settings, ignores: ignoresForSource(context.settings.ignores, source.name) },
  };
}
