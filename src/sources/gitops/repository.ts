// What the releases of all clusters can look up in their repository.
import path from 'node:path';
import { memoize } from 'es-toolkit';
import type { Settings } from '../../model/settings.ts';
import { distinct, groupBy, once } from '../../support/data.ts';
import { orNothing } from '../../support/errors.ts';
import type { Files } from '../../support/files.ts';
import { isInside } from '../../support/paths.ts';
import { Checkout } from '../declared/checkout.ts';
import type { Field } from '../declared/field.ts';
import type { ObjectName, Scope } from '../declared/kind.ts';
import { looksLikeManifest } from '../search/manifests.ts';
import type { FoundPath } from '../search/walk.ts';
import type { Declaration } from './declaration.ts';
import { objectsInFile } from './entry-objects.ts';
import type { Producer } from './producer.ts';

export interface GitOpsRepository extends Pick<Scope, 'files' | 'settings' | 'checkout' | 'mentions'> {
  /** The objects of a file, as they are written. */
  rawIn: (file: string) => Field[];
  /** An object that no entry point leads to, but that one file declares: in the repository, or in the cluster's folder. */
  findAnywhere: (name: ObjectName, cluster: string) => { field: Field; producer: Producer } | undefined;
  /** Whether the run checks it. */
  isWanted: (declaration: Declaration) => boolean;
}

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
