// Makes a source of each release that was found: its name, its profiles and its cluster.
import path from 'node:path';
import type { Note } from '../../model/api.ts';
import type { DeclaredRelease, Parts } from '../../model/release.ts';
import { digestOf } from '../../support/cache.ts';
import { distinct, groupBy } from '../../support/data.ts';
import type { Files } from '../../support/files.ts';
import { withoutCredentials } from '../../support/network/guard.ts';
import { isInside, isRemote } from '../../support/paths.ts';
import { configuredProfiles, type FoundSource } from '../kinds/scenarios.ts';
import { clusterOfDeclaration, type Declaration, lineageOf, profilesOfDeclaration, specOf } from './declaration.ts';
import { joinFolders } from './folders.ts';
import { declarersOf, namesOf } from './names.ts';
import type { ClusterSearch } from './search.ts';

/** Whether it, or one that deploys it, is declared in this file or folder. */
export const isDeclaredIn = (target: string, declaration: Declaration, files: Files) =>
  lineageOf(declaration).some(({ field }) => {
    const file = field.file();
    return file !== undefined && isInside(target, path.resolve(files.cwd, file));
  });

function elsewhere({ field, destination }: Declaration): Parts {
  const reason = `its destination ${withoutCredentials(destination)} is none of the run's profiles`;
  const advice = 'Add a profile that names it under `argo`.';
  return { releases: [], unchecked: [field.at('spec', 'destination').unchecked(reason, advice)] };
}

/** Each declaration with its profiles and its cluster. */
function placed({ target, repository, declarations }: ClusterSearch) {
  const { files, settings, isWanted } = repository;
  return declarations.map(({ declaration, cluster }) => {
    const folder = isRemote(cluster.name) ? target : path.resolve(files.cwd, cluster.name);
    const places = isWanted(declaration) ? [target, folder] : [folder];
    const configured = cluster.scenario ? cluster.scenario.profiles : configuredProfiles(places, settings);
    const profiles = profilesOfDeclaration(declaration, configured, settings.profiles);
    const lineage = lineageOf(declaration).map((own) => [own.field.owner.reference, specOf(own)]);
    const id = digestOf([folder, profiles, cluster.scenario ? lineage : lineage[0], declaration.destination]);
    const installedOn = clusterOfDeclaration(declaration, cluster, settings.profiles);
    return { declaration, cluster, folder, profiles, id, installedOn };
  });
}

/** The notes are about clusters that may be one. */
export function sourcesFoundBy(search: ClusterSearch): { sources: FoundSource[]; notes: Note[] } {
  const { files, settings, isWanted } = search.repository;
  const apart = placed(search);
  const { joined, doubts } = joinFolders(apart, settings.profiles);
  const all = apart.map((own) => ({ ...own, installedOn: joined.get(own.installedOn) ?? own.installedOn }));
  const isInRun = (own: Declaration) => isWanted(own) || settings.paths.some((one) => isDeclaredIn(one, own, files));
  // Two scenarios of a chart mostly declare the same releases.
  const kept = distinct(all, ({ id }) => id);
  const names = namesOf(kept);
  const alike = groupBy(all, ({ id }) => id);
  const leftOut = all.filter(({ declaration, cluster }) => !isInRun(declaration) && !cluster.onlyDeclares(declaration));
  const openEnded = all.filter(({ declaration, cluster }) => cluster.mayHaveMore(declaration));
  const partial = new Set([...leftOut, ...openEnded].map(({ installedOn }) => installedOn));
  const sources = kept.flatMap(({ declaration, cluster, folder, profiles, id }): FoundSource[] => {
    if (!isWanted(declaration) || cluster.onlyDeclares(declaration)) return [];
    const hasNoProfile = profiles?.length === 0;
    const declared: DeclaredRelease = {
      id,
      cluster: folder,
      memberOf: distinct(alike.get(id)?.map(({ installedOn: name }) => ({ name, isPartial: partial.has(name) })) ?? []),
      declarers: declarersOf(declaration),
      profiles: hasNoProfile ? undefined : profiles,
      open: async (edited) => (hasNoProfile ? elsewhere(declaration) : cluster.open(declaration, edited)),
      neighbours: () => cluster.neighboursOf(declaration),
    };
    return [{ kind: 'release', name: names.get(declaration), path: search.target, root: files.root, declared }];
  });
  // Of a run's several paths, only one speaks of each.
  const ownDoubts = doubts.filter(({ about }) => about.filter(isInRun).slice(0, 1).some(isWanted));
  return { sources, notes: ownDoubts.map(({ message }) => ({ message })) };
}
