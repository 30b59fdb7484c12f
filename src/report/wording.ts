import { uniq } from 'es-toolkit';
import type { Failure, Fix, Note, UpgradeStatus } from '../model/api.ts';
import type { Rule } from '../model/rule.ts';
import { formatLocation } from '../support/errors.ts';
import { countOf, listSome } from '../support/words.ts';
import { checkedNoWorkload, coverageLine } from './coverage.ts';
import type { Outcome } from './types.ts';

/** Starts the note that a failure becomes when the base has it too. */
export const AS_AT_THE_BASE = 'Not checked, as at the base';

/** At most `length` UTF-16 units, with no character cut in half. */
export function shorten(text: string, length: number): string {
  return text.length <= length ? text : `${text.slice(0, length - 1).replace(/[\ud800-\udbff]$/, '')}…`;
}

/** The first lines, and one that counts the rest. */
export function firstOf(lines: string[], most: number, more = (count: number) => `and ${count} more`): string[] {
  return lines.length > most ? [...lines.slice(0, most), more(lines.length - most)] : lines;
}

/** A failure or note after its place, or else its source. */
export function placedMessage({ message, source, location }: Failure | Note): string {
  const place = location ? formatLocation(location) : source;
  return place && !message.startsWith(place) ? `${place}: ${message}` : message;
}

const ifAny = (count: number, phrase: string) => (count > 0 ? [phrase] : []);

/** "2 errors, 1 warning" */
function findingCounts({ summary: { errors, warnings, notices }, changes }: Outcome): string {
  const counts = [
    ...ifAny(errors, countOf(errors, 'error')),
    ...ifAny(warnings, countOf(warnings, 'warning')),
    ...ifAny(notices, countOf(notices, 'notice')),
  ];
  return counts.join(', ') || (changes ? 'no new findings' : 'no findings');
}

/** Whether --changed left the run nothing to check. */
export function hasNoChange({ summary, sources, failures }: Outcome): boolean {
  return !!summary.unchanged && sources.length + failures.length === 0;
}

/** The answer in a few words. */
export function answerOf(outcome: Outcome): string {
  if (hasNoChange(outcome))
    return `${outcome.changes?.length ? 'sources were only removed' : 'no source changed'}, so nothing was checked`;
  if (outcome.summary.exitCode !== 2 && checkedNoWorkload(outcome))
    return `no workload was checked; ${findingCounts(outcome)}`;
  return `${outcome.summary.exitCode === 2 ? 'not everything was checked; ' : ''}${findingCounts(outcome)}`;
}

function upgradesCompared(upgrades: UpgradeStatus[]): string {
  const compared = upgrades.filter((own) => own.compared);
  const all = uniq(compared.map(({ from }) => from));
  // A chart whose version stayed is upgraded from "1.0.0 (main)". Among others, the ref says enough.
  const versions = all.length > 1 ? uniq(all.map((from) => from.replace(/^\S+ \((.+)\)$/, '$1'))) : all;
  if (compared.length === 0) return '';
  return `, and ${compared.length === 1 ? 'the upgrade' : `${compared.length} upgrades`} from ${listSome(versions, 3)}`;
}

/** What was checked, what was found, and what is not shown. */
export function summaryLine(outcome: Outcome): string {
  const { summary, sources, profiles, ignored, failures } = outcome;
  const unchanged = countOf(summary.unchanged ?? 0, 'unchanged source');
  if (hasNoChange(outcome)) {
    const which = outcome.changes?.length ? 'remaining source' : 'source';
    return `Nothing was checked: no ${which} reads a changed file (${unchanged} left out).`;
  }
  const checked = sources.filter((source) => source.checked).length;
  const unchecked = sources.length - checked;
  const scope = [
    `${countOf(summary.workloads, 'workload')} and ${countOf(summary.images, 'image')}`,
    `(${summary.unverifiedImages} unverified) from ${countOf(checked, 'source')}`,
    `on ${countOf(profiles.length, 'profile')}`,
  ];
  const upgrades = sources.flatMap(({ upgrade }) => upgrade ?? []);
  const uncompared = upgrades.filter(({ compared }) => !compared).length;
  const results = [
    findingCounts(outcome),
    ...ifAny(ignored.length, `${ignored.length} ignored`),
    ...ifAny(summary.preexisting, `${summary.preexisting} already in the base`),
    ...ifAny(summary.unchanged ?? 0, `${unchanged} left out`),
    ...ifAny(unchecked, `${countOf(unchecked, 'source')} not checked`),
    ...ifAny(uncompared, `${countOf(uncompared, 'upgrade')} not compared`),
    ...ifAny(unchecked === 0 ? failures.length : 0, countOf(failures.length, 'failure')),
  ];
  const coverage = coverageLine(outcome);
  return `Checked ${scope.join(' ')}${upgradesCompared(upgrades)}: ${results.join('; ')}.${coverage ? ` ${coverage}.` : ''}`;
}

/** A rule's page, as Markdown that also reads well in a terminal. */
export function rulePage({ id, title, level, description, advice }: Rule): string {
  const summary = `${title.replace(/\.$/, '')}. Level: ${level}.`;
  const paragraphs = [`### ${id}`, summary, description, advice && `What to do: ${advice}`];
  return `${paragraphs.filter(Boolean).join('\n\n')}\n`;
}

/** What stands before a fix's description. */
export function fixLabel({ safe }: Fix): string {
  return safe ? 'Verified fix' : 'Unsafe fix (verified, but it weakens what was asked for)';
}
