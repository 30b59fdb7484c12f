import { readdirSync } from 'node:fs';
import path from 'node:path';
import type { OpenSource } from '../source/types.ts';
import { memoize } from '../support/data.ts';
import { readText } from '../support/files.ts';
import type { Rendering } from '../types.ts';
import type { Member } from '../workload/types.ts';

export type Identify = (rendering: Rendering, member: Member) => string;

const ANY = '#';
const VERSION = /(?<![a-z\d])v?\d+(?:[.-]\d+)+(?:[.-](?:alpha|beta|rc|r|dev|pre)[.-]?\d*)?(?![a-z\d])/g;
const HASH_OR_TIME = /^(?=.*\d)[a-f\d]{7,}$/;
const MAKES_UP_TEXT = /\b(?:rand[A-Z]\w*|uuidv4|now|sha\w+sum|adler32sum|shuffle)\b/;

/** Everything that a name's words can come from, if the chart also makes text up; else nothing. */
function vocabularyOf(source: OpenSource): string | undefined {
  if (source.kind !== 'chart' || source.folder === undefined) return undefined;
  const files = readdirSync(source.folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile() && /\.(?:ya?ml|tpl|json|tgz)$/.test(entry.name))
    .map((entry) => path.join(entry.parentPath, entry.name));
  const packaged = files.some((file) => file.endsWith('.tgz'));
  const read = (names: string[]) => names.filter((file) => !file.endsWith('.tgz')).map((file) => readText(file));
  const chart = read(files).join('\n');
  if (!packaged && !MAKES_UP_TEXT.test(chart)) return undefined;
  const given = source.scenarios.flatMap((s) => [
    s.releaseName,
    s.namespace,
    ...s.set,
    ...s.setString,
    ...read(s.valueFiles),
  ]);
  return [chart, ...given].join('\n').toLowerCase();
}

/** A name with its versions, hashes and random words masked. */
function stableName({ rendered, workloads }: Member, isMadeUp: (word: string) => boolean): string {
  const tags = workloads.flatMap(({ images }) =>
    images.flatMap(({ reference }) => /:([^/:@]*\d[^/:@]*)(?:@|$)/.exec(reference)?.[1] ?? []),
  );
  const { name } = rendered.reference;
  // A bare number, as in web-1, tells objects apart unless it is also a Job's image tag.
  const tag = tags
    .map((text) => `-${text.toLowerCase().replace(/[^a-z\d]/g, '-')}`)
    .find((suffix) => name.replaceAll('.', '-').endsWith(suffix));
  const untagged = tag && workloads[0]?.controller === 'job' ? `${name.slice(0, -tag.length)}-${ANY}` : name;
  return untagged
    .replace(VERSION, ANY)
    .replace(/[a-z\d]+/gi, (word) => (HASH_OR_TIME.test(word) || isMadeUp(word) ? ANY : word));
}

/**
 * Names each object in a way that holds from render to render and from version to version.
 * Objects whose masked names are equal are told apart by their order.
 */
export function identityFinder(source: OpenSource): Identify {
  const vocabulary = memoize(vocabularyOf);
  const isMadeUp = memoize((word: string) => vocabulary(source)?.includes(word.toLowerCase()) === false);
  const identities = memoize(({ members }: Rendering) => {
    const seen = new Map<string, number>();
    const identify = (member: Member) => {
      const { kind, namespace } = member.rendered.reference;
      const masked = [kind, namespace, stableName(member, isMadeUp)].join('/');
      const earlier = seen.get(masked) ?? 0;
      seen.set(masked, earlier + 1);
      return `${masked}/${earlier}`;
    };
    // Keyed by the rendered object, which stays the same when a later stage copies the member.
    return new Map(members.map((member) => [member.rendered, identify(member)]));
  });
  return (rendering, member) => identities(rendering).get(member.rendered) ?? member.rendered.reference.name;
}
