// The objects that Flux's declarations refer to: sources, ConfigMaps and Secrets.
import path from 'node:path';
import { uniq } from 'es-toolkit';
import { holdsUnknown } from '../../../model/unknown.ts';
import { UncheckedError } from '../../../support/errors.ts';
import { type GitSource, pathWithin } from '../../declared/checkout.ts';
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

export const labelOf = ({ kind, namespace, name }: ObjectName) => `${kind} ${namespace}/${name}`;

/** The object that a reference names. Throws an UncheckedError if the repository does not declare it. */
export function required(reference: Field, { find }: Scope): Field {
  const found = find(nameAt(reference));
  if (found) return found;
  throw new UncheckedError(
    `its ${labelOf(nameAt(reference))} is not declared in this repository`,
    reference.location(),
  );
}

/** The entries of a ConfigMap or a Secret, decoded, each with the field that holds it. */
export function entriesOf(object: Field): Map<string, { text: string; field: Field }> {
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

/** Where a copy rule has the artifact start, if it copies a whole folder and keeps its name. */
function startOf(rule: Field): string | undefined {
  const [, alias, from = '', glob] = /^@([^/]+)\/([^*?[{]*?)\/?(\*\*)?$/.exec(rule.text('from')) ?? [];
  const to = rule
    .text('to')
    .replace(/^@artifact\/?/, '')
    .replace(/\/$/, '');
  const copy = glob || !rule.text('to').endsWith('/') ? to : path.posix.join(to, path.posix.basename(from));
  if (!alias || rule.has('strategy') || (copy !== '' && !`/${from}`.endsWith(`/${copy}`))) return undefined;
  return `${alias}/${from.slice(0, from.length - copy.length).replace(/\/$/, '')}`;
}

/** An artifact is followed only where it is one folder of a git source, less what its rules leave out. */
function artifactSource(reference: Field, scope: Scope): GitSource {
  const name = nameAt(reference);
  const generator = scope.find(name);
  const artifact = generator?.items('spec', 'artifacts').find((one) => one.text('name') === name.name);
  const [start, other] = uniq(artifact?.items('copy').map(startOf) ?? []);
  const [alias, ...folder] = start?.split('/') ?? [];
  const origin = generator?.items('spec', 'sources').find((source) => source.text('alias') === alias);
  if (
    !origin ||
    other !== undefined ||
    origin.text('kind') !== 'GitRepository' ||
    artifact?.items('copy').some((rule) => !startOf(rule))
  )
    throw new UncheckedError(
      `its ${labelOf(name)} is not a copy of one folder of this repository`,
      reference.location(),
    );
  const source = gitSourceAt(origin, scope);
  return { ...source, top: pathWithin(source.top, folder.join('/'), origin, scope.files) };
}

/** The git repository behind a sourceRef. Throws an UncheckedError for a source of any other kind. */
export function gitSourceAt(reference: Field, scope: Scope): GitSource {
  const name = nameAt(reference);
  if (name.kind === 'ExternalArtifact') return artifactSource(reference, scope);
  if (name.kind !== 'GitRepository')
    throw new UncheckedError(`its files come from the ${labelOf(name)}, not from this checkout`, reference.location());
  const parents = scope.parent?.at('spec', 'sourceRef');
  const url = scope.find(name)?.text('spec', 'url') ?? '';
  const isOwn = parents !== undefined && labelOf(nameAt(parents)) === labelOf(name);
  return { url: holdsUnknown(url) ? '' : url, top: scope.files.root, isOwn };
}
