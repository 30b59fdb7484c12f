import { readFileSync } from 'node:fs';
import type { Settings } from '../settings/types.ts';
import { assetPath } from '../support/assets.ts';
import { type Engine, loadEngine } from './engine.ts';
import type { Rule } from './types.ts';

export interface Policy {
  builtIn: Engine;
  rules: Rule[];
}

export function builtInRules(): Rule[] {
  return JSON.parse(readFileSync(assetPath('dist/rules.json'), 'utf8')) as Rule[];
}

export async function loadPolicies(settings: Settings): Promise<Policy> {
  void settings;
  return { builtIn: await loadEngine(readFileSync(assetPath('dist/policy.wasm'))), rules: builtInRules() };
}
