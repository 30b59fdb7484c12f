// Where to start following a repository's declarations.
import path from 'node:path';
import { memoize, partition } from 'es-toolkit';
import { kustomizationIn } from '../../render/kustomize/kustomization.ts';
import { distinct, groupBy } from '../../support/data.ts';
import { Files } from '../../support/files.ts';
import { isInside } from '../../support/paths.ts';
import type { Field } from '../declared/field.ts';
import { reachedFrom, tops } from '../search/graph.ts';
import { hasHelmfileName, isHelmfile } from '../search/helmfiles.ts';
import { loadsOf } from '../search/kustomizations.ts';
import type { FoundPath } from '../search/walk.ts';
import type { EntryPoint } from './entry-objects.ts';
import { includedBy } from './helmfile/read.ts';
import { releaseKindOf } from './kinds.ts';

/** A folder, and the entries in it. Together they are one cluster's. */
export type EntryFolder = [folder: string, entries: EntryPoint[]];

/** Helmfiles side by side under other names are mostly one for each cluster. */
export function folderOf({ kind, path: where }: EntryPoint, files: Files): string {
  if (kind === 'chart' || kind === 'kustomization') return where.replace(/[\\/]flux-system$/, '');
  return !hasHelmfileName(where) && isHelmfile(where, files) ? where : path.dirname(where);
}

/** In the order in which to follow them. `inner` are those that some release seems to deploy. */
export function entryPoints(
  found: FoundPath[],
  candidates: FoundPath[],
  files: Files,
  objectsIn: (file: string) => Field[],
) {
  const helmfiles = candidates
    .filter((own) => own.kind !== 'chart' && isHelmfile(own.path, files))
    .map((own) => own.path);
  const includes = memoize((file: string) => includedBy(file, files));
  const uppermost = tops(helmfiles, includes);
  const declaring = candidates.filter((own) => !helmfiles.includes(own.path) || uppermost.includes(own.path));
  const declarations = declaring
    .flatMap(({ kind, path: file }) => (kind === 'chart' ? [] : objectsIn(file).map((field) => ({ file, field }))))
    .map((own) => ({ ...own, kind: releaseKindOf(own.field.owner.reference) }));
  const inRoot = (folder: string) => path.resolve(files.root, folder.replace(/^\/(?!.*\/)/, ''));
  const deployed = declarations.flatMap(({ file, field, kind }) =>
    (kind?.folders?.(field) ?? []).map((folder) => ({ file, folder: inRoot(folder) })),
  );

  // A file is entered through the outermost kustomization that loads it.
  const kustomizations = found.filter(({ kind }) => kind === 'kustomization').map((own) => own.path);
  const loads = memoize((folder: string) => (kustomizationIn(folder) ? loadsOf(folder, files).files : []));
  const roots = new Map(tops(kustomizations, loads).map((folder) => [folder, reachedFrom([folder], loads)]));
  const entries = distinct(
    declaring.flatMap(({ kind, path: file }): EntryPoint[] => {
      const through = [...roots].filter(([, reached]) => reached.has(file) && kind !== 'chart');
      return through.length > 0
        ? through.map(([folder]) => ({ kind: 'kustomization', path: folder }))
        : [{ kind, path: file }];
    }),
  ).filter(({ kind, path: where }) => kind !== 'kustomization' || !loadsOf(where, files).isComponent);

  const holds = (entry: EntryPoint, file: string) => entry.path === file || (roots.get(entry.path)?.has(file) ?? false);
  const [inner, outer] = partition(entries, (entry) =>
    deployed.some(
      ({ file, folder }) => entry.path.startsWith(folder) && isInside(folder, entry.path) && !holds(entry, file),
    ),
  );
  // What deploys folders goes first, since only following it may show that another entry is one of those.
  const deploysFolders = ([, own]: EntryFolder) =>
    declarations.some(({ kind, file }) => kind?.isFolder && own.some((entry) => holds(entry, file)));
  return {
    outer: partition([...groupBy(outer, (entry) => folderOf(entry, files))], deploysFolders).flat(),
    inner: [...groupBy(inner, (entry) => folderOf(entry, files))],
    holds,
  };
}
