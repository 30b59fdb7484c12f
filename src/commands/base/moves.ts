// An object that moves between the manifests of one folder is still the object that the cluster has.
import path from 'node:path';
import { differenceBy } from 'es-toolkit';
import { textAt } from '../../model/fields.ts';
import type { Source } from '../../model/release.ts';
import type { Settings } from '../../model/settings.ts';
import type { PreviousVersion } from '../../model/upgrade.ts';
import { digestOf } from '../../support/cache.ts';
import { groupBy } from '../../support/data.ts';
import { orNothing } from '../../support/errors.ts';
import { Files } from '../../support/files.ts';
import { readDocuments } from '../../support/yaml/place.ts';
import { digestSource, partsOf } from '../run/digest.ts';
import { type Base, inWorkingTree } from './open.ts';

/** An object, as `KIND/NAME`, and the base's manifest that no longer has it. */
interface Leaver {
  object: string;
  from: Source;
}

/** A manifest's objects. Their marks hold the folder, as another folder's manifests may be another cluster's. */
export function objectsIn({ name: source, path: file, root }: Source, settings: Settings) {
  const documents = orNothing(() => readDocuments(file, new Files(root, settings)).map(({ value }) => value)) ?? [];
  return documents.flatMap((own) => {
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
  const all = [...sources.values()].flatMap((from) => {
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
