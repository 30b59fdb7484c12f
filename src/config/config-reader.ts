import { existsSync } from 'node:fs';
import path from 'node:path';
import type { Location } from '../model/api.ts';
import type { KeyPath } from '../support/data.ts';
import { InputError } from '../support/errors.ts';
import { displayPath, outsideReason, repositoryRoot } from '../support/paths.ts';
import { lineOfPath, parseYamlTree } from '../support/yaml/tree.ts';
import { refuseRepeatedKeys } from '../support/yaml/user-document.ts';

/** Gives the lines of the config's keys, and makes its paths absolute. */
export interface Reader {
  folder: string;
  at: (keys: KeyPath) => Location;
  resolve: (written: string, keys: KeyPath, options?: { mayBeAbsent: boolean }) => string;
}

export function readerFor(text: string, file: string, cwd: string): Reader {
  const folder = path.dirname(file);
  const root = repositoryRoot(cwd, folder);
  const tree = parseYamlTree(text);
  refuseRepeatedKeys(tree, displayPath(cwd, file));
  const at = (keys: KeyPath) => ({ file: displayPath(cwd, file), line: lineOfPath(tree, keys) });
  return {
    folder,
    at,
    resolve(written, keys, options) {
      const target = path.resolve(folder, written.replaceAll('\\', '/'));
      if (outsideReason(target, root)) {
        throw new InputError(
          `${written} leads out of the repository. Move it inside, or pass it as an option.`,
          at(keys),
        );
      }
      if (!options?.mayBeAbsent && !existsSync(target)) {
        throw new InputError(`${written} does not exist. Correct the path, which is relative to this file.`, at(keys));
      }
      return target;
    },
  };
}
