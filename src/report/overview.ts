// What text and Markdown show of a run: in full what needs an edit, and the rest in a line each.
import { uniq } from 'es-toolkit';
import type { Level, Location, Note } from '../model/api.ts';
import { objectName } from '../model/object.ts';
import { distinct, groupBy, type NonEmpty } from '../support/data.ts';
import { countOf, firstLine, listSome } from '../support/words.ts';
import { leftOutUnsaid } from './coverage.ts';
import { type Entry, fold } from './fold.ts';
import { withoutRepeats } from './repeats.ts';
import type { DetailedFinding, Outcome } from './types.ts';
import { AS_AT_THE_BASE } from './wording.ts';

const MOST_IMAGES = 3;
const MOST_UNCHECKED = 40;

type Some = NonEmpty<DetailedFinding>;

/** All of a rule's findings in a few words. */
export interface Mention {
  level: Level;
  rule: string;
  headline: string;
  /** Where the finding is that the headline quotes. */
  location?: Location;
  /** How many more there are than the headline tells of. */
  others?: number;
  remarks?: string[];
}

interface Overview {
  entries: Entry[];
  mentions: Mention[];
  /** What was not checked, and is named nowhere else. */
  unchecked: string[];
  notes: Note[];
}

const reasonOf = ({ message }: DetailedFinding) => (message.split('\n')[1] ?? '').replace(/^\S+: /, '');
const imagesOf = (findings: DetailedFinding[]) => uniq(findings.flatMap(({ images = [] }) => images));

function unverifiedImages(findings: Some): Mention {
  const [{ level, rule }] = findings;
  const subject = countOf(imagesOf(findings).length, 'image is', 'images are');
  const reasons = [...groupBy(findings, reasonOf)].map(
    ([why, own]) => `${why}: ${listSome(imagesOf(own), MOST_IMAGES)}`,
  );
  const advice = uniq(findings.flatMap((one) => one.advice ?? []));
  return reasons.length === 1
    ? { level, rule, headline: `${subject} unverified, as ${reasons.join()}`, remarks: advice }
    : { level, rule, headline: `${subject} unverified`, remarks: [...reasons, ...advice] };
}

function waiting(findings: Some): string {
  const workloads = findings.flatMap(({ source, object, alike = [] }) =>
    [object && objectName(object), ...alike].map((name) => `${source}/${name}`),
  );
  const profiles = listSome(uniq(findings.flatMap(({ profile }) => profile ?? [])), 3);
  const subject = countOf(uniq(workloads).length, 'workload waits', 'workloads wait');
  return `${subject} for a new node on ${profiles}; install with --wait --timeout 15m`;
}

function notices(findings: Some): Mention {
  const [{ level, rule, message, location }] = findings;
  if (rule === 'needs-scale-up') return { level, rule, headline: waiting(findings) };
  const others = fold(findings).length - 1;
  if (rule !== 'unchecked-workload' || findings.every((one) => one.message === message))
    return { level, rule, headline: firstLine(message), location, others };
  const names = uniq(
    findings.map(({ object, location: at, source }) => (object ? objectName(object) : (at?.file ?? source))),
  );
  return { level, rule, headline: `pods were not checked in ${listSome(names, MOST_UNCHECKED)}` };
}

/** One line stands for all that the base left unchecked too. */
function uncheckedOf(outcome: Outcome): string[] {
  const isOld = ({ gaps = [] }: Outcome['sources'][number]) =>
    gaps.some((gap) => gap.isOld && gap.state === 'unchecked');
  const old = outcome.sources.filter(isOld).map(({ name }) => name);
  const sources = outcome.sources.map((source) => ({ ...source, gaps: source.gaps?.filter((gap) => !gap.isOld) }));
  return [
    ...leftOutUnsaid({ ...outcome, sources }),
    ...(old.length > 0 ? [`Not checked in full, as at the base: ${listSome(old, 3)}`] : []),
  ];
}

export function overviewOf(outcome: Outcome, verbose: boolean): Overview {
  const { findings, failOn } = outcome;
  const notes = distinct(outcome.notes);
  if (verbose) return { entries: fold(findings), mentions: [], unchecked: leftOutUnsaid(outcome), notes };

  const isImage = ({ rule }: DetailedFinding) => rule === 'image-unverified';
  // A notice that fails the run needs an edit.
  const isBrief = (one: DetailedFinding) => isImage(one) || (one.level === 'notice' && failOn !== 'notice');
  const byRule = [...groupBy(findings.filter(isBrief), ({ rule }) => rule).values()];
  const mentions = byRule.map((own) => (isImage(own[0]) ? unverifiedImages(own) : notices(own)));
  const named = findings.filter(
    (one) => !isBrief(one) || one.rule === 'unchecked-workload' || byRule.some(([first]) => first === one),
  );
  return {
    entries: withoutRepeats(fold(findings.filter((one) => !isBrief(one)))),
    mentions,
    unchecked: uncheckedOf({ ...outcome, findings: named }),
    notes: notes.filter(({ message }) => !message.startsWith(AS_AT_THE_BASE)),
  };
}

/** Whether the run was compared with a base, and has nothing to ask of the change's author. */
export const isCleanChange = ({ changes, summary }: Outcome) =>
  changes !== undefined && summary.errors + summary.warnings + summary.exitCode === 0;
