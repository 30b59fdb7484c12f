import type { core, ZodType } from 'zod';
import { type KeyPath, valueAt } from './data.ts';
import { InputError } from './errors.ts';
import { suggest } from './words.ts';
import { lineOfPath, parseYaml, parseYamlTree } from './yaml.ts';

interface Mistake {
  path: KeyPath;
  message: string;
}

/** An error on the line of `path` in a user's YAML file. */
export function mistakeAt(text: string, file: string, path: KeyPath, message: string): InputError {
  return new InputError(message, { file, line: lineOfPath(parseYamlTree(text), path) });
}

function describeIssue(issue: core.$ZodIssue, value: unknown): Mistake {
  const path = issue.path as KeyPath;
  const field = path.findLast((key) => typeof key === 'string') ?? 'The file';
  const given = valueAt(value, path);
  if (issue.code === 'unrecognized_keys') return { path: [...path, ...issue.keys.slice(0, 1)], message: issue.message };
  if (given === undefined) return { path, message: `"${field}" is missing. Add it.` };
  if (issue.code === 'invalid_value' && typeof given === 'string') {
    return { path, message: `${field} cannot be "${given}". ${suggest(given, issue.values.map(String))}` };
  }
  return { path, message: `${field}: ${issue.message}` };
}

function wordUnknownKey(issue: core.$ZodRawIssue): string | undefined {
  if (issue.code !== 'unrecognized_keys') return undefined;
  const [key = ''] = issue.keys;
  const known = Object.keys((issue.inst as core.$ZodObject)._zod.def.shape);
  return `Unknown key "${key}". ${suggest(key, known)}`;
}

/** Parses a profile, config or lock. A mistake is reported on its line, with the nearest valid key or value. */
export function parseUserDocument<Value>(text: string, file: string, schema: ZodType<Value>): Value {
  const value = parseYaml(text, { file }) ?? {};
  const result = schema.safeParse(value, { error: wordUnknownKey });
  if (result.success) return result.data;
  // A misspelt key also leaves the right one missing, and is the more useful of the two to hear about.
  const { issues } = result.error;
  const issue = issues.find(({ code }) => code === 'unrecognized_keys') ?? issues[0];
  const { path, message } = issue ? describeIssue(issue, value) : { path: [], message: result.error.message };
  throw mistakeAt(text, file, path, message);
}
