// People write some of these inputs by hand. A field that is there is never taken for absent, or its default would hold.
import { isMapping, type KeyPath, valueAt } from '../../support/data.ts';
import { InputError } from '../../support/errors.ts';
import { dotted, isScalar } from '../../support/keys.ts';
import { squeezed } from '../../support/words.ts';

export { labelsAt, mappingAt } from '../../model/fields.ts';

function fieldAt(root: unknown, path: KeyPath): unknown {
  const [parent, key] = [valueAt(root, path.slice(0, -1)), String(path.at(-1))];
  const others = isMapping(parent) && !(key in parent) ? Object.keys(parent) : [];
  const misspelt = others.find((other) => squeezed(other) === squeezed(key));
  if (misspelt) throw new InputError(`Unknown key "${misspelt}". Did you mean "${key}"?`);
  return valueAt(root, path) ?? undefined;
}

/** YAML makes numbers and booleans of unquoted text. */
export function writtenText(root: unknown, path: KeyPath): string | undefined {
  const value = fieldAt(root, path);
  return isScalar(value) && value !== '' ? String(value) : undefined;
}

export function writtenCount(root: unknown, path: KeyPath): number | undefined {
  const text = writtenText(root, path);
  if (text === undefined) return undefined;
  if (/^\d+$/.test(text)) return Number(text);
  throw new InputError(`${dotted(path)} is no number of nodes. Write a whole number, such as 3.`);
}

export function writtenList(root: unknown, path: KeyPath): unknown[] {
  const value = fieldAt(root, path) ?? [];
  if (Array.isArray(value)) return value;
  throw new InputError(`${dotted(path)} must be a list. Start each item with "- ".`);
}

export function writtenTexts(root: unknown, path: KeyPath): string[] {
  return writtenList(root, path).flatMap((item) => writtenText(item, []) ?? []);
}
