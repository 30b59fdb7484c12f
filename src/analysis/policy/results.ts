import type { Level } from '../../model/api.ts';
import { LEVELS } from '../../model/levels.ts';
import type { RuleResult } from '../../model/rule.ts';
import { isMapping, type Mapping } from '../../support/data.ts';
import { InputError } from '../../support/errors.ts';
import { spellInvisible } from '../../support/yaml/invisible.ts';

/** What a rule's set holds. An element of `release_findings` names its object. */
export type ReleaseResult = RuleResult & { object?: Mapping };

const isKey = (key: unknown) => typeof key === 'string' || typeof key === 'number';
const textOrNothing = (value: unknown) => (typeof value === 'string' ? value : undefined);

/** `report.finding`, in the policy library, has checked the fields. A wrong value that it quotes must look wrong. */
export function builtInResult(raw: unknown): ReleaseResult {
  const result = raw as ReleaseResult;
  return { ...result, message: spellInvisible(result.message), details: result.details.map(spellInvisible) };
}

/** Takes only the documented fields from a user's rule, and refuses an element that it would have to guess at. */
export function customResult(raw: unknown): ReleaseResult {
  const { rule, message, path = [], details = [], ...optional } = raw as Mapping & { rule: string };
  const { advice, key, image, level, object } = optional;
  if (typeof message !== 'string' || !Array.isArray(path) || !path.every(isKey) || !Array.isArray(details)) {
    throw new InputError(`The rule ${rule} gave a malformed finding. Give {"message": TEXT, "path": [KEYS]}.`);
  }
  return {
    rule,
    message,
    path,
    details: details.map(String),
    advice: textOrNothing(advice),
    key: textOrNothing(key) ?? path.filter((step) => typeof step === 'string').join('.'),
    image: textOrNothing(image),
    level: LEVELS.includes(level as Level) ? (level as Level) : undefined,
    object: isMapping(object) ? object : undefined,
    remedies: [],
  };
}
