// The sentences that a chart's customer reads. A stored table must not go stale over a random name or a new tag.
import { compact, memoize, partition, uniq } from 'es-toolkit';
import { identityFinder } from '../../analysis/identity.ts';
import type { Analysis, Violation } from '../../model/analysis.ts';
import type { Rule } from '../../model/rule.ts';
import { groupBy } from '../../support/data.ts';
import { listSome } from '../../support/words.ts';

const MOST_NAMED = 3;

export type About = Pick<Violation, 'rendering' | 'resource'>;
export type Namer = (about: About) => string | undefined;

/** Without random words and versions. */
export function stableNamer({ source }: Analysis): Namer {
  const identify = memoize(identityFinder);
  return ({ rendering, resource }) => {
    if (!rendering || !resource) return undefined;
    const [kind, , name = ''] = identify(source)(rendering, resource).split('/');
    return `${kind} ${name.replaceAll('#', '*')}`;
  };
}

const named = (subjects: (string | undefined)[]) => listSome(uniq(compact(subjects)), MOST_NAMED);

/** Nothing where there is no subject. */
export function sentenceOn(what: string, subjects: (string | undefined)[]): string[] {
  const names = named(subjects);
  return subjects.length > 0 ? [names ? `${what}: ${names}.` : `${what}.`] : [];
}

export const withoutTag = (image: string) => image.replace(/@[^/]*$/, '').replace(/:[^/]*$/, '');

/** The text with no image's tag or digest, and without the name that a release has if none is given. */
export function forCustomers(text: string, images: string[]): string {
  return images
    .toSorted((a, b) => b.length - a.length)
    .reduce((rest, image) => rest.replaceAll(image, () => withoutTag(image)), text)
    .replace(/(?<= )release-name-(?=\w)/g, '');
}

const EXCLUDED_VERSION = /kubeVersion:? (.+?) (?:which is incompatible with|excludes) Kubernetes v?(\S+?)\.?$/m;

/** Helm holds a chart to its kubeVersion whatever the values are, so that failure is an answer. */
export function excludedVersions({ failures }: Analysis): string[] {
  return uniq(
    failures.flatMap(({ message }) => {
      const [, range, version] = EXCLUDED_VERSION.exec(message) ?? [];
      return range ? `The chart asks for Kubernetes ${range}, so Helm refuses to install it on ${version}.` : [];
    }),
  );
}

/** Says only once who forbids, where one forbids several things. */
function causesInWords(causes: string[]): string {
  const parts = causes.map((cause) => cause.split(/(?<= forbids) /));
  return [...groupBy(parts, ([who]) => who)]
    .map(([who, own]) => `${who} ${own.flatMap(([, ...what]) => what).join('; ')}`.trimEnd())
    .join('; ');
}

/** What follows "PROFILE refuses OBJECT:" or "OBJECT is refused on PROFILE:". */
const causeOf = ({ message, rejects }: Violation) => (rejects ? /: (.*?)\.?$/s.exec(message)?.[1] : undefined);

/** One sentence for each rule; for refusals, of which a rule has many kinds, one for the objects that share causes. */
export function reasonsFor(violations: Violation[], rules: Rule[], nameOf: Namer, remark = ''): string[] {
  const aside = remark && ` (${remark})`;
  const [refusals, others] = partition(violations, (one) => causeOf(one) !== undefined);
  const causes = [...groupBy(refusals, (one) => causeOf(one))].map(([cause, own]) => ({
    cause,
    names: named(own.map(nameOf)),
  }));
  const subjectOf = (one: Violation) => (one.image ? withoutTag(one.image) : nameOf(one));
  const titleOf = ({ rule }: Violation) => rules.find(({ id }) => id === rule)?.title || rule;
  return [
    ...[...groupBy(causes, ({ names }) => names)].map(
      ([names, own]) =>
        `The platform refuses ${names || 'it'}${aside}: ${causesInWords(own.flatMap(({ cause }) => cause ?? []))}.`,
    ),
    ...[...groupBy(others, titleOf)].flatMap(([title, own]) => sentenceOn(`${title}${aside}`, own.map(subjectOf))),
  ];
}
