// A release among those that deploy it, and the cluster that it is installed on.
import { baseNameOf, type Profile, profilesOf } from '../../model/profile.ts';
import { withoutCredentials } from '../../support/network/guard.ts';
import type { Field } from '../declared/field.ts';
import type { ReleaseKind } from '../declared/kind.ts';
import { labelOf } from './flux/references.ts';
import type { Producer } from './producer.ts';

/** A release, with what declares it. */
export interface Declaration {
  field: Field;
  kind: ReleaseKind;
  producer: Producer;
  parent?: Declaration;
  /** The cluster that it installs on, as a hub names it. What a release deploys lives on that release's cluster. */
  destination: string;
  /** The charts and folders of the checkout that it deploys, each with what its source ignores. */
  deploys: Map<string, ((file: string) => boolean) | undefined>;
}

/** It, and then those that deploy it. */
export const lineageOf = (declaration?: Declaration): Declaration[] =>
  declaration ? [declaration, ...lineageOf(declaration.parent)] : [];

export const idOf = ({ field, destination }: Declaration) => `${labelOf(field.owner.reference)} ${destination}`;

/** What it asks for. A helmfile's release has no `spec`. */
export const specOf = ({ field }: Declaration) => field.at('spec').value ?? field.value;

export function profilesByDestination(declaration: Declaration, profiles: Profile[]) {
  const placing = lineageOf(declaration).findLast(
    ({ kind, destination }) => kind.profiles && destination === declaration.destination,
  );
  return placing?.kind.profiles?.(placing.field, profiles) ?? { named: [], others: [] };
}

/** Names the cluster that it is installed on. A remote one that a profile names is the same, whichever entry leads there. */
export function clusterOfDeclaration(
  declaration: Declaration,
  entry: { name: string; labelFor: (declaration: Declaration) => string },
  profiles: Profile[],
): string {
  const label = entry.labelFor(declaration);
  const destination = withoutCredentials(declaration.destination);
  if (destination === '') return label;
  // The scenarios of a chart exclude each other.
  const isNamed = label === entry.name && profilesByDestination(declaration, profiles).named.length > 0;
  return isNamed ? destination : `${label} to ${destination}`;
}

/** The names of the profiles that it is judged on, given those that the config asks for. Nothing stands for the run's. */
export function profilesOfDeclaration(declaration: Declaration, configured: string[] | undefined, profiles: Profile[]) {
  const { named, others } = profilesByDestination(declaration, profiles);
  // Every cluster that runs an Argo CD of its own is that one's in-cluster, so the config tells which is meant.
  const chosen = declaration.destination === '' ? named.filter((name) => configured?.includes(name) ?? true) : named;
  if (chosen.length > 0) return chosen;
  if (others.length === 0) return configured;
  const asked = profilesOf({ profiles: configured }, { profiles }).map(baseNameOf);
  return asked.filter((name) => !others.includes(name));
}
