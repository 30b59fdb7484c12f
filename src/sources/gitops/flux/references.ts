// The objects that Flux's declarations refer to: sources, ConfigMaps and Secrets.
import { holdsUnknown } from '../../../model/unknown.ts';
import { isVersionRange } from '../../../support/tools/revisions.ts';
import type { Field } from '../../declared/field.ts';
import type { ObjectName, Scope } from '../../declared/kind.ts';

/** What a reference names. Its namespace is by default that of the object that holds it. */
export function nameAt(reference: Field, kind = reference.text('kind')): ObjectName {
  return {
    kind,
    namespace: reference.text('namespace') || reference.owner.reference.namespace,
    name: reference.text('name'),
  };
}

/** A `semver` that is a bare version, such as 1.2, is a range too. */
export const asRange = (text: string) => (isVersionRange(text) || /^v?\d+\.\d+\.\d+/.test(text) ? text : `=${text}`);

/** The kubeconfig of the cluster that a release is installed on. Empty for Flux's own. */
export const remoteClusterOf = (declared: Field) =>
  ['secretRef', 'configMapRef'].map((key) => declared.text('spec', 'kubeConfig', key, 'name')).join('');

export const labelOf = ({ kind, namespace, name }: ObjectName) => `${kind} ${namespace}/${name}`;

/** The object that a reference names. Throws an UncheckedError if the repository does not declare it. */
export function required(reference: Field, { find }: Scope): Field {
  const found = find(nameAt(reference));
  if (found) return found;
  throw reference.unchecked(`its ${labelOf(nameAt(reference))} is not declared in this repository`);
}

/** Whether an object that the repository lacks is on the cluster all the same: Flux demands it, or an operator makes it. */
export function isOnCluster(reference: Field, find: Scope['find']): boolean {
  const makers = reference.text('kind') === 'Secret' ? ['ExternalSecret', 'SealedSecret'] : [];
  return !reference.isOn('optional') || makers.some((kind) => find(nameAt(reference, kind)));
}

/** The entries of a ConfigMap or a Secret, decoded, each with the field that holds it. */
export function dataOf(object: Field): Map<string, { text: string; field: Field }> {
  const entries = ['data', 'stringData'].flatMap((section) =>
    Object.keys(object.mapping(section)).map((key) => {
      const field = object.at(section, key);
      const written = typeof field.value === 'boolean' ? String(field.value) : field.text();
      const isEncoded = section === 'data' && object.owner.reference.kind === 'Secret';
      const isLegible = !isEncoded || holdsUnknown(written) || written.startsWith('ENC[');
      return [key, { text: isLegible ? written : Buffer.from(written, 'base64').toString(), field }] as const;
    }),
  );
  return new Map(entries);
}
