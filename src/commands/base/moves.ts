// Objects that have moved from one source to another, and so are still on the cluster.
import path from 'node:path';
import { differenceBy, uniq } from 'es-toolkit';
import { listAt, textAt } from '../../model/fields.ts';
import type { Source } from '../../model/release.ts';
import type { Settings } from '../../model/settings.ts';
import type { PreviousVersion } from '../../model/upgrade.ts';
import { digestOf } from '../../support/cache.ts';
import { asText, groupBy } from '../../support/data.ts';
import { orNothing } from '../../support/errors.ts';
import { Files } from '../../support/files.ts';
import { leavesOf } from '../../support/keys.ts';
import { readDocuments } from '../../support/yaml/place.ts';
import { digestSource, partsOf } from '../run/digest.ts';
import type { Base } from './open.ts';
import { inWorkingTree } from './tree.ts';

const documentsIn = (file: string, files: Files) =>
  orNothing(() => readDocuments(file, files).map(({ value }) => value)) ?? [];

const MOVABLE =
  /^(?:ServiceAccount|ConfigMap|Secret|PersistentVolumeClaim|Service|Namespace|CustomResourceDefinition)$/;
/** These have a controller make a Secret or a ConfigMap. */
const MAKER = /.Secret|Certificate|Bundle/;
const GENERATORS = { configMapGenerator: 'ConfigMap', secretGenerator: 'Secret' };

function namesIn(document: unknown): string[] {
  const kind = textAt(document, ['kind']) ?? '';
  if (MOVABLE.test(kind)) return [`${kind}/${textAt(document, ['metadata', 'name'])}`];
  if (MAKER.test(kind)) {
    const names = leavesOf(document).filter((leaf) => /^(?:name|secretName)$/.test(String(leaf.path.at(-1))));
    return names.flatMap(({ value }) => Object.values(GENERATORS).map((made) => `${made}/${asText(value)}`));
  }
  return Object.entries(GENERATORS).flatMap(([key, made]) =>
    listAt(document, [key]).map((entry) => `${made}/${textAt(entry, ['name'])}`),
  );
}

/** What may have come from another source, as `KIND/NAME`: all that a changed file declares, or lists as a resource. */
export function arrivalsSince({ root, changed, untracked }: Base, settings: Settings): string[] {
  const files = new Files(root, settings);
  const isPlain = (file: string) => /\.ya?ml$/.test(file) && !/[\\/]templates[\\/]/.test(path.relative(root, file));
  const read = (file: string) => (isPlain(file) ? documentsIn(file, files) : []);
  const documents = [...changed, ...untracked].flatMap((file) =>
    read(file).flatMap((own) => [
      own,
      ...listAt(own, ['resources']).flatMap((listed) => read(path.resolve(file, '..', asText(listed)))),
    ]),
  );
  return uniq(documents.flatMap(namesIn)).sort();
}

/** An object, as `KIND/NAME`, and the base's manifest that no longer has it. */
interface Leaver {
  object: string;
  from: Source;
}

/** A manifest's objects. Their marks hold the folder, as another folder's manifests may be another cluster's. */
export function objectsIn({ name: source, path: file, root }: Source, settings: Settings) {
  return documentsIn(file, new Files(root, settings)).flatMap((own) => {
    const [kind, namespace, name] = [['kind'], ['metadata', 'namespace'], ['metadata', 'name']].map((keys) =>
      textAt(own, keys),
    );
    return name
      ? { mark: JSON.stringify([path.dirname(source), kind, namespace, name]), object: `${kind}/${name}` }
      : [];
  });
}

/** By their marks. One that has left several files has no certain origin, and is left out. */
export function leaversSince(base: Base, settings: Settings): Map<string, Leaver> {
  const { root, changed, sources, run } = base;
  const edited = new Set(changed);
  const all = sources.flatMap((from) => {
    const today = inWorkingTree(base, from.path);
    if (from.kind !== 'manifest' || !edited.has(today)) return [];
    const kept = objectsIn({ ...from, path: today, root }, settings);
    return differenceBy(objectsIn(from, run.settings), kept, ({ mark }) => mark).map((own) => ({ ...own, from }));
  });
  const certain = [...groupBy(all, ({ mark }) => mark)].filter(([, alike]) => alike.length === 1);
  return new Map(certain.map(([mark, [leaver]]) => [mark, leaver]));
}

/** The version, with the objects that were in other manifests then. `settings` are that version's. */
export async function withOrigins(
  version: PreviousVersion,
  leavers: Leaver[],
  settings: Settings,
): Promise<PreviousVersion> {
  if (leavers.length === 0) return version;
  const formerHomes = await Promise.all(
    [...groupBy(leavers, ({ from }) => from)].map(async ([from, own]) => {
      const { open, digest } = await digestSource(from, settings);
      return { releases: partsOf(open).releases, objects: own.map(({ object }) => object), digest: digest.own };
    }),
  );
  const own = digestOf([version.digest.own, formerHomes.map(({ objects, digest }) => [objects, digest])]);
  return { ...version, formerHomes, digest: { ...version.digest, own } };
}
