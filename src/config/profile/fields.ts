// The kinds of value that a profile's fields share. Each comes out in its one canonical spelling.
import * as z from 'zod';
import { LEVELS } from '../../model/levels.ts';
import { asInputError, InputError } from '../../support/errors.ts';
import { suggest } from '../../support/words.ts';
import {
  EFFECTS,
  formatTaint,
  parseEffect,
  parseKey,
  parseKubernetesVersion,
  parseTaint,
  parseValue,
} from './spelling.ts';

/** YAML makes numbers and booleans of unquoted text. */
export const text = z.union([z.string(), z.number(), z.boolean()]).transform(String);

/** Makes a transform of a parser, whose InputError becomes the field's. */
function reporting<Value>(parse: (given: string) => Value) {
  return (given: string, context: z.RefinementCtx) => {
    try {
      return parse(given);
    } catch (error) {
      context.addIssue({ code: 'custom', message: asInputError(error).message });
      return z.NEVER;
    }
  };
}

export function parsed<Value>(parse: (given: string) => Value) {
  return text.transform(reporting(parse));
}

export function matching(pattern: RegExp, expected: string) {
  return parsed((given) => {
    if (pattern.test(given)) return given;
    throw new InputError(`"${given}" is not ${expected}.`);
  });
}

export const name = matching(/^\S(.*\S)?$/, 'a name. Write one line of text');
export const names = z.array(name);
export const labelKey = parsed(parseKey);
export const labelValue = parsed(parseValue);
export const labels = z.record(z.string().transform(reporting(parseKey)), labelValue);
export const version = parsed((given) => parseKubernetesVersion(given).version);
export const count = matching(/^\d{1,9}$/, 'a number of nodes. Write a whole number, such as 3').transform(Number);
export const level = z.enum([...LEVELS, 'off']);

const TRUTHS: Record<string, boolean> = { true: true, yes: true, on: true, false: false, no: false, off: false };
export const flag = z.preprocess(
  (given) => (typeof given === 'string' ? (TRUTHS[given.toLowerCase()] ?? given) : given),
  z.boolean(),
);

export const taint = z.union([
  z.string().transform(reporting((given) => formatTaint(parseTaint(given)))),
  z
    .strictObject({
      key: labelKey,
      value: labelValue.default(''),
      effect: parsed(parseEffect).meta({ examples: [...EFFECTS] }),
    })
    .transform(formatTaint),
]);

const STANDARD_RESOURCES = ['cpu', 'memory', 'pods', 'ephemeral-storage'];

export function parseResourceName(given: string): string {
  if (STANDARD_RESOURCES.includes(given) || /\/|^hugepages-|^attachable-volumes-/.test(given)) return parseKey(given);
  const remedy = suggest(given, STANDARD_RESOURCES);
  throw new InputError(`"${given}" is not a resource. ${remedy} Any other has a domain, as nvidia.com/gpu has.`);
}

const quantity = matching(
  /^(\d+\.?\d*|\.\d+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?\d+)?$/,
  'a quantity. Write it as 4, 3860m or 12Gi',
);

/** Amounts under the names that `parseName` takes. */
export function amounts(parseName: (given: string) => string) {
  return z.record(z.string().transform(reporting(parseName)), quantity);
}

export const resources = amounts(parseResourceName);
