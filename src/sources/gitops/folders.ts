// Applications in several folders, with no root Application, may be one cluster's or each that of an Argo CD of its own.
import { intersection, uniq } from 'es-toolkit';
import { baseNameOf, hasCapacity, type Profile, profilesOf } from '../../model/profile.ts';
import { groupBy } from '../../support/data.ts';
import { withoutCredentials } from '../../support/network/guard.ts';
import { listSome } from '../../support/words.ts';
import { type Declaration, profilesByDestination } from './declaration.ts';

interface Placed {
  declaration: Declaration;
  cluster: { name: string; label: string };
  /** The names of those that it is judged on. Nothing stands for the run's. */
  profiles?: string[];
  installedOn: string;
}

const MOST_NAMED = 3;

const STAGE = /(?:^|-)(?:dev|development|test|qa|uat|stage|staging|preprod|prod|production)(?=-|$)/g;

/** What no cluster has twice. Two stages on one cluster, such as web-prod and web-staging, have a namespace each. */
function marksOf({ field }: Declaration): string[] {
  const { kind, namespace, name } = field.owner.reference;
  const target = field.text('spec', 'destination', 'namespace');
  const unstaged = name.replace(STAGE, '');
  return [`${kind} ${namespace}/${name}`, ...(target && unstaged ? [`${unstaged} in ${target}`] : [])];
}

function summedApart(names: string[], destination: string, profile: string): string {
  const argo = `${destination.includes('://') ? 'server' : 'name'}: ${withoutCredentials(destination) || 'in-cluster'}`;
  return [
    `${listSome(names, MOST_NAMED)} were summed apart on ${profile}, so they may not fit together.`,
    `If they are one cluster, give them one profile, with \`argo: {${argo}}\`.`,
    'If not, give each its own `profiles` in the config.',
  ].join(' ');
}

/** Gives the cluster that each `installedOn` turns out to be a part of, and the doubts, with the Applications in doubt. */
export function joinFolders(all: Placed[], profiles: Profile[]) {
  const joined = new Map<string, string>();
  const doubts: { message: string; about: Declaration[] }[] = [];
  const members = groupBy(all, ({ installedOn }) => installedOn);
  const releasesOn = (name: string) => members.get(name)?.flatMap(({ declaration }) => marksOf(declaration)) ?? [];
  // The scenarios of a chart exclude each other.
  const applications = all.filter(
    ({ declaration, cluster }) => declaration.kind.profiles && cluster.label === cluster.name,
  );

  for (const profile of profiles) {
    const name = baseNameOf(profile);
    const judged = applications.filter((own) => profilesOf(own, { profiles }).includes(profile));
    const isOnlyThere = (own: Placed) =>
      own.profiles?.length === 1 && profilesByDestination(own.declaration, profiles).named.includes(name);
    for (const [destination, alike] of groupBy(judged, ({ declaration }) => declaration.destination)) {
      const folders = uniq(alike.map(({ installedOn }) => installedOn));
      const releases = folders.map(releasesOn);
      // For each pair of folders.
      const areTwo = releases.flatMap((own, at) =>
        releases.slice(0, at).map((other) => intersection(own, other).length > 0),
      );
      if (!areTwo.includes(false)) continue;
      if (!areTwo.includes(true) && alike.every(isOnlyThere)) for (const folder of folders) joined.set(folder, name);
      else if (hasCapacity(profile))
        doubts.push({ message: summedApart(folders, destination, name), about: alike.map((own) => own.declaration) });
    }
  }
  return { joined, doubts };
}
