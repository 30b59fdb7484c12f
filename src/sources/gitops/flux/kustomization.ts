import path from 'node:path';
import { helmEventsOf, type RenderedObject } from '../../../model/object.ts';
import type { KustomizationRelease, Parts } from '../../../model/release.ts';
import { withoutEncrypted } from '../../../model/unknown.ts';
import { buildInputsOf } from '../../../render/kustomize/inputs.ts';
import { kustomizationIn } from '../../../render/kustomize/kustomization.ts';
import { readObjects } from '../../../render/objects/read.ts';
import { asList, type Mapping } from '../../../support/data.ts';
import { statOf } from '../../../support/disk.ts';
import { asInputError, InputError, orNothing } from '../../../support/errors.ts';
import { withValueAt } from '../../../support/keys.ts';
import type { Limits } from '../../../support/limits.ts';
import { displayPath, isInside } from '../../../support/paths.ts';
import type { Field } from '../../declared/field.ts';
import { isLeftAlone, isMarked, isNeverPruned } from '../../declared/flux-marks.ts';
import type { ObjectName, ReleaseKind, Scope } from '../../declared/kind.ts';
import { declaredObjects } from '../../declared/objects.ts';
import { componentsOf, extended, namingOf, ownKustomization } from '../../declared/overlay.ts';
import { fromTree } from '../../declared/revision.ts';
import { patchesOf, withCommonMetadata } from './changes.ts';
import { type Artifact, notIncluded, pathInSource } from './git-source.ts';
import { dataOf, isOnCluster, labelOf, nameAt, remoteClusterOf } from './references.ts';
import { KUSTOMIZATION } from './shapes.ts';
import { substitute, type Variables } from './substitute.ts';

/** What Flux lists in a folder that has no kustomization. */
function resourcesIn(top: string, { files, isIgnored }: Artifact): string[] {
  const visit = (folder: string): string[] =>
    files.list(folder).flatMap((entry) => {
      const file = path.join(folder, entry.name);
      if (entry.name === '.git') return [];
      if (!entry.isDirectory()) return /\.ya?ml$/.test(entry.name) && !isIgnored(file) ? file : [];
      const own = kustomizationIn(file);
      return own && !isIgnored(own) ? file : visit(file);
    });
  return visit(top).map((file) => displayPath(top, file));
}

/** A tag and a digest both choose the version, so either replaces both. */
function mergedImage(old: Mapping, { name, newName, newTag, digest }: Mapping): Mapping {
  return { ...old, name, ...(!!newName && { newName }), ...(!!(newTag ?? digest) && { newTag, digest }) };
}

/** The folder's kustomization as Flux edits it. */
function editedKustomization(spec: Field, folder: string, artifact: Artifact): Mapping {
  const { files } = artifact;
  const own = ownKustomization(folder, files) ?? { resources: resourcesIn(folder, artifact) };
  return {
    ...own,
    ...namingOf(spec, 'targetNamespace'),
    ...extended(own, 'patches', patchesOf(spec)),
    ...extended(own, 'components', componentsOf(spec, folder, files)),
    ...extended(own, 'images', asList(spec.at('images').value), mergedImage),
  };
}

/** Nothing if Flux would leave every `${...}` alone. */
function variablesOf(postBuild: Field, find: (name: ObjectName) => Field | undefined): Variables | undefined {
  const references = postBuild.items('substituteFrom').map((field) => ({ field, found: find(nameAt(field)) }));
  const supplied = references.flatMap(({ found }) =>
    [...(found ? dataOf(found) : [])].map(([name, { text }]) => [name, text] as const),
  );
  const inline = Object.entries(postBuild.mapping('substitute')).map(([name, value]) => [name, String(value)] as const);
  const values = new Map(
    [...supplied, ...inline].map(([name, value]) => [name, withoutEncrypted(value).replaceAll('\n', '')]),
  );
  const missing = references.filter(({ found }) => !found);
  if (values.size + missing.length === 0 && postBuild.text('substituteStrategy') !== 'Always') return undefined;
  return { values, isOpen: missing.some(({ field }) => isOnCluster(field, find)) };
}

