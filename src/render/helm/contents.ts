import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { assertInside } from '../../support/confine.ts';
import { InputError } from '../../support/errors.ts';
import { readBytes, statOf } from '../../support/files.ts';
import { howToRaise, type Limits, MIB } from '../../support/limits.ts';
import { displayPath, isInside, realPath } from '../../support/paths.ts';
import { decodeText } from '../../support/text.ts';
import { type HelmIgnore, parseHelmignore } from './helmignore.ts';
import type { ChartReader } from './metadata.ts';

/** A chart's files by relative path, with forward slashes. Each is read when it is asked for. */
export type Contents = Map<string, () => Buffer>;

/** What a source may still hold. Its folders, archives and dependencies all draw on one. */
export class Budget {
  readonly limits: Limits;
  bytes: number;
  #files: number;

  constructor(limits: Limits) {
    this.limits = limits;
    this.bytes = limits['source-mib'] * MIB;
    this.#files = limits['source-files'];
  }

  /** Counts one file or folder, and refuses the one that is too many. */
  take(bytes: number): void {
    this.bytes -= bytes;
    if (this.bytes < 0) throw this.refusal('source-mib');
    if (--this.#files < 0) throw this.refusal('source-files');
  }

  refusal(limit: 'source-mib' | 'source-files'): InputError {
    const amount = `${this.limits[limit]} ${limit === 'source-mib' ? 'MiB' : 'files'}`;
    return new InputError(
      `Unpacked and with its dependencies, the chart holds more than ${amount}. ${howToRaise(limit, this.limits)}`,
    );
  }
}

export interface Bounds {
  cwd: string;
  /** No link may lead out of this folder. */
  root: string;
  budget: Budget;
}

export interface Survey {
  contents: Contents;
  /** It holds a .git that Helm would load, and that `contents` leave out: templates could print its credentials. */
  exposesGit: boolean;
}

function helmignoreOf(folder: string, { cwd, root }: Bounds): HelmIgnore {
  const file = path.join(folder, '.helmignore');
  if (!statOf(file)?.isFile()) return () => false;
  assertInside(file, root, cwd);
  return parseHelmignore(readFileSync(file, 'utf8'));
}

/** Everything that Helm would load from a chart's folder. Follows links as it does, and refuses those that stray. */
export function surveyFolder(folder: string, bounds: Bounds): Survey {
  const { cwd, root, budget } = bounds;
  const survey: Survey = { contents: new Map(), exposesGit: false };
  const ignores = helmignoreOf(folder, bounds);
  // Later stages read this one even if .helmignore lists it.
  assertInside(path.join(folder, 'values.yaml'), root, cwd);

  const visit = (prefix: string, linkedFrom: string[]) => {
    for (const entry of readdirSync(path.join(folder, prefix), { withFileTypes: true })) {
      const name = prefix + entry.name;
      const file = path.join(folder, name);
      const stats = statOf(file);
      if (!stats || ignores(name, stats.isDirectory())) continue;
      if (entry.name === '.git') {
        survey.exposesGit = true;
        continue;
      }
      const trail = entry.isSymbolicLink() ? follow(file, linkedFrom) : linkedFrom;
      budget.take(stats.isFile() ? stats.size : 0);
      if (stats.isDirectory()) visit(`${name}/`, trail);
      else if (stats.isFile()) survey.contents.set(name, () => readBytes(file, displayPath(cwd, file)));
    }
  };

  const follow = (link: string, linkedFrom: string[]) => {
    assertInside(link, root, cwd);
    const trail = [...linkedFrom, realPath(path.dirname(link))];
    if (!trail.some((passed) => isInside(realPath(link), passed))) return trail;
    throw new InputError('This link leads back to a folder that holds it. Remove it, or list it in .helmignore.', {
      file: displayPath(cwd, link),
    });
  };

  visit('', []);
  return survey;
}

/** `label` is the chart's folder as reports spell it. */
export function readerOf(contents: Contents, label: string): ChartReader {
  return (name) => {
    const bytes = contents.get(name)?.();
    return bytes && { text: decodeText(bytes), file: path.posix.join(label, name) };
  };
}

export function writeContents(contents: Contents, folder: string): void {
  for (const [name, read] of contents) {
    const file = path.join(folder, name);
    mkdirSync(path.dirname(file), { recursive: true });
    writeFileSync(file, read());
  }
}
