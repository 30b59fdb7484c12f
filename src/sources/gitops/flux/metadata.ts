import { mappingAt } from '../../../model/fields.ts';
import { type RenderedObject, wholeObject, withObject } from '../../../model/object.ts';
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
