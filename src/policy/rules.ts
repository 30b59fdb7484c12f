import { readFileSync } from 'node:fs';
import { assetPath } from '../support/assets.ts';
import type { Rule } from './types.ts';

/** The METADATA of our own rules, which the build gathers. */
export function builtInRules(): Rule[] {
  return JSON.parse(readFileSync(assetPath('dist/rules.json'), 'utf8')) as Rule[];
}
