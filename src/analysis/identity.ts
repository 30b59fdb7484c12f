// When two objects are the same one: in two renders of a chart, and for a fingerprint, in two of its versions.
import { gunzipSync } from 'node:zlib';
import { difference, memoize } from 'es-toolkit';
import type { Identify, RenderedRelease } from '../model/analysis.ts';
import type { RenderedObject } from '../model/object.ts';
import { chartOf, type OpenSource } from '../model/release.ts';
import type { Resource } from '../model/workload.ts';
import { groupBy, memoizeWeakly, once } from '../support/data.ts';
import { orNothing } from '../support/errors.ts';
import { MIB } from '../support/limits.ts';

/** Objects that share this are twins. An object's name may be random, or follow a switch, so it counts only among twins. */
const originOf = ({ template, reference }: RenderedObject) => `${template} ${reference.kind}`;
const nameOf = ({ reference }: RenderedObject) => `${reference.namespace}/${reference.name}`;

const twinsIn = memoizeWeakly((resources: Resource[]) => groupBy(resources, ({ rendered }) => originOf(rendered)));

/** Names an object in every render of one chart. */
export function objectId({ resources }: RenderedRelease, { rendered }: Resource): string {
  const hasTwin = (twinsIn(resources).get(originOf(rendered))?.length ?? 0) > 1;
  return JSON.stringify([originOf(rendered), hasTwin ? nameOf(rendered) : '']);
}

/** For each object of the original render, what became of it. */
export type PairedObjects = Map<RenderedObject, RenderedObject>;

/** With both renders at hand, twins whose names changed can be paired too: by their order. */
export function pairObjects(originals: RenderedObject[], changed: RenderedObject[]): PairedObjects {
  const changedTwins = groupBy(changed, originOf);
  const pairs = [...groupBy(originals, originOf)].flatMap(([origin, before]) => {
    const after: RenderedObject[] = changedTwins.get(origin) ?? [];
    const byName: Map<string, RenderedObject[]> = groupBy(after, nameOf);
    const namesakes = before.map((object) => byName.get(nameOf(object))?.shift());
    const spare = after.length === before.length ? difference(after, namesakes) : [];
    return before.flatMap((object, index) => {
      const counterpart = namesakes[index] ?? spare.shift();
      return counterpart ? [[object, counterpart] as const] : [];
    });
  });
  return new Map(pairs);
}

const ANY = '#';
const UUID = /[a-f\d]{8}(?:-[a-f\d]{4}){3}-[a-f\d]{12}/g;
const VERSION = /(?<![a-z\d])(?:v?\d+(?:[.-]\d+)+|v\d+)(?:[.-](?:alpha|beta|rc|r|dev|pre)[.-]?\d*)?(?![a-z\d])/g;
const HASH_OR_TIME = /^(?=.*\d)[a-f\d]{7,}$/;
/** As in web-1: a loop counts, so no file spells it, yet it is the same in every render. */
const COUNTER = /^\d{1,2}$/;
const LARGEST_DEPENDENCY = 16 * MIB;

function textOfFile(name: string, read: () => Buffer): string {
  if (/\.(?:ya?ml|tpl|json)$/.test(name)) return read().toString('latin1');
  if (!name.startsWith('charts/') || !name.endsWith('.tgz')) return '';
  // A tar holds its files as they are.
  return orNothing(() => gunzipSync(read(), { maxOutputLength: LARGEST_DEPENDENCY }).toString('latin1')) ?? '';
}

/** Tells the words that a chart makes up, since neither its files nor its scenarios spell them. */
function madeUpWords(source: OpenSource): (word: string) => boolean {
  const chart = chartOf(source);
  if (!chart) return () => false;
  const texts = [
    ...source.releases
      .filter((release) => release.kind === 'chart')
      .flatMap(({ name, namespace, set, setString, given }) => [
        () => [name, namespace, ...set, ...setString].join('\n'),
        ...given.map(({ text }) => text),
      ]),
    ...[...chart.contents].map((file) => () => textOfFile(...file)),
  ].map(once);
  return memoize((word: string) => {
    const wholeWord = new RegExp(`(?<![a-z\\d])${word}(?![a-z\\d])`, 'i');
    return !COUNTER.test(word) && !texts.some((text) => wholeWord.test(text()));
  });
}

/** A Job cannot be changed, so charts end its name with a build number or with its image's tag. */
function withoutJobSuffix({ rendered: { reference }, workloads }: Resource): string {
  const { name } = reference;
  if (workloads[0]?.controller !== 'job') return name;
  const tag = workloads[0].images
    .flatMap((image) => /:([^/:@]*\d[^/:@]*)(?:@|$)/.exec(image.reference)?.[1] ?? [])
    .map((text) => `-${text.toLowerCase().replace(/[^a-z\d]/g, '-')}`)
    .find((suffix) => name.replaceAll('.', '-').endsWith(suffix));
  return tag ? `${name.slice(0, -tag.length)}-${ANY}` : name;
}

/** A name with its versions, hashes and random words masked. */
function stableName(resource: Resource, isMadeUp: (word: string) => boolean): string {
  const masked = withoutJobSuffix(resource)
    .replace(UUID, ANY)
    .replace(VERSION, ANY)
    .replace(/[a-z\d]+/gi, (word) => (HASH_OR_TIME.test(word) || isMadeUp(word) ? ANY : word));
  const unnumbered = resource.rendered.reference.kind === 'Job' ? masked.replace(/(?<=-)\d+$/, ANY) : masked;
  return unnumbered.replace(/#(?:[.-]#)+/g, ANY);
}

/**
 * Names each object in a way that holds from render to render and from version to version.
 * Objects whose masked names are equal are told apart by their order.
 */
export function identityFinder(source: OpenSource): Identify {
  const isMadeUp = madeUpWords(source);
  const identities = memoize(({ resources }: RenderedRelease) => {
    const seen = new Map<string, number>();
    const identify = (resource: Resource) => {
      const { kind, namespace } = resource.rendered.reference;
      const masked = [kind, namespace, stableName(resource, isMadeUp)].join('/');
      const earlier = seen.get(masked) ?? 0;
      seen.set(masked, earlier + 1);
      return `${masked}/${earlier}`;
    };
    // Keyed by the rendered object, which stays the same when a later stage copies the resource.
    return new Map(resources.map((resource) => [resource.rendered, identify(resource)]));
  });
  return (rendering, resource) => identities(rendering).get(resource.rendered) ?? resource.rendered.reference.name;
}
