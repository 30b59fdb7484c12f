import { readFileSync } from 'node:fs';
import type { Location } from '../../model/api.ts';
import type { Rule } from '../../model/rule.ts';
import { builtPath } from '../../support/paths.ts';
import { InputError } from '../../support/errors.ts';
import { suggest } from '../../support/words.ts';

/** The METADATA of our own rules, which the build gathers. */
export function builtInRules(): Rule[] {
  return JSON.parse(readFileSync(builtPath('rules.json'), 'utf8')) as Rule[];
}

/** `location` is where the user wrote the id. */
export function ruleNamed(id: string, rules: Rule[], location?: Location): Rule {
  const rule = rules.find((each) => each.id === id);
  if (rule) return rule;
  const ids = rules.map((each) => each.id);
  throw new InputError(`There is no rule "${id}". ${suggest(id, ids)}`, location);
}
