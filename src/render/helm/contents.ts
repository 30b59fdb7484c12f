import { readlinkSync } from 'node:fs';
import path from 'node:path';
import { escapeRegExp } from 'es-toolkit';
import type { Contents } from '../../model/chart.ts';
import { memoizeWeakly } from '../../support/data.ts';
import { InputError, orNothing } from '../../support/errors.ts';
import type { Files } from '../../support/files.ts';
import { howToRaise, type Limits, MIB } from '../../support/limits.ts';
import { isInside, realPath } from '../../support/paths.ts';
import { decodeText } from '../../support/text.ts';
import type { ChartReader } from './metadata.ts';

/** Whether Helm passes over a path, relative to the chart and with forward slashes. */
type HelmIgnore = (name: string, isFolder: boolean) => boolean;

/** Matching slows down steeply with each wildcard. */
const MOST_WILDCARDS = 2;

function isPlainPattern(line: string): boolean {
  return /^[^#!]/.test(line) && !/[[\\]|\*\*|^\s|\s$/.test(line) && line.split('*').length <= MOST_WILDCARDS + 1;
}

function compile(line: string): HelmIgnore {
  const foldersOnly = line.endsWith('/');
  const glob = foldersOnly ? line.slice(0, -1) : line;
  const source = escapeRegExp(glob.replace(/^\//, '')).replaceAll('\\?', '[^/]').replaceAll('\\*', '[^/]*');
  const pattern = new RegExp(`${glob.includes('/') ? '^' : '(?:^|/)'}${source}$`, 'u');
  return (name, isFolder) => (isFolder || !foldersOnly) && pattern.test(name);
}

const linesOf = (text: string) => text.split('\n').map((line) => line.replace(/^[ \t]+|[ \t\r]$/g, ''));

/**
 * Reads a .helmignore. What it ignores goes unguarded, so it must never ignore more than Helm does. Leaving out the
 * rarer patterns is safe, since in Helm no pattern, not even a negated one, takes another back.
 */
const parseHelmignore = memoizeWeakly((bytes: Buffer): HelmIgnore => {
  const rules = linesOf(bytes.toString()).filter(isPlainPattern).map(compile);
  return (name, isFolder) => rules.some((rule) => rule(name, isFolder));
});

/** What is left for Helm to apply, once the files that `parseHelmignore` matches are gone. */
export function unreadPatterns(text: string): string {
  return linesOf(text)
    .filter((line) => !isPlainPattern(line))
    .join('\n');
}

/** What a source may still hold. Its folders, archives and dependencies all draw on one budget. */
export class SizeBudget {
  bytes: number;
  #files: number;

  constructor(readonly limits: Limits) {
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

interface Survey {
  contents: Contents;
  /** It holds a .git that Helm would load, and that `contents` leave out: templates could print its credentials. */
  exposesGit: boolean;
}

function helmignoreOf(folder: string, files: Files): HelmIgnore {
  const file = path.join(folder, '.helmignore');
  return files.isFile(file) ? parseHelmignore(files.read(file)) : () => false;
}

/** Everything that Helm would load from a chart's folder. Follows links as it does, and refuses those that stray. */
export function surveyFolder(folder: string, files: Files, budget: SizeBudget): Survey {
  const survey: Survey = { contents: new Map(), exposesGit: false };
  const ignores = helmignoreOf(folder, files);
  // A fix may write this one even if .helmignore lists it.
  files.assertInside(path.join(folder, 'values.yaml'));

  const visit = (prefix: string, linkedFrom: string[]) => {
    for (const entry of files.list(path.resolve(folder, prefix))) {
      const name = prefix + entry.name;
      const file = path.join(folder, name);
      const stats = files.entry(file);
      const isFolder = stats?.isFolder ?? false;
      // Looking for the target of a broken link makes it one of the chart's inputs, should it have just been deleted.
      if (!stats && entry.isSymbolicLink()) files.isFile(path.resolve(file, '..', readlinkSync(file)));
      if ((!stats && !files.isFile(file)) || ignores(name, isFolder)) continue;
      if (entry.name === '.git') {
        survey.exposesGit = true;
        continue;
      }
      const trail = entry.isSymbolicLink() ? follow(file, linkedFrom) : linkedFrom;
      budget.take(stats?.isFile ? stats.size : 0);
      if (isFolder) visit(`${name}/`, trail);
      else if (!stats || stats.isFile) survey.contents.set(name, () => files.read(file));
    }
  };

  const follow = (link: string, linkedFrom: string[]) => {
    files.assertInside(link);
    const trail = [...linkedFrom, realPath(path.dirname(link))];
    if (!trail.some((passed) => isInside(realPath(link), passed))) return trail;
    throw new InputError('This link leads back to a folder that holds it. Remove it, or list it in .helmignore.', {
      file: files.name(link),
    });
  };

  visit('', []);
  return survey;
}

/** `label` is the chart's folder as reports spell it. */
export function readerOf(contents: Contents, label: string): ChartReader {
  return (name) => {
    const bytes = contents.get(name)?.();
    return bytes && { text: decodeText(bytes), name: path.posix.join(label, name) };
  };
}

/** The files of a chart's folder, before it has been opened. None if they cannot be listed: opening it reports why. */
export function peekAtContents(folder: string, files: Files): Contents {
  return orNothing(() => surveyFolder(folder, files, new SizeBudget(files.limits)).contents) ?? (new Map() as Contents);
}
