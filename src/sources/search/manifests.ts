import type { Note } from '../../model/api.ts';
import { coreContainersOf, placeOfObject, type RenderedObject } from '../../model/object.ts';
import { readObjects } from '../../render/objects/read.ts';
import { valueAt } from '../../support/data.ts';
import { InputError, messageOf, orNothing } from '../../support/errors.ts';
import type { Files } from '../../support/files.ts';
import { lineIndexAt } from '../../support/yaml/documents.ts';
import { ANY_PLACEHOLDER, notChecked, placeholderAt, placeholderIn, VARIABLE } from './placeholders.ts';

/** Files in the form of an object that configure a tool, and are never sent to a cluster. */
const TOOL_CONFIG = /^(?:kustomize\.config\.k8s\.io|skaffold|kind\.x-k8s\.io|eksctl\.io|k3d\.io|backstage\.io)\//;

/** A value that ytt fills in. To YAML it is a comment. */
const YTT_VALUE = /: +#@ /;

const mentions = (key: string) => new RegExp(String.raw`(?:^|[{,])[ \t]*["']?${key}["']?[ \t]*:`, 'm');
const [API_VERSION, KIND] = [mentions('apiVersion'), mentions('kind')];

/** A found file's text if, at a glance, it holds Kubernetes objects. Throws an InputError if it cannot be read. */
function manifestText(file: string, files: Files): string | undefined {
  const name = files.name(file);
  const reason = files.outsideReason(file);
  if (reason) throw new InputError(`This link ${reason}.`, { file: name });
  if (!files.isFile(file)) return undefined;
  const text = files.text(file);
  return API_VERSION.test(text) && KIND.test(text) ? text : undefined;
}

export function looksLikeManifest(file: string, files: Files): boolean {
  return orNothing(() => manifestText(file, files)) !== undefined;
}

function placeholderNote(objects: RenderedObject[], name: string, pattern: RegExp): Note | undefined {
  for (const found of objects) {
    const keys = placeholderIn(found.object, pattern);
    const place = keys && placeOfObject(found).at(...keys);
    if (place) return placeholderAt({ file: name, line: place.line() });
  }
  return undefined;
}

function yttNote(text: string, name: string): Note | undefined {
  const offset = text.search(YTT_VALUE);
  return offset === -1 ? undefined : placeholderAt({ file: name, line: lineIndexAt(text, offset) + 1 });
}

/** A file for `kubectl patch` has the form of an object, but only the fields that change. */
function patchNote(objects: RenderedObject[], name: string): Note | undefined {
  const lacksImage = ({ object }: RenderedObject) => coreContainersOf(object)?.some((one) => !valueAt(one, ['image']));
  const isPatch = /(?<![a-z])patch/i.test(name) && objects.some(lacksImage);
  return isPatch
    ? notChecked(name, 'This looks like a patch. Name it to check it as a whole object.', { file: name })
    : undefined;
}

/** Whether a found file is a manifest; or a note, if it would be one but for a fault or a gap. */
export function classifyManifest(file: string, files: Files): boolean | Note {
  const name = files.name(file);
  try {
    const text = manifestText(file, files) ?? '';
    const objects = readObjects(text, '', name, files.limits);
    const isManifest = objects.some(({ reference: { apiVersion } }) => apiVersion && !TOOL_CONFIG.test(apiVersion));
    return (
      isManifest &&
      (placeholderNote(objects, name, ANY_PLACEHOLDER) ?? yttNote(text, name) ?? patchNote(objects, name) ?? true)
    );
  } catch (error) {
    return notChecked(name, messageOf(error), error instanceof InputError ? error.location : { file: name });
  }
}

/** A note if a file of a kustomization holds a ${VARIABLE}, which Flux or envsubst fills in after the build. */
export function awaitsSubstitution(file: string, files: Files): Note | undefined {
  const name = files.name(file);
  // If it cannot be read, building it reports the fault.
  const text = orNothing(() => manifestText(file, files));
  if (!text?.includes('${')) return undefined;
  return orNothing(() => placeholderNote(readObjects(text, '', name, files.limits), name, VARIABLE));
}
