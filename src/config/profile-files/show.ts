import { InputError } from '../../support/errors.ts';
import { isPreset, presetNames, unknownProfile } from '../profile/catalog.ts';
import { printProfile } from '../profile/print.ts';
import { readPreset, readProfileFile } from './read.ts';
import { profileSchema } from '../profile/schema.ts';

/** One line for each preset. */
export function listPresets(): string {
  const names = presetNames();
  const width = Math.max(...names.map(({ length }) => length));
  return names.map((name) => `${name.padEnd(width)}  ${readPreset(name).description}\n`).join('');
}

/** A preset or a file with all that it extends, as a profile that stands alone. */
export function showProfile(reference: string, cwd: string): string {
  const problem = isPreset(reference) ? undefined : unknownProfile(reference, cwd);
  if (problem) throw new InputError(problem);
  const written = isPreset(reference) ? readPreset(reference) : readProfileFile(reference, cwd).written;
  // Parsing again puts the fields in the schema's order.
  return printProfile(profileSchema.parse(written));
}
