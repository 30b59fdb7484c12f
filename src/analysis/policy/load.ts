import { readFileSync } from 'node:fs';
import type { Settings } from '../../model/settings.ts';
import { assetPath } from '../../support/assets.ts';
import { type Engine, loadEngine } from './engine.ts';

export interface Policy {
  builtIn: Engine;
  custom: Engine[];
}

export async function loadPolicies(settings: Settings): Promise<Policy> {
  const custom = settings.policies.map(async (policy) =>
    (await import('./custom-engine.ts')).loadCustomEngine(policy, settings),
  );
  return { builtIn: loadEngine(readFileSync(assetPath('dist/policy.wasm'))), custom: await Promise.all(custom) };
}
