import { existsSync } from 'node:fs';
import path from 'node:path';
import type { Location } from '../model/api.ts';
import type { KeyPath } from '../support/data.ts';
import { InputError } from '../support/errors.ts';
import { outsideReason, repositoryRoot } from '../support/paths.ts';
import type { YamlPlace } from '../support/yaml/place.ts';

/** Gives the lines of the config's keys, and makes its paths absolute. */
export interface ConfigReader {
  folder: string;
  at: (keys: KeyPath) => Location;
  resolve: (written: string, keys: KeyPath, options?: { mayBeAbsent: boolean }) => string;
}

/** Where a file that the settings name is really read. The base's side takes its own copy, if it has one. */
export type Locate = (file: string) => string;

export function readerFor(top: YamlPlace, file: string, cwd: string, locate: Locate): ConfigReader {
  const folder = path.dirname(file);
  const root = repositoryRoot(cwd, folder);
  const at = (keys: KeyPath) => top.at(...keys).location();
  return {
    folder,
    at,
    resolve(written, keys, options) {
      const target = path.resolve(folder, written.replaceAll('\\', '/'));
      const reason = outsideReason(target, root);
      if (reason) {
        const remedy = "Keep it among the repository's own files, or pass it as an option.";
        throw new InputError(`${written} ${reason}. ${remedy}`, at(keys));
      }
      if (!options?.mayBeAbsent && !existsSync(locate(target))) {
        throw new InputError(`${written} does not exist. Correct the path, which is relative to this file.`, at(keys));
      }
      return locate(target);
    },
  };
}
