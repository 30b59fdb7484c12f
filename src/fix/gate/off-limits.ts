// The files and lines that are never rewritten, whatever a render would say of the result.
import path from 'node:path';
import type { Settings } from '../../model/settings.ts';
import { holdsUnknown } from '../../model/unknown.ts';
import { memoizeWeakly } from '../../support/data.ts';
import { realPath } from '../../support/paths.ts';
import { applySplices, lineAround, type Splice } from '../../support/yaml/edit/splices.ts';
import type { YamlFile } from '../../support/yaml/place.ts';
import { fileOf, outermost, splicesByFile } from '../proposals/edits.ts';
import type { FileChange } from '../proposals/types.ts';

const SIGNATURE = /\bmac["']?\s*:\s*["']?ENC\[/;
const FILLED_IN = /\$\{[^}]*\}|\{\{/;

/** A manifest may hold thousands of objects, each with a fix of its own. */
const matching = (pattern: RegExp) => memoizeWeakly((file: YamlFile) => pattern.test(file.text));

const hasSignature = matching(SIGNATURE);
const hasVariables = matching(FILLED_IN);

export const isSigned = (file: YamlFile) => hasSignature(outermost(file));

/** Whether something else fills in a part of this text, so that a copy of the result would no longer follow it. */
export const isFilledIn = (text: string) => FILLED_IN.test(text);

/** What a file is, if it tells the run about clusters or images. */
export function roleOf(file: string, { cwd, profiles, images }: Settings): string | undefined {
  const isSame = (other: string) => realPath(path.resolve(cwd, other)) === realPath(file);
  if (profiles.flatMap(({ files = [] }) => files).some(isSame)) return 'a profile';
  return isSame(images.lockFile) ? 'the image lock' : undefined;
}

function rewritesVariable(text: string, splice: Splice): boolean {
  const [from, to] = [lineAround(text, splice.start).start, lineAround(text, splice.end).end];
  const kept = new Set(applySplices(text, [splice], from, to).split(/\r?\n/));
  return text
    .slice(from, to)
    .split(/\r?\n/)
    .some((line) => isFilledIn(line) && !kept.has(line));
}

/** Why these changes must not be written; nothing if they may be. */
export function offLimits(changes: FileChange[], settings: Settings, nameOf: (file: string) => string) {
  for (const own of changes) {
    const file = outermost(fileOf(own));
    const name = nameOf(file.path ?? '');
    if (isSigned(file)) return `SOPS has signed ${name}, and could not decrypt it once it was changed`;
    const role = roleOf(file.path ?? '', settings);
    if (role) return `${name} is ${role}, which holds no values`;
    if ('splice' in own) continue;
    if (holdsUnknown(JSON.stringify(own.change))) return 'it would copy a value that only the cluster knows';
    const splices = hasVariables(file) ? splicesByFile([own]).flatMap((inFile) => inFile.splices) : [];
    if (splices.some((splice) => rewritesVariable(file.text, splice)))
      return `the line in ${name} has a variable, which may stand for something else in another install`;
  }
  return undefined;
}
