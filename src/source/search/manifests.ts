import type { Location, Note } from '../../api.ts';
import type { Settings } from '../../settings/types.ts';
import { InputError, messageOf } from '../../support/errors.ts';
import { readText, statOf } from '../../support/files.ts';
import { displayPath } from '../../support/paths.ts';
import { lineOfPath, parseYamlTree } from '../../support/yaml.ts';
import { trespass } from '../confine.ts';
import { readObjects } from '../objects.ts';
import type { RenderedObject } from '../types.ts';
import { ANY_PLACEHOLDER, placeholderIn, VARIABLE } from './placeholders.ts';

/** Files in the form of an object that configure a tool, and are never sent to a cluster. */
const TOOL_CONFIG = /^(?:kustomize\.config\.k8s\.io|skaffold|kind\.x-k8s\.io|eksctl\.io|k3d\.io|backstage\.io)\//;

const mentions = (key: string) => new RegExp(String.raw`(?:^|[{,])[ \t]*["']?${key}["']?[ \t]*:`, 'm');
const [API_VERSION, KIND] = [mentions('apiVersion'), mentions('kind')];

/** A found file's text if, at a glance, it holds Kubernetes objects. Throws an InputError if it cannot be read. */
function glanceAt(file: string, root: string, { cwd, limits }: Settings): string | undefined {
  const name = displayPath(cwd, file);
  const reason = trespass(file, root);
  if (reason) throw new InputError(`This link ${reason}.`, { file: name });
  if (!statOf(file)?.isFile()) return undefined;
  const text = readText(file, name, limits);
  return API_VERSION.test(text) && KIND.test(text) ? text : undefined;
}

export function looksLikeManifest(file: string, root: string, settings: Settings): boolean {
  try {
    return glanceAt(file, root, settings) !== undefined;
  } catch {
    return false;
  }
}

function notChecked(source: string, message: string, location?: Location): Note {
  return { source, message: `Not checked. ${message}`, location };
}

function placeholderNote(objects: RenderedObject[], name: string, pattern: RegExp): Note | undefined {
  for (const { object, text, line, pathInDocument } of objects) {
    const keys = placeholderIn(object, pattern);
    if (!keys) continue;
    const location = { file: name, line: line + lineOfPath(parseYamlTree(text), [...pathInDocument, ...keys]) - 1 };
    const remedy = 'Fill it in first, and pipe the result to `arch-lint -`.';
    return notChecked(name, `This holds a placeholder for another tool. ${remedy}`, location);
  }
  return undefined;
}

/** Whether a found file is a manifest; or a note, if it would be one but for a fault or a placeholder. */
export function vetManifest(file: string, root: string, settings: Settings): boolean | Note {
  const name = displayPath(settings.cwd, file);
  try {
    const objects = readObjects(glanceAt(file, root, settings) ?? '', '', name, settings.limits);
    const isManifest = objects.some(({ reference: { apiVersion } }) => apiVersion && !TOOL_CONFIG.test(apiVersion));
    return isManifest && (placeholderNote(objects, name, ANY_PLACEHOLDER) ?? true);
  } catch (error) {
    return notChecked(name, messageOf(error), error instanceof InputError ? error.location : { file: name });
  }
}

/** A note if a file of a kustomization holds a ${VARIABLE}, which Flux or envsubst fills in after the build. */
export function awaitsSubstitution(file: string, root: string, settings: Settings): Note | undefined {
  const name = displayPath(settings.cwd, file);
  try {
    const text = glanceAt(file, root, settings);
    return text?.includes('${')
      ? placeholderNote(readObjects(text, '', name, settings.limits), name, VARIABLE)
      : undefined;
  } catch {
    // Building it reports the fault.
    return undefined;
  }
}
