// Sends objects that Helm rendered through a Kustomize build, and finds each again in its output.
import { omit } from 'es-toolkit';
import { mappingAt } from '../../model/fields.ts';
import { type RenderedObject, wholeObject, withObject } from '../../model/object.ts';
import type { KustomizationRelease, RenderContext } from '../../model/release.ts';
import { withPlaceInMessage } from '../../support/errors.ts';
import { withValueAt } from '../../support/keys.ts';
import { readObjects } from '../objects/read.ts';
import { buildKustomization } from './build.ts';

const ANNOTATIONS = ['metadata', 'annotations'];
const TAG = 'arch-lint.io/rendered';

/** One object of the output, with the rendered one that it began as, if any. */
interface Transformed {
  built: RenderedObject;
  origin?: RenderedObject;
}

function untagged(built: RenderedObject): RenderedObject {
  const object = wholeObject(built);
  const annotations = omit(mappingAt(object, ANNOTATIONS) ?? {}, [TAG]);
  const metadata = omit(mappingAt(object, ['metadata']) ?? {}, ['annotations']);
  const isBare = Object.keys(annotations).length === 0;
  return withObject(built, { ...object, metadata: isBare ? metadata : { ...metadata, annotations } });
}

/** Builds the release with `rendered` among the resources of each kustomization file. */
export async function transformObjects(
  release: KustomizationRelease,
  rendered: ReadonlyMap<string, RenderedObject[]>,
  context: RenderContext,
): Promise<Transformed[]> {
  const origins: RenderedObject[] = [];
  const tagged = (object: RenderedObject) =>
    JSON.stringify(withValueAt(wholeObject(object), [...ANNOTATIONS, TAG], String(origins.push(object) - 1)));
  const extra = new Map(
    [...rendered].map(([file, objects]) => [file, objects.map((one) => `---\n${tagged(one)}\n`).join('')]),
  );
  const output = await buildKustomization(release, context, extra);
  const objects = await withPlaceInMessage(() =>
    readObjects(output, release.namespace, "Kustomize's output", context.settings.limits),
  );
  return objects.map((built) => {
    const tag = mappingAt(built.object, ANNOTATIONS)?.[TAG];
    const { kind, name } = built.reference;
    // A patch may replace all annotations.
    const origin =
      origins[Number(tag)] ?? origins.find(({ reference }) => reference.kind === kind && reference.name === name);
    return origin ? { built: { ...untagged(built), template: origin.template }, origin } : { built };
  });
}
