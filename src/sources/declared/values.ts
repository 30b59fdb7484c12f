// Helm is handed the values as they were built. The layers say where each of them is written.
import { omit } from 'es-toolkit';
import type { GivenValues, ValuesLayer } from '../../model/chart.ts';
import { holdsUnknown, withoutEncrypted } from '../../model/unknown.ts';
import { layersIn, mergeLayers, parseAssignments } from '../../render/helm/values.ts';
import { isMapping, type KeyPath, type Mapping, once, valueAt } from '../../support/data.ts';
import { logLoss } from '../../support/debug.ts';
import { InputError } from '../../support/errors.ts';
import type { Files } from '../../support/files.ts';
import { overlay, startsWithKeys, withValueAt } from '../../support/keys.ts';
import { documentOf, documentsOf, readYamlFile, type YamlPlace } from '../../support/yaml/place.ts';
import type { Field } from './field.ts';

const USER = { role: 'user', scope: [] } satisfies Partial<ValuesLayer>;

/** The part of the built values whose keys a writer has. */
function projected(built: unknown, written: unknown): unknown {
  if (!isMapping(built) || !isMapping(written)) return built;
  const shared = Object.keys(written).filter((key) => Object.hasOwn(built, key));
  return Object.fromEntries(shared.map((key) => [key, projected(built[key], written[key])]));
}

function layerAt(at: YamlPlace, built: Mapping): ValuesLayer {
  return { ...USER, at, values: isMapping(at.value) ? (projected(built, at.value) as Mapping) : {} };
}

/** The paths to what Helm replaces whole: scalars, lists and empty mappings. */
function pathsIn(value: unknown, path: KeyPath = []): KeyPath[] {
  const entries = isMapping(value) ? Object.entries(value) : [];
  if (entries.length > 0) return entries.flatMap(([key, item]) => pathsIn(item, [...path, key]));
  return path.length > 0 ? [path] : [];
}

/** A layer for each place, and above them one for what came from elsewhere, such as a JSON patch. */
function layersFrom(
  built: Mapping,
  places: YamlPlace[],
  placeOf: (path: KeyPath) => YamlPlace | undefined,
  isElsewhere: (path: KeyPath) => boolean = () => false,
): ValuesLayer[] {
  const layers = places.filter(({ file }) => file).map((at) => layerAt(at, built));
  const isWritten = (path: KeyPath) => layers.some(({ values }) => valueAt(values, path) !== undefined);
  const rest = pathsIn(built).filter((path) => !isWritten(path) || isElsewhere(path));
  const values = rest.reduce((all, path) => withValueAt(all, path, valueAt(built, path)) as Mapping, {});
  return rest.length > 0 || layers.length === 0 ? [...layers, { ...USER, values, placeOf }] : layers;
}

const given = (text: string, layers: () => ValuesLayer[]): GivenValues => ({
  role: 'user',
  text: () => text,
  layers: once(layers),
});

/** Values that are a mapping in the declaration. Where there is none, this is where a fix would put one. */
export function inlineValues(field: Field): GivenValues {
  const built = field.mapping();
  return given(JSON.stringify(built), () => {
    const writers = field.writers();
    const isWithinWriter = (place: YamlPlace) =>
      writers.some(({ document, path }) => document === place.document && startsWithKeys(place.path, path));
    const isElsewhere = (path: KeyPath) =>
      !field
        .at(...path)
        .writers()
        .every(isWithinWriter);
    const places = writers.length > 0 ? writers : [field.writer() ?? []].flat();
    return layersFrom(built, places, (path) => field.at(...path).writer(), isElsewhere);
  });
}

/** One value that a field of the declaration gives. */
export function singleValue(values: Mapping, field: Field): GivenValues {
  return given(JSON.stringify(values), () => [{ ...USER, values, placeOf: () => field.writer() }]);
}

/** What --set makes of these changes, above the values `below`. */
export function assignedValues(changes: { path: KeyPath; value: unknown }[], below: GivenValues[], field: Field) {
  return singleValue(overlay(mergeLayers(below.flatMap(({ layers }) => layers())), changes), field);
}

/** The changes that --set-file makes: `name` is read as for --set, and the text is not. */
export const assignedText = (name: string, text: string) =>
  parseAssignments(`${name}=x`, 'setString').map(({ path }) => ({ path, value: text }));

/** A values file that `field` names, and that is not in the working tree. */
export function fixedValues(text: string, field: Field, files: Files): GivenValues {
  return singleValue(mappingIn(withoutEncrypted(text), field, files), field);
}

function mappingIn(text: string, field: Field, files: Files): Mapping {
  try {
    const odd = documentsOf({ text, name: '' }, files.limits).find(({ value }) => value !== null && !isMapping(value));
    if (odd && !holdsUnknown(odd.value)) throw odd.fault('Helm needs a mapping. Write KEY: VALUE pairs.');
    return mergeLayers(layersIn({ text, name: '' }, USER, files.limits));
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    throw field.fault(`Line ${error.location?.line ?? 1} of these values: ${error.message}`);
  }
}

/** Values that are a text of YAML: in a string of the declaration, or in the `file` that such a string was made from. */
export function textValues(text: string, field: Field, files: Files, file?: string): GivenValues {
  const legible = withoutEncrypted(text);
  const built = omit(mappingIn(legible, field, files), legible === text ? [] : ['sops']);
  const documents = (): YamlPlace[] => {
    const holder = field.writers().at(-1);
    // A change would break the checksum of an encrypted file, and base64 has no lines.
    if (legible !== text || (!file && field.path[0] === 'data' && field.owner.reference.kind === 'Secret')) return [];
    const written = file
      ? readYamlFile(file, files)
      : holder && { ...holder.document.file, text: holder.text(), holder };
    if (!written) return [];
    try {
      const places = documentsOf(written, files.limits).filter(({ value }) => isMapping(value));
      return places.length > 0 ? places : [documentOf(written)];
    } catch (error) {
      // It may be YAML only once its variables are filled in.
      return logLoss('the lines of values', error) ?? [];
    }
  };
  const placeOf = (path: KeyPath) => (file ? documentOf(readYamlFile(file, files)).at(...path) : field.writer());
  return given(JSON.stringify(built), () => layersFrom(built, documents(), placeOf));
}

/** Whether a fix could be written to any of these. */
export function isEditable(values: GivenValues[]): boolean {
  return values.some(({ layers }) => layers().some(({ at }) => at?.file));
}
