import type { RenderedObject } from '../model/object.ts';
import {
  dependsOnTarget,
  type KustomizationRelease,
  type ManifestRelease,
  type Release,
  type RenderContext,
  type RenderTarget,
} from '../model/release.ts';
import { explainingDiskFaults } from '../support/disk.ts';
import { InputError, OfflineError, UncheckedError, withPlaceInMessage } from '../support/errors.ts';
import { createYamlReader, remembering } from '../support/yaml/parse.ts';
import { renderChart } from './helm/render.ts';
import { buildKustomization } from './kustomize/build.ts';
import { transformObjects } from './kustomize/transform.ts';
import { readObjects } from './objects/read.ts';
import { refuseUnknownKinds } from './objects/slips.ts';
import { withoutGivenValues } from './tools/errors.ts';

function objectsOf(text: string, name: string, { namespace }: Release, { settings, documents }: RenderContext) {
  const read = remembering(createYamlReader(settings.limits), documents ?? new Map<string, unknown>());
  return refuseUnknownKinds(readObjects(text, namespace, name, settings.limits, read), name);
}

async function readManifest(release: ManifestRelease, context: RenderContext): Promise<RenderedObject[]> {
  if (release.others)
    return [release.file, ...release.others].flatMap((file) =>
      objectsOf(file.text, file.name ?? '', release, context).map((found) => ({ ...found, file })),
    );
  const { text, name } = release.file;
  const read = () => objectsOf(text, name ?? 'standard input', release, context);
  const objects = name === undefined ? await withPlaceInMessage(read) : read();
  if (objects.length > 0) return objects;
  if (name === undefined)
    throw new InputError('Standard input holds no Kubernetes object. Check the command that feeds it.');
  const remedy = 'Name a manifest, a chart or a folder to search.';
  throw new InputError(`This file holds no Kubernetes object. ${remedy}`, { file: name });
}

async function renderKustomization(
  release: KustomizationRelease,
  target: RenderTarget,
  context: RenderContext,
): Promise<RenderedObject[]> {
  if (release.inflate) {
    const all = await transformObjects(release, await release.inflate(target, context), context);
    return all.flatMap(({ built, origin }) => (origin ? [] : built));
  }
  const output = await buildKustomization(release, context);
  return withPlaceInMessage(() => objectsOf(output, "Kustomize's output", release, context));
}

function renderPlainly(release: Release, target: RenderTarget, context: RenderContext): Promise<RenderedObject[]> {
  if (release.kind === 'chart') return renderChart(release, target, context);
  return release.kind === 'manifest' ? readManifest(release, context) : renderKustomization(release, target, context);
}

/** The objects of a release, as its controller would apply them. Throws an InputError if it does not render. */
export function render(release: Release, target: RenderTarget, context: RenderContext): Promise<RenderedObject[]> {
  const { controller, objects } = release;
  return explainingDiskFaults(async () => {
    if (objects && !dependsOnTarget(release)) return objects;
    try {
      const plain = await renderPlainly(release, target, context);
      return (await controller?.finish?.(plain, target, context)) ?? plain;
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      // Whatever reads Helm's output, such as a post-renderer, may quote it.
      if (release.kind === 'chart' && !error.cause) error.message = withoutGivenValues(error.message, release);
      if (!controller) throw error;
      if (error instanceof OfflineError)
        throw new UncheckedError(error.message.replace(/\. Run .*/, ''), error.location, 'Run without --offline.');
      throw (
        controller.explain?.(error) ?? (error.location ? error : new InputError(error.message, controller.location()))
      );
    }
  });
}
