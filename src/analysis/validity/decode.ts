// Holds an object to its schema, and hands the rules what it finds.
import { mapValues, omit, sum } from 'es-toolkit';
import type { Decoded, SchemaFault } from '../../model/decoded.ts';
import { type RenderedObject, wholeObject } from '../../model/object.ts';
import type { Release } from '../../model/release.ts';
import { holdsUnknown, unknownValue } from '../../model/unknown.ts';
import type { Workload } from '../../model/workload.ts';
import { isDefinition, skimmedDefinition } from '../../render/objects/definitions.ts';
import {
  asMapping,
  getOrSet,
  isMapping,
  type KeyPath,
  type Mapping,
  memoizeWeakly,
  valueAt,
} from '../../support/data.ts';
import { orNothing } from '../../support/errors.ts';
import { samePath, startsWithKeys, withValueAt } from '../../support/keys.ts';
import type { ServedApi } from './apis.ts';
import { Decoder } from './decoder.ts';

/** What SOPS has encrypted, and what Argo CD's plugin for Vault fills in. */
const FILLED_IN = /^ENC\[AES256_GCM,|<path:[^>]+>/;

/** A variable in these is reported, as the pod cannot be placed without its value. */
const PLACING = /^(?:replicas|resources|nodeSelector|tolerations|affinity)$/;

/** Nothing says who applies a loose manifest or kustomization, so Flux or envsubst may yet fill in its variables. */
const awaitsVariables = ({ kind, controller }: Release) => kind !== 'chart' && !controller;

function unknownTextsOf(release: Release) {
  return (text: string, keys: KeyPath) =>
    holdsUnknown(text) ||
    FILLED_IN.test(text) ||
    (awaitsVariables(release) && text.includes('${') && !keys.some((key) => PLACING.test(String(key))));
}

/** As it is sent to the server. A field that was set aside for being unknown is there, whatever its value. */
function sentObject(rendered: RenderedObject): Mapping {
  const whole = isDefinition(rendered) ? skimmedDefinition(rendered) : wholeObject(rendered);
  const absent = (rendered.unknown ?? []).filter((path) => valueAt(whole, path) === undefined);
  const object = asMapping(absent.reduce<unknown>((own, path) => withValueAt(own, path, unknownValue('')), whole));
  return isMapping(object.sops) ? omit(object, ['sops']) : object;
}

const DATA_FIELDS = { data: 'utf8', stringData: 'utf8', binaryData: 'base64' } as const;

const textsIn = (value: unknown) => Object.values(asMapping(value)).filter((own) => typeof own === 'string');

function bytesOf(object: Mapping): Decoded['bytes'] {
  const encodings = object.kind === 'Secret' ? { ...DATA_FIELDS, data: 'base64' as const } : DATA_FIELDS;
  const annotations = asMapping(valueAt(object, ['metadata', 'annotations']));
  const sizeOf = (texts: string[], encoding?: BufferEncoding) =>
    sum(texts.map((own) => Buffer.byteLength(own, encoding)));
  return {
    data: sum(Object.entries(encodings).map(([field, encoding]) => sizeOf(textsIn(object[field]), encoding))),
    annotations: sizeOf([...Object.keys(annotations), ...textsIn(annotations)]),
  };
}

/** The rules learn only whether an entry is empty, so none can quote it. */
function withoutData(stored: Mapping): Mapping {
  const blank = (entries: unknown) => (isMapping(entries) ? mapValues(entries, (text) => text && '*') : entries);
  return mapValues(stored, (value, field) => (field in DATA_FIELDS ? blank(value) : value));
}

const DOCKER_KEYS: Mapping = {
  'kubernetes.io/dockerconfigjson': '.dockerconfigjson',
  'kubernetes.io/dockercfg': '.dockercfg',
};

function holdsJsonObject(text: string): boolean {
  const value = orNothing((): unknown => JSON.parse(text));
  return value === null || isMapping(value);
}

/** The server parses the login of a pull secret. */
function loginFaults(secret: Mapping, stored: Mapping): SchemaFault[] {
  const key = valueAt(DOCKER_KEYS, [String(secret.type)]) as string | undefined;
  if (key === undefined) return [];
  const field = valueAt(stored, ['stringData', key]) === undefined ? 'data' : 'stringData';
  if (typeof valueAt(stored, [field, key]) !== 'string') return [];
  const written = (valueAt(secret, [field, key]) ?? '') as string;
  const text = field === 'data' ? Buffer.from(written, 'base64').toString() : written;
  return holdsJsonObject(text) || holdsUnknown(text)
    ? []
    : [{ keys: ['object', field, key], keyword: 'json', wanted: [] }];
}

const withoutValue = (fault: SchemaFault) => (fault.keys[1] === 'metadata' ? fault : omit(fault, ['value']));

/** Moves the pod's spec out of the object, so that the rules find it in one place whatever the kind. */
function withPodApart({ stored: { object }, places, faults, bytes }: Decoded, path: KeyPath): Decoded {
  const prefix = ['object', ...path];
  const moved = (keys: KeyPath) => (startsWithKeys(keys, prefix) ? ['pod', ...keys.slice(prefix.length)] : keys);
  return {
    stored: { object: asMapping(withValueAt(object, path, {})), pod: asMapping(valueAt(object, path)) },
    places: mapValues(places, (all) => all.map(moved)),
    faults: faults.map((fault) => ({ ...fault, keys: moved(fault.keys) })),
    isPodOwn: true,
    bytes,
  };
}

interface ToDecode {
  rendered: RenderedObject;
  workload?: Workload;
  /** An object with several pods is itself judged with the first. */
  isFirst: boolean;
}

/** Of a kind with no schema at hand, only the metadata and the pod are read. */
function decodeAnew({ rendered, workload, isFirst }: ToDecode, api: ServedApi, release: Release) {
  const decoder = new Decoder(unknownTextsOf(release));
  const { places, faults } = decoder;
  const schema = isFirst ? api.schema?.() : undefined;
  const sent = api.type || schema ? sentObject(rendered) : rendered.object;
  const head = () =>
    isFirst ? { metadata: decoder.builtIn(sent.metadata, 'ObjectMeta', ['object', 'metadata']) } : {};
  const object = api.type ? asMapping(decoder.builtIn(sent, api.type, ['object'])) : head();
  if (schema) decoder.custom(sent, schema, ['object']);

  const bytes = bytesOf(api.type ? sent : {});
  let decoded: Decoded = { stored: { object: withoutData(object) }, places, faults, bytes };
  if (api.type === 'Secret') decoded.faults = [...faults.map(withoutValue), ...loginFaults(sent, object)];
  if (workload && places.PodSpec?.some((keys) => samePath(keys.slice(1), workload.path)))
    decoded = withPodApart(decoded, workload.path);
  else if (workload && !api.type)
    decoded.stored.pod = asMapping(decoder.builtIn(workload.pod.spec, 'PodSpec', ['pod']));
  return { decoded, skippedCel: decoder.skippedCel };
}

const decodedBefore = memoizeWeakly<Mapping, Map<string, ReturnType<typeof decodeAnew>>>(() => new Map());

/** Most objects of a built-in kind are the same in each render of a chart, and on each profile. */
export function decode(subject: ToDecode, api: ServedApi, release: Release) {
  const anew = () => decodeAnew(subject, api, release);
  if (!api.type) return anew();
  const key = JSON.stringify([api.type, subject.workload?.path, awaitsVariables(release)]);
  return getOrSet(decodedBefore(sentObject(subject.rendered)), key, anew);
}
