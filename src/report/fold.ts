import { uniq, uniqBy } from 'es-toolkit';
import { compareLevels } from '../model/levels.ts';
import { objectName } from '../model/object.ts';
import { distinct, groupBy, type NonEmpty } from '../support/data.ts';
import { formatLocation } from '../support/errors.ts';
import { countOf, firstLine, listSome } from '../support/words.ts';
import type { DetailedFinding, ShownFix } from './types.ts';
import { firstOf } from './wording.ts';

const MOST_REASONS = 3;
const MOST_RELATED = 5;
const MOST_OTHER_PLACES = 4;

/** Findings with one cause. */
export interface Entry {
  /** The finding whose words and place stand for all. */
  lead: DetailedFinding;
  findings: DetailedFinding[];
  headline: string;
  /** The rest of the lead's message. */
  reasons: string[];
  /** The workloads, images, profiles and scenarios, where the headline does not name them all. */
  coverage: string[];
  fixes: ShownFix[];
  /** The lead of an earlier entry, which has said what is left out of this one. */
  continues?: DetailedFinding;
}

/** A headline says what happens and then, after a colon, why. */
function partsOf({ message }: DetailedFinding): [what: string, why: string] {
  const [what = '', ...why] = firstLine(message).split(': ');
  return [what, why.join(': ')];
}

const unnamed = (text: string, { object, profile }: DetailedFinding) =>
  [object && objectName(object), profile].reduce<string>(
    (rest, name) => (name ? rest.replaceAll(name, '') : rest),
    text,
  );

/** Findings share an entry only if the same happens to each. */
const causeOf = (one: DetailedFinding) =>
  JSON.stringify([one.rule, one.level, one.cause, unnamed(partsOf(one)[0], one)]);

/** Where the members' reasons differ, none of them belongs in the headline. */
function wordsOf(lead: DetailedFinding, findings: DetailedFinding[]): string[] {
  const lines = lead.message.split('\n');
  const unlike = uniqBy([lead, ...findings], (one) => unnamed(partsOf(one)[1], one));
  if (unlike.length === 1) return lines;
  const whys = unlike.map((one) => [one.object ? objectName(one.object) : [], partsOf(one)[1] || []].flat().join(': '));
  const [what] = partsOf(lead);
  const listed = firstOf(whys, MOST_REASONS, (count) => `and ${count} more like these`);
  return [what, ...listed, ...lines.slice(1).filter((line) => !line.startsWith(`${what}: `))];
}

function coverageOf(findings: DetailedFinding[]): string[] {
  const facets = {
    objects: findings.map(({ object }) => object && objectName(object)),
    images: findings.map(({ image }) => image),
    profiles: findings.map(({ profile }) => profile),
  };
  const lines = Object.entries(facets)
    .map(([facet, values]) => ({ facet, values: uniq(values).filter((value) => value !== undefined) }))
    .filter(({ values }) => values.length > 1)
    .map(({ facet, values }) => `${values.length} ${facet}: ${listSome(values)}`);
  const scenarios = uniq(findings.flatMap((finding) => finding.scenarios));
  if (scenarios.length === 0 || scenarios.includes('default')) return lines;
  return [...lines, `${scenarios.length === 1 ? 'scenario' : 'scenarios'}: ${listSome(scenarios)}`];
}

function entryOf(findings: NonEmpty<DetailedFinding>): Entry {
  const lead = findings.find(({ location }) => location?.line !== undefined) ?? findings[0];
  const [headline = '', ...reasons] = wordsOf(lead, findings);
  const fixes = [lead, ...findings].flatMap(({ fix }) => fix ?? []);
  const coverage = coverageOf(findings);
  return { lead, findings, headline, reasons, coverage, fixes: distinct(fixes, ({ edits }) => edits) };
}

/** One entry for each cause, the worst first. */
export function fold(findings: DetailedFinding[]): Entry[] {
  return [...groupBy(findings, causeOf).values()]
    .map(entryOf)
    .sort((a, b) => compareLevels(a.lead.level, b.lead.level));
}

function otherPlaces({ lead, findings }: Entry): string[] {
  const [, ...others] = uniq([lead, ...findings].flatMap(({ location }) => (location ? formatLocation(location) : [])));
  const lines = others.map((place) => `also at ${place}`);
  return firstOf(lines, MOST_OTHER_PLACES, (count) => `and at ${countOf(count, 'more place')}`);
}

/** All that goes under an entry's headline in plain text, but its fixes. */
export function remarksOf(entry: Entry): string[] {
  const related = entry.lead.related
    .slice(0, MOST_RELATED)
    .map((place) => `${place.message}: ${formatLocation(place)}`);
  return [...entry.reasons, ...related, ...entry.coverage, ...otherPlaces(entry)];
}
