// What the releases of all clusters can look up in their repository.
import path from 'node:path';
import { memoize } from 'es-toolkit';
import type { Settings } from '../../model/settings.ts';
import { distinct, groupBy, once } from '../../support/data.ts';
import { orNothing } from '../../support/errors.ts';
import type { Files } from '../../support/files.ts';
import { isInside } from '../../support/paths.ts';
import { Checkout } from '../declared/checkout.ts';
import type { ObjectName } from '../declared/kind.ts';
import { looksLikeManifest } from '../search/manifests.ts';
import type { FoundPath } from '../search/walk.ts';
import { objectsInFile } from './entry-objects.ts';

/** `found` is all that the repository holds. */
export async function openRepository(found: FoundPath[], files: Files, settings: Settings) {
  const rawIn = memoize((file: string) => orNothing(() => objectsInFile(file, files)) ?? []);
  const plainFiles = found.flatMap(({ kind, path: file }) => (kind === 'file' || kind === 'part' ? file : []));
  const everyObject = once(() => {
    const manifests = plainFiles.filter((file) => looksLikeManifest(file, files));
    const objects = manifests.flatMap((file) => rawIn(file).map((field) => ({ file, field })));
    return groupBy(objects, ({ field: { owner } }) => `${owner.reference.kind}/${owner.reference.name}`);
  });
  const findAnywhere = ({ kind, namespace, name }: ObjectName, cluster: string) => {
    const namesakes = everyObject().get(`${kind}/${name}`) ?? [];
    const near = namesakes.filter(({ field }) => [namespace, ''].includes(field.text('metadata', 'namespace')));
    const inCluster = near.filter(({ file }) => isInside(path.resolve(files.cwd, cluster), file));
    const [only, rival] = distinct(inCluster.length > 0 ? inCluster : near, ({ field }) => field.value);
    if (!only || rival) return undefined;
    const objectsIn = (edited: Files) => Promise.resolve(objectsInFile(only.file, edited));
    return { field: only.field, producer: { inputs: new Set([only.file]), objectsIn } };
  };
  const mentions = memoize((text: string) =>
    plainFiles.some((file) => orNothing(() => files.text(file).includes(text))),
  );
  return { files, settings, checkout: await Checkout.at(files.root, settings), findAnywhere, mentions, rawIn };
}
