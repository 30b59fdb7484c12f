import { readdirSync, statSync } from 'node:fs';
import path from 'node:path';
import { assetPath } from '../../support/paths.ts';
import { suggest } from '../../support/words.ts';

export function presetNames(): string[] {
  return readdirSync(assetPath('profiles'))
    .filter((file) => file.endsWith('.yaml'))
    .map((file) => path.parse(file).name)
    .sort();
}

export function presetFile(name: string): string {
  return assetPath(`profiles/${name}.yaml`);
}

/** A preset wins over a file of its name, so that a pull request cannot replace it. */
export function isPreset(reference: string): boolean {
  return presetNames().includes(reference);
}

/** What is wrong with a reference that is no preset, if it is no file in `folder` either. */
export function unknownProfile(reference: string, folder: string): string | undefined {
  const looksLikeFile = /[/\\]|\.(ya?ml|json)$/i.test(reference);
  const entry = looksLikeFile ? undefined : statSync(path.resolve(folder, reference), { throwIfNoEntry: false });
  if (looksLikeFile || (entry && !entry.isDirectory())) return undefined;
  return `There is no preset or file named "${reference}". ${suggest(reference, presetNames())}`;
}