/** The objects decrypted, as far as can be, and with their variables filled in. */
export function filledIn(
  objects: RenderedObject[],
  variables: Variables | undefined,
  limits: Limits,
): RenderedObject[] {
  return objects.flatMap((built) => {
    const isExempt = isMarked(built.object, 'substitute', 'disabled');
    const { kind, namespace, name } = built.reference;
    try {
      const legible = withoutEncrypted(built.text);
      const text = variables && !isExempt && legible.includes('$') ? substitute(legible, variables, limits) : legible;
      if (text === built.text) return built;
      const twins = readObjects(text, namespace, '', limits).filter(
        ({ pathInDocument }) => pathInDocument.join() === built.pathInDocument.join(),
      );
      return twins.map((twin) => ({ ...twin, file: built.file, built }));
    } catch (error) {
      throw new InputError(`Cannot fill in the variables of ${kind} ${name}. ${asInputError(error).message}`);
    }
  });
}

/** Flux applies such an object with all the others. */
function withoutHook(rendered: RenderedObject): RenderedObject {
  if (helmEventsOf(rendered).length === 0) return rendered;
  return {
    ...rendered,
    object: withValueAt(rendered.object, ['metadata', 'annotations', 'helm.sh/hook'], '') as Mapping,
  };
}

/** Throws if the build loads what its source does not hold as the checkout does. */
function assertInArtifact(release: KustomizationRelease, artifact: Artifact, field: Field): void {
  // A fault in a kustomization is reported when it is built.
  const { local = [], layers = [] } = orNothing(() => buildInputsOf(release)) ?? {};
  const loaded = layers.flatMap(({ references }) => references.flatMap(({ file }) => file ?? []));
  const included = artifact.included.find(({ folder }) => loaded.some((file) => isInside(folder, file)));
  if (included) throw notIncluded(included, field);
  const ignored = [...local].find(artifact.isIgnored);
  if (ignored)
    throw field.fault(
      `Flux cannot build this, because its source ignores ${artifact.files.name(ignored)}. Correct .sourceignore, or the source's ignore.`,
    );
}

async function open(declared: Field, scope: Scope): Promise<Parts> {
  const spec = declared.at('spec');
  const { artifact, target: folder } = await pathInSource(spec.at('sourceRef'), spec.at('path'), scope);
  const { files } = artifact;
  if (!statOf(folder)?.isDirectory()) throw spec.at('path').fault(`${files.name(folder)} is a file. Name a folder.`);
  artifact.deploys(folder, artifact.isIgnored);
  const location = () => declared.location();

  const finish = (objects: RenderedObject[]) => {
    // A Kustomization may make the very ConfigMap that it takes its variables from.
    const find = (name: ObjectName) =>
      declaredObjects(
        release,
        objects.filter(({ reference }) => labelOf(reference) === labelOf(name)),
        files,
      )[0] ?? scope.find(name);
    const filled = filledIn(objects, variablesOf(spec.at('postBuild'), find), files.limits);
    const applied = withCommonMetadata(filled, spec).filter(({ object }) => !isLeftAlone(object));
    return applied.map(withoutHook);
  };
  const release: KustomizationRelease = {
    kind: 'kustomization',
    scenario: 'default',
    namespace: spec.text('targetNamespace') || 'default',
    folder,
    files,
    overlay: { kustomization: editedKustomization(spec, folder, artifact), writers: () => spec.writers(), location },
    controller: {
      finish,
      location,
      sync: { prunes: spec.isOn('prune'), force: spec.isOn('force'), replace: spec.isOn('force') },
      spares: isNeverPruned,
    },
  };
  assertInArtifact(release, artifact, spec.at('path'));
  const below = kustomizationIn(folder) ? [] : artifact.included.filter((one) => isInside(folder, one.folder));
  return fromTree({ releases: [release], unchecked: below.map((one) => notIncluded(one, spec.at('path'))) }, artifact);
}

export const fluxKustomization: ReleaseKind = {
  group: 'kustomize.toolkit.fluxcd.io',
  kind: 'Kustomization',
  shape: KUSTOMIZATION,
  needs: (declared) =>
    [declared.at('spec', 'sourceRef'), ...declared.items('spec', 'postBuild', 'substituteFrom')].map((field) =>
      nameAt(field),
    ),
  folders: (declared) =>
    declared.text('spec', 'sourceRef', 'kind') === 'GitRepository' ? [declared.text('spec', 'path')] : [],
  isFolder: true,
  destination: remoteClusterOf,
  open,
};
