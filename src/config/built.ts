import { existsSync } from 'node:fs';
import path from 'node:path';
import { type BuiltInput, parseReference } from '../model/image.ts';
import { InputError } from '../support/errors.ts';

/** Reads `[NAME=]PATH`. No image has an equals sign in its name, but a file may. */
export function parseBuilt(text: string, cwd: string): BuiltInput {
  const [, before, after = text] = existsSync(path.resolve(cwd, text)) ? [] : (/^([^=]*)=(.*)$/s.exec(text) ?? []);
  const [name, file] = [before?.trim(), after.trim()];
  if (name === '' || file === '') {
    throw new InputError(`--built "${text}" lacks a ${file ? 'name' : 'path'}. Write PATH or NAME=PATH.`);
  }
  if (name !== undefined && !name.includes('*') && !parseReference(name)) {
    const remedy = 'Write an image as in a pod, or a pattern such as ghcr.io/acme/*.';
    throw new InputError(`In --built ${text}, "${name}" is not the name of an image. ${remedy}`);
  }
  return { name, path: path.resolve(cwd, file) };
}
