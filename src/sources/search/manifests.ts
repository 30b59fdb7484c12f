import type { Note } from '../../model/api.ts';
import { coreContainersOf, placeOfObject, type RenderedObject } from '../../model/object.ts';
import { readObjects } from '../../render/objects/read.ts';
import { misspeltHeadKey } from '../../render/objects/slips.ts';
import { valueAt } from '../../support/data.ts';
import { InputError, messageOf, orNothing } from '../../support/errors.ts';
import type { Files } from '../../support/files.ts';
import { lineIndexAt } from '../../support/yaml/documents.ts';
import { INVISIBLE } from '../../support/yaml/invisible.ts';
import {
  ANY_PLACEHOLDER,
  notCheckedNote,
  placeholderAt,
  placeholderIn,
  placeholderInText,
  VARIABLE,
} from './placeholders.ts';

/** Files in the form of an object that configure a tool, and are never sent to a cluster. */
const TOOL_CONFIG = /^(?:kustomize\.config\.k8s\.io|skaffold|kind\.x-k8s\.io|eksctl\.io|k3d\.io|backstage\.io)\//;

/** A value that ytt fills in. To YAML it is a comment. */
const YTT_VALUE = /: +#@ /;

/** In any case, and whatever unseen characters stand beside it, since such a slip must not hide the file. */
const mentions = (key: string, start = '(?:^|[{,])[ \\t]*') =>
  new RegExp(`${start}${INVISIBLE}*["']?${key}["']?${INVISIBLE}*[ \\t]*:`, 'im');
const [API_VERSION, KIND, CONTAINERS] = [mentions('apiVersion'), mentions('kind'), mentions('containers')];

/** At the top of a document: unindented in YAML, or at the start in JSON. */
const TOP_API_VERSION = new RegExp(
  String.raw`${mentions('apiVersion', String.raw`(?:^\t*|^\{\s*(?:"kind": *"\w+",\s*)?)`).source}\s*["']?(\S*)`,
  'gim',
);

/** A found file's text if, at a glance, it holds Kubernetes objects. Throws an InputError if it cannot be read. */
function manifestText(file: string, files: Files): string | undefined {
  const name = files.name(file);
  const reason = files.outsideReason(file);
  if (reason) throw new InputError(`This link ${reason}.`, { file: name });
  if (!files.isFile(file)) return undefined;
  const text = files.text(file);
  return [API_VERSION, KIND, CONTAINERS].filter((key) => key.test(text)).length >= 2 ? text : undefined;
}

export function looksLikeManifest(file: string, files: Files): boolean {
  const text = orNothing(() => manifestText(file, files)) ?? '';
  return API_VERSION.test(text) && KIND.test(text);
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
    ? notCheckedNote(name, 'This looks like a patch. Name it to check it as a whole object.', { file: name })
    : undefined;
}

/** A chart may let its values choose a workload's apiVersion and kind. */
function valuesNote(objects: RenderedObject[], name: string): Note | undefined {
  const keys = objects.flatMap(({ object }) => Object.keys(object));
  return keys.some((key) => /^(?:metadata|spec)$/i.test(key))
    ? undefined
    : notCheckedNote(name, "This has no metadata, so it may be a chart's values. Name it to check it.", { file: name });
}

/** Whether it is for a cluster, even if it lacks a part of its head. */
function isMeantForCluster({ reference: { apiVersion }, object }: RenderedObject): boolean {
  if (apiVersion) return !TOOL_CONFIG.test(apiVersion);
  return Boolean(misspeltHeadKey(object) ?? coreContainersOf(object)?.every((one) => valueAt(one, ['image'])));
}

/** A manifest that does not parse is still a source, so that it fails as it does when it is named. */
function classifyUnparsed(text: string, name: string, error: unknown): boolean | Note {
  const versions = [...text.trimStart().matchAll(TOP_API_VERSION)].map(([, version = '']) => version);
  if (text !== '' && !API_VERSION.test(text)) return false;
  if (versions.length > 0 && versions.every((version) => TOOL_CONFIG.test(version))) return false;
  const location = (error instanceof InputError && error.location) || { file: name };
  if (versions.length === 0) return notCheckedNote(name, messageOf(error), location);
  const line = placeholderInText(text, location.line);
  return line ? placeholderAt({ file: name, line }) : (yttNote(text, name) ?? true);
}

/** Whether a found file is a manifest; or a note, if it may be one that cannot be checked as it is. */
export function classifyManifest(file: string, files: Files, isBesideChart = false): boolean | Note {
  const name = files.name(file);
  let text = '';
  try {
    text = manifestText(file, files) ?? '';
    const objects = readObjects(text, '', name, files.limits);
    if (!objects.some(isMeantForCluster)) return false;
    const note = placeholderNote(objects, name, ANY_PLACEHOLDER) ?? yttNote(text, name) ?? patchNote(objects, name);
    return note ?? (isBesideChart ? valuesNote(objects, name) : undefined) ?? true;
  } catch (error) {
    return classifyUnparsed(text, name, error);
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
