import path from 'node:path';
import type { Overlay } from '../../model/release.ts';
import { isMapping, once } from '../../support/data.ts';
import { statOf } from '../../support/disk.ts';
import type { Place } from '../../support/errors.ts';
import type { Files } from '../../support/files.ts';
import type { Limits } from '../../support/limits.ts';
import { documentOf, readDocuments, type YamlPlace } from '../../support/yaml/place.ts';

/** Something that a kustomization loads. */
export interface Reference {
  /** As it is written. */
  address: string;
  /** Absolute. Absent for a URL or a git repository. */
  file?: string;
  /** The field that names it, in lower case. */
  field: string;
  /** It configures a transformer or generator, and so may load more. */
  configures: boolean;
  at: YamlPlace;
  location: () => Place | undefined;
}

/** A kustomization file, or a plugin's configuration. */
export interface Kustomization {
  /** Its first document that is not empty. */
  top?: YamlPlace;
  references: Reference[];
}

export const KUSTOMIZATION_FILES = ['kustomization.yaml', 'kustomization.yml', 'Kustomization'];

const PLUGIN_FIELDS = new Set(['generators', 'transformers', 'validators']);

/** The fields, of a kustomization and of a built-in plugin's configuration, that hold paths. In lower case. */
const PATH_FIELDS = new Set([
  ...PLUGIN_FIELDS,
  ...['resources', 'bases', 'components', 'crds', 'configurations', 'patchesstrategicmerge'],
  ...['path', 'paths', 'files', 'env', 'envs', 'targetfilepath'],
]);

/** The fields whose entries have path fields of their own. */
const NESTING_FIELDS = /^(?:patches|patchesjson6902|replacements|openapi|configmapgenerator|secretgenerator)$/;

const REMOTE = /^(?:git::)?(?:[a-z][a-z\d+.-]+:\/\/|[\w.-]+@[\w.-]+[:/]|github\.com[:/])/i;

export function kustomizationIn(folder: string): string | undefined {
  if (!statOf(folder)?.isDirectory()) return undefined;
  return KUSTOMIZATION_FILES.map((name) => path.join(folder, name)).find((file) => statOf(file)?.isFile());
}

/** Kustomize matches field names in any case. */
function referencesIn(place: YamlPlace, folder: string, limits: Limits): Reference[] {
  const { value } = place;
  if (!isMapping(value)) return [];
  const inner = (item: YamlPlace) => referencesIn(item, folder, limits);
  if (Array.isArray(value.items)) return place.items('items').flatMap(inner);
  return Object.keys(value).flatMap((key) => {
    const field = key.toLowerCase();
    const configures = PLUGIN_FIELDS.has(field);
    return (Array.isArray(value[key]) ? place.items(key) : [place.at(key)]).flatMap((at): Reference[] => {
      if (NESTING_FIELDS.test(field)) return inner(at);
      if (!PATH_FIELDS.has(field) || typeof at.value !== 'string') return [];
      // A generator's file may be given as KEY=PATH.
      const address = field === 'files' ? at.value.slice(at.value.indexOf('=') + 1) : at.value;
      if (/\n|^\s*\{/.test(address)) return configures ? at.documentsInText(limits).flatMap(inner) : [];
      const file = REMOTE.test(address) ? undefined : path.resolve(folder, address);
      return [{ address, file, field, configures, at, location: () => at.location() }];
    });
  });
}

/** What `file` loads is relative to `folder`. */
export function readKustomization(file: string, folder: string, files: Files): Kustomization {
  const documents = readDocuments(file, files);
  const references = documents.flatMap((document) => referencesIn(document, folder, files.limits));
  return { top: documents.find(({ value }) => value), references };
}

/** A controller's kustomization. What it shares with the folder's `own` keeps the lines of that file. */
export function overlaidKustomization(
  overlay: Overlay,
  own: string | undefined,
  folder: string,
  files: Files,
): Kustomization {
  const top = documentOf({ text: JSON.stringify(overlay.kustomization) });
  const written = once(() => (own ? readKustomization(own, folder, files).references : []));
  const references = referencesIn(top, folder, files.limits).map((reference) => ({
    ...reference,
    location: () =>
      written()
        .find(({ address }) => address === reference.address)
        ?.location() ?? overlay.location(),
  }));
  return { top, references };
}

/** Where Kustomize looks for the chart of an entry of `helmCharts`: a folder from the kustomization's, and one in that. */
export function chartFolderOf(entry: Pick<YamlPlace, 'text'>, top?: YamlPlace): { home: string; chart: string } {
  const [name, repository, version] = [entry.text('name'), entry.text('repo'), entry.text('version')];
  return {
    home: top?.text('helmGlobals', 'chartHome') || 'charts',
    chart: repository && version ? `${name}-${version}/${name}` : name,
  };
}
