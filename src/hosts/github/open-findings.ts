// The comment remembers what it reported, so that a later run can tell a mended finding from one that it did not look for.
import { existsSync } from 'node:fs';
import path from 'node:path';
import { uniq } from 'es-toolkit';
import type { Note } from '../../model/api.ts';
import type { Outcome } from '../../report/types.ts';
import { groupBy } from '../../support/data.ts';

/** A source that had an error, a warning or a failure. */
interface TroubledSource {
  name: string;
  /** Its name is a path, so a later run can see that it was removed. */
  isPath: boolean;
  /** The starts of its findings' fingerprints. */
  prints: string[];
}

/** Nothing where there was too much to remember, or the comment is from a release that did not. */
export type OpenFindings = TroubledSource[] | undefined;

export const MOST_RECORD_BYTES = 8192;
const PRINT_LENGTH = 6;

const printOf = ({ fingerprint }: { fingerprint: string }) => fingerprint.slice(0, PRINT_LENGTH);

/** An invisible line. */
export function recordOf(open: OpenFindings): string {
  const words = open?.map(({ name, isPath, prints }) =>
    [Buffer.from(name).toString('base64'), Number(isPath), ...prints].join(','),
  );
  const text = words?.join(' ');
  return `<!-- open ${text !== undefined && text.length <= MOST_RECORD_BYTES ? text : '?'} -->`;
}

/** The record stands on the comment's second line. With no comment, nothing is open. */
export function openIn(comment: string): OpenFindings {
  if (comment === '') return [];
  const words = /^.*\r?\n<!-- open ([\w+/=, ]*) -->/.exec(comment)?.[1]?.split(' ');
  return words?.filter(Boolean).map((word) => {
    const [name = '', isPath, ...prints] = word.split(',');
    return { name: Buffer.from(name, 'base64').toString(), isPath: isPath === '1', prints };
  });
}

interface Headway {
  /** For the next run. */
  open: OpenFindings;
  /** All that was open lies in a source that was checked, and is gone. */
  resolved: boolean;
  /** On the sources that were open, and that this run did not look at. */
  notes: Note[];
  /** One of them is still there. */
  lostSight: boolean;
}

export function progressSince(earlier: OpenFindings, outcome: Outcome): Headway {
  const { sources, findings, failures, preexisting, ignored, notes, cwd } = outcome;
  const exists = (name: string) => existsSync(path.resolve(cwd, name));
  const checked = new Set(sources.filter((source) => source.checked).map(({ name }) => name));
  const unseen = (earlier ?? []).filter(({ name }) => !checked.has(name));
  const isRemoved = ({ name, isPath }: TroubledSource) => isPath && !exists(name);

  const failed = new Set(failures.map(({ source }) => source));
  const standing = new Set([...findings, ...preexisting, ...ignored].map(printOf));
  const lingering = (earlier ?? [])
    .map((source) => ({ ...source, prints: source.prints.filter((print) => standing.has(print)) }))
    .filter(({ prints }) => prints.length > 0);
  const reported = [
    ...findings.filter(({ level }) => level !== 'notice').map((one) => ({ name: one.source, prints: [printOf(one)] })),
    ...sources.filter(({ name }) => failed.has(name)).map(({ name }) => ({ name, prints: [] })),
  ].map((source) => ({ ...source, isPath: exists(source.name) }));
  const open = [...groupBy([...unseen, ...lingering, ...reported], ({ name }) => name).values()].map((same) => ({
    ...same[0],
    prints: uniq(same.flatMap(({ prints }) => prints)),
  }));

  const sawAll = checked.size === sources.length && notes.length + standing.size === 0;
  return {
    open: earlier || sawAll ? open : undefined,
    resolved: open.length === 0 && (earlier !== undefined || sawAll),
    notes: unseen
      .filter(({ name }) => !failed.has(name))
      .map((source) => ({
        source: source.name,
        message: isRemoved(source)
          ? 'It had findings or failed, and has since been removed or renamed.'
          : 'It had findings or failed, and this run did not check it, so they may still stand.',
      })),
    lostSight: !unseen.every(isRemoved),
  };
}
