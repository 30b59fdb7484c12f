// Finds a repository's releases: from each cluster's entry point, and then whatever no entry point leads to.
import type { Failure, Note } from '../../model/api.ts';
import type { Settings } from '../../model/settings.ts';
import { distinct } from '../../support/data.ts';
import type { Files } from '../../support/files.ts';
import { isInside } from '../../support/paths.ts';
import { listSome } from '../../support/words.ts';
import type { FoundSource } from '../kinds/scenarios.ts';
import type { FoundPath } from '../search/walk.ts';
import type { Declaration } from './declaration.ts';
import { entryPoints, folderOf } from './entries.ts';
import type { EntryPoint } from './entry-objects.ts';
import { releaseKindOf } from './kinds.ts';
import { openRepository } from './repository.ts';
import { ClusterSearch } from './search.ts';
import { isDeclaredIn, sourcesFoundBy } from './sources.ts';

interface FoundReleases {
  sources: FoundSource[];
  failures: Failure[];
  notes: Note[];
  /** Whether a chart, kustomization or file is checked as part of a release, or is none of a cluster's. */
  accountsFor: (candidate: EntryPoint) => boolean;
}

/**
 * The releases that are declared under `target`, or that those deploy. `found` is all that the repository holds, and
 * `declaring` those of it at which to start.
 */
export async function findReleases(
  target: string,
  { found, declaring }: { found: FoundPath[]; declaring: FoundPath[] },
  files: Files,
  settings: Settings,
): Promise<FoundReleases> {
  const repository = await openRepository(found, files, settings);
  const namesChart = declaring.length === 1 && declaring[0]?.kind === 'chart' && declaring[0].path === target;
  const isWanted = (declaration: Declaration) => namesChart || isDeclaredIn(target, declaration, files);
  const search = new ClusterSearch(target, { ...repository, isWanted });
  const { outer, inner, holds } = entryPoints(found, declaring, files, repository.rawIn);
  const { carriers, entered } = search;
  await search.enterNew(outer);
  // Releases that deploy each other have no outer entry point.
  if (search.declarations.length === 0)
    await search.enterNew(inner.filter(([, own]) => !own.some(({ path: where }) => entered.has(where))));

  // What the user names is checked though nothing loads it: through its kustomization if that can be, else as it is.
  const entries = [...outer, ...inner].flatMap(([, own]) => own);
  const named = declaring.filter((own) => isInside(target, own.path));
  const holdingNamed = entries.filter((entry) => named.some((own) => holds(entry, own.path)));
  for (const strays of [holdingNamed, named]) {
    if (search.failures.length > 0 || search.declarations.some(({ declaration }) => isWanted(declaration))) break;
    const fresh = strays.filter((own) => !entered.has(own.path) && (own.path === target || !search.isLoaded(own)));
    for (const entry of fresh) await search.enter(folderOf(entry, files), [{ ...entry, isStray: true }]);
  }

  const declares = ({ kind, path: where }: EntryPoint) =>
    kind === 'chart' ||
    kind === 'kustomization' ||
    repository.rawIn(where).some(({ owner }) => releaseKindOf(owner.reference));
  const isIdle = (own: EntryPoint) => !entered.has(own.path) && !search.isLoaded(own) && declares(own);
  const idle = entries.filter((own) => isInside(target, own.path) && isIdle(own)).map((own) => own.path);
  const names = idle.map((file) => files.name(file));
  const unloaded = `No entry point of a cluster leads to these, so they were not checked: ${listSome(names, 20)}. Name one to check it.`;

  const { deployed } = search;
  const accountsFor = (own: EntryPoint) => {
    const isChart = own.kind === 'chart';
    if (carriers.has(own.path) || idle.includes(own.path)) return true;
    if (entered.has(own.path)) return !isChart && deployed.some((folder) => isInside(folder, own.path));
    return search.isLoaded(own) || deployed.includes(own.path) || (!isChart && search.isIgnored(own));
  };
  const { sources, notes } = sourcesFoundBy(search);
  return {
    sources: [...search.faulty, ...sources],
    failures: distinct([...search.failures, ...[...search.clusters.values()].flatMap(({ failures }) => failures)]),
    notes: [...search.notes, ...notes, ...(idle.length > 0 ? [{ message: unloaded }] : [])],
    accountsFor,
  };
}
