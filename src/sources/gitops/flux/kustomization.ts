import path from 'node:path';
import { labelsAt } from '../../../model/fields.ts';
import type { RenderedObject } from '../../../model/object.ts';
import type { KustomizationRelease } from '../../../model/release.ts';
import { withoutEncrypted } from '../../../model/unknown.ts';
import { kustomizationIn } from '../../../render/kustomize/kustomization.ts';
import { readObjects } from '../../../render/objects/read.ts';
import type { Mapping } from '../../../support/data.ts';
import { statOf } from '../../../support/disk.ts';
import { InputError } from '../../../support/errors.ts';
import type { Files } from '../../../support/files.ts';
import { withValueAt } from '../../../support/keys.ts';
import type { Limits } from '../../../support/limits.ts';
import { displayPath } from '../../../support/paths.ts';
import { helmEventsOf } from '../../declared/chart.ts';
import type { Field } from '../../declared/field.ts';
import type { ObjectName, ReleaseKind, Scope } from '../../declared/kind.ts';
import { declaredObjects } from '../../declared/objects.ts';
import { componentsOf, extended, ownKustomization, stated } from '../../declared/overlay.ts';
import { sourceIgnore } from './ignored.ts';
import { withCommonMetadata } from './metadata.ts';
import { entriesOf, gitSourceAt, labelOf, nameAt } from './references.ts';
import { substitute, type Variables } from './substitute.ts';

const EXEMPTION = 'kustomize.toolkit.fluxcd.io/substitute';

/** What Flux lists in a folder that has no kustomization. */
function resourcesIn(top: string, files: Files): string[] {
  const isIgnored = sourceIgnore(files);
  const visit = (folder: string): string[] =>
    files.list(folder).flatMap((entry) => {
      const file = path.join(folder, entry.name);
      if (isIgnored(file, entry.isDirectory())) return [];
      if (entry.isDirectory()) return kustomizationIn(file) ? file : visit(file);
      return /\.ya?ml$/.test(entry.name) ? file : [];
    });
  return visit(top).map((file) => displayPath(top, file));
}

/** The folder's kustomization as Flux edits it. */
function editedKustomization(spec: Field, folder: string, files: Files): Mapping {
  const own = ownKustomization(folder, files) ?? { resources: resourcesIn(folder, files) };
  const values = (key: string) => spec.items(key).map(({ value }) => value);
  const operations = spec
    .items('patchesJson6902')
    .map((one) => ({ ...one.mapping(), patch: JSON.stringify(one.at('patch').value) }));
  const merges = values('patchesStrategicMerge').map((patch) => ({ patch: JSON.stringify(patch) }));
  return {
    ...own,
    ...stated({
      namespace: spec.text('targetNamespace'),
      namePrefix: spec.text('namePrefix'),
      nameSuffix: spec.text('nameSuffix'),
    }),
    ...extended(own, 'patches', [...values('patches'), ...merges, ...operations]),
    ...extended(own, 'components', componentsOf(spec, folder, files)),
    ...extended(own, 'images', values('images'), { byName: true }),
  };
}

/** Nothing if Flux would leave every `${...}` alone. */
function variablesOf(postBuild: Field, find: (name: ObjectName) => Field | undefined): Variables | undefined {
  const references = postBuild.items('substituteFrom').map((field) => ({ field, found: find(nameAt(field)) }));
  const supplied = references.flatMap(({ found }) =>
    [...(found ? entriesOf(found) : [])].map(([name, { text }]) => [name, text] as const),
  );
  const inline = Object.entries(postBuild.mapping('substitute')).map(([name, value]) => [name, String(value)] as const);
  const values = new Map(
    [...supplied, ...inline].map(([name, value]) => [name, withoutEncrypted(value).replaceAll('\n', '')]),
  );
  const missing = references.filter(({ found }) => !found);
  if (values.size + missing.length === 0 && postBuild.text('substituteStrategy') !== 'Always') return undefined;
  return { values, isOpen: missing.some(({ field }) => !field.isOn('optional')) };
}

/** The objects decrypted, as far as can be, and with their variables filled in. */
export function filledIn(
  objects: RenderedObject[],
  variables: Variables | undefined,
  limits: Limits,
): RenderedObject[] {
  return objects.flatMap((built) => {
    const isExempt = ['labels', 'annotations'].some(
      (section) => labelsAt(built.object, ['metadata', section])[EXEMPTION] === 'disabled',
    );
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
      if (!(error instanceof InputError)) throw error;
      throw new InputError(`Cannot fill in the variables of ${kind} ${name}. ${error.message}`);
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

function open(declared: Field, scope: Scope): KustomizationRelease {
  const { files, checkout } = scope;
  const spec = declared.at('spec');
  const folder = checkout.resolve(gitSourceAt(spec.at('sourceRef'), scope), spec.text('path'), spec.at('path'), files);
  if (!statOf(folder)?.isDirectory())
    throw new InputError(`${files.name(folder)} is a file. Name a folder.`, spec.at('path').location());
  scope.deploys(folder);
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
    return withCommonMetadata(filled, spec).map(withoutHook);
  };
  const release: KustomizationRelease = {
    kind: 'kustomization',
    scenario: 'default',
    namespace: spec.text('targetNamespace') || 'default',
    folder,
    files,
    overlay: { kustomization: editedKustomization(spec, folder, files), writers: () => spec.writers(), location },
    controller: { finish, location },
  };
  return release;
}

export const fluxKustomization: ReleaseKind = {
  group: 'kustomize.toolkit.fluxcd.io',
  kind: 'Kustomization',
  needs: (declared) =>
    [declared.at('spec', 'sourceRef'), ...declared.items('spec', 'postBuild', 'substituteFrom')].map((field) =>
      nameAt(field),
    ),
  folders: (declared) =>
    declared.text('spec', 'sourceRef', 'kind') === 'GitRepository' ? [declared.text('spec', 'path')] : [],
  isFolder: true,
  destination: (declared) => declared.text('spec', 'kubeConfig', 'secretRef', 'name'),
  open: (declared, scope) => Promise.resolve({ releases: [open(declared, scope)] }),
};
