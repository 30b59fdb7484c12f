// The changes to objects that a Kustomization and a HelmRelease spell alike.
import { mappingAt } from '../../../model/fields.ts';
import { type RenderedObject, wholeObject, withObject } from '../../../model/object.ts';
import type { Mapping } from '../../../support/data.ts';
import type { Field } from '../../declared/field.ts';

/** The objects with a declaration's `commonMetadata`, which reaches no pod template. */
export function withCommonMetadata(objects: RenderedObject[], spec: Field): RenderedObject[] {
  const sections = ['labels', 'annotations'].filter((section) => spec.has('commonMetadata', section));
  if (sections.length === 0) return objects;
  return objects.map((rendered) => {
    if (rendered.whole) return rendered;
    const object = wholeObject(rendered);
    const added = sections.map((section) => [
      section,
      { ...mappingAt(object, ['metadata', section]), ...spec.mapping('commonMetadata', section) },
    ]);
    return withObject(rendered, {
      ...object,
      metadata: { ...mappingAt(object, ['metadata']), ...Object.fromEntries(added) } as unknown,
    });
  });
}

/** The three kinds of patch, as entries of a kustomization's `patches`. */
export function patchesOf(spec: Field): Mapping[] {
  return [
    ...spec.items('patches').map((one) => ({ patch: one.text('patch'), target: one.at('target').value })),
    ...spec.items('patchesStrategicMerge').map(({ value }) => ({ patch: JSON.stringify(value) })),
    ...spec
      .items('patchesJson6902')
      .map((one) => ({ patch: JSON.stringify(one.at('patch').value), target: one.at('target').value })),
  ];
}
