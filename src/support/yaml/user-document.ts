import { isScalar, visit, type Document } from 'yaml';
import type { core } from 'zod';
import { safeParse } from 'zod/mini';
import { isMapping, type KeyPath, valueAt } from '../data.ts';
import { InputError } from '../errors.ts';
import { startsWithKeys } from '../keys.ts';
import { suggest } from '../words.ts';
import { asSeen, hasInvisible, invisibleIn, spellInvisible, spoiltTextsIn } from './invisible.ts';
import { documentOf, type YamlPlace } from './place.ts';

export interface Mistake {
  path: KeyPath;
  message: string;
}

const TYPE_NAMES: Record<string, string> = {
  array: 'a list',
  object: 'a mapping',
  record: 'a mapping',
  string: 'text',
  number: 'a number',
  int: 'a whole number',
  boolean: 'true or false',
};

/** The top of a profile, config or lock. A lone carriage return ends a line too, which the tree's parser does not know. */
export const userDocument = (text: string, name: string) => documentOf({ text: text.replace(/\r(?!\n)/g, '\n'), name });

/** Replaces each union's issue with those of its branches, and each key's with the reason. */
function flatten(issues: core.$ZodIssue[], prefix: PropertyKey[] = []): core.$ZodIssue[] {
  return issues.flatMap((issue) => {
    const path = [...prefix, ...issue.path];
    if (issue.code === 'invalid_key') return flatten(issue.issues, path);
    if (issue.code === 'invalid_union' && issue.errors.length > 0) return flatten(issue.errors.flat(), path);
    return [{ ...issue, path }];
  });
}

/** Whether the value is of another type than this branch of its schema takes. */
function isWrongBranch(issue: core.$ZodIssue, value: unknown): boolean {
  const given = valueAt(value, issue.path as KeyPath);
  return issue.code === 'invalid_type' || (issue.code === 'invalid_value' && typeof given === 'object');
}

/** A misspelt key also leaves the right one missing, and says more. So does the branch of a union that got furthest. */
function mostTelling(issues: core.$ZodIssue[], value: unknown): core.$ZodIssue | undefined {
  const unknownKey = issues.find(({ code }) => code === 'unrecognized_keys');
  const [first] = issues;
  if (unknownKey || !first) return unknownKey;
  const below = issues.filter(({ path }) => startsWithKeys(path as KeyPath, first.path as KeyPath));
  const deeper = below.filter(({ path }) => path.length > first.path.length);
  return mostTelling(deeper, value) ?? below.find((issue) => !isWrongBranch(issue, value)) ?? first;
}

function describeValue(given: unknown): string {
  if (Array.isArray(given)) return 'a list';
  if (isMapping(given)) return 'a mapping';
  return given === null ? 'empty' : JSON.stringify(given).slice(0, 60);
}

function describeIssue(issue: core.$ZodIssue, value: unknown): Mistake {
  const path = issue.path as KeyPath;
  const field = path.findLast((key) => typeof key === 'string') ?? 'The file';
  const given = valueAt(value, path);
  if (issue.code === 'unrecognized_keys') return { path: [...path, ...issue.keys.slice(0, 1)], message: issue.message };
  if (given === undefined) return { path, message: `"${field}" is missing. Add it.` };
  if (issue.code === 'invalid_value') {
    const remedy = suggest(typeof given === 'string' ? given : '', issue.values.map(String));
    return { path, message: `${field} cannot be ${describeValue(given)}. ${remedy}` };
  }
  if (issue.code === 'invalid_type' && issue.message.startsWith('Invalid input')) {
    const subject = typeof path.at(-1) === 'number' ? `This item of ${field}` : field;
    const expected = TYPE_NAMES[issue.expected] ?? issue.expected;
    return { path, message: `${subject} is ${describeValue(given)}. It must be ${expected}.` };
  }
  return { path, message: `${field}: ${issue.message}` };
}

function wordUnknownKey(issue: core.$ZodRawIssue): string | undefined {
  if (issue.code !== 'unrecognized_keys') return undefined;
  const [key = ''] = issue.keys;
  const known = Object.keys((issue.inst as core.$ZodObject)._zod.def.shape);
  return `Unknown key "${key}". ${suggest(key, known)}`;
}

/** Fields that are only shown to people. */
const PROSE = new Set<unknown>(['description', 'reason', 'advice', 'policy']);

/** A label or a pattern with such a character would be valid, and match nothing. */
function refuseInvisible(top: YamlPlace): void {
  const paths = hasInvisible(top.document.text) ? spoiltTextsIn(top.value) : [];
  const path = paths.find((keys) => !PROSE.has(keys.at(-1)));
  if (!path) return;
  const spoilt = [path.at(-1), top.at(...path).value].map(String).find(hasInvisible) ?? '';
  const remedy = 'Replace it with a plain space, or remove it.';
  const message = `"${asSeen(spoilt).slice(0, 60)}" holds an unseen character: ${invisibleIn(spoilt)}. ${remedy}`;
  throw top.at(...path).fault(message);
}

/**
 * Parses a profile, config or lock. A mistake is reported on its line, with the nearest valid key or value.
 * `adjust` may change the syntax tree before it becomes a value.
 */
export function parseUserDocument<Value>(
  top: YamlPlace,
  schema: core.$ZodType<Value>,
  adjust?: (tree: Document) => void,
): Value {
  // This refuses faulty and runaway aliases, which the tree alone does not.
  let value = top.value ?? {};
  refuseInvisible(top);
  if (adjust) {
    const tree = top.document.syntax().tree.clone();
    adjust(tree);
    value = (tree.toJS({ maxAliasCount: -1 }) as unknown) ?? {};
  }
  const result = safeParse(schema, value, { error: wordUnknownKey, jitless: true });
  if (result.success) return result.data;
  const issue = mostTelling(flatten(result.error.issues), value);
  const { path, message } = issue ? describeIssue(issue, value) : { path: [], message: result.error.message };
  throw top.at(...path).fault(spellInvisible(message));
}

/** A merge can leave a key twice in a user's file, and the later would win silently. */
export function refuseRepeatedKeys(top: YamlPlace): void {
  const { tree, lineAt } = top.document.syntax();
  visit(tree, {
    Map(_, { items }) {
      const lines = new Map<string, number>();
      for (const { key } of items) {
        if (!isScalar(key) || typeof key.value !== 'string' || !key.range) continue;
        const [earlier, line] = [lines.get(key.value), lineAt(key.range[0])];
        if (earlier !== undefined) {
          const message = `"${key.value}" is already set on line ${earlier}. Keep one of the two.`;
          throw new InputError(message, { ...top.location(), line });
        }
        lines.set(key.value, line);
      }
    },
  });
}
