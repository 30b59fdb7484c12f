// Makes api/kubernetes.json of what a running API server says of itself.
import { mapValues, pick } from 'es-toolkit';
import type { ApiTable, BuiltInKind, Schema } from '../../src/model/api-table.ts';
import { compareText, sortedEntries } from '../../src/support/data.ts';
import { ADDED, REMOVED } from './history.ts';

interface Published extends Schema {
  allOf?: Published[];
  'x-kubernetes-group-version-kind'?: { group: string; version: string; kind: string }[];
}

/** The body of a GET, parsed. */
export type Get = <Body>(url: string) => Promise<Body>;

/** Where several groups have a type of one name, the first of these keeps it. The others' get a prefix. */
const FIRST = ['core.v1', 'rbac.v1', 'admissionregistration.v1', 'autoscaling.v2', 'storage.v1'];

function namesOf(ids: string[]): Map<string, string> {
  const rank = (id: string) => FIRST.findIndex((group) => id.includes(`.${group}.`)) + 1 || FIRST.length + 1;
  const names = new Map<string, string>();
  for (const id of ids.toSorted((a, b) => rank(a) - rank(b) || compareText(a, b))) {
    const [short = '', long = ''] = [1, 3].map((words) => id.split('.').slice(-words).join('.'));
    names.set(id, [...names.values()].includes(short) ? long : short);
  }
  return names;
}

/** Without descriptions, and with short names in references. */
function compact(schema: Published, refer: (id: string) => string): Schema {
  const { properties, items, additionalProperties, oneOf, format } = schema;
  const reference = (schema.allOf?.[0] ?? schema).$ref?.split('/').at(-1);
  const isKeyed = schema['x-kubernetes-list-type'] !== 'atomic';
  return {
    $ref: reference && refer(reference),
    type: oneOf?.flatMap(({ type }) => type ?? []) ?? schema.type,
    format: ['int32', 'byte', 'date-time'].includes(format ?? '') ? format : undefined,
    // An empty text and a zero say no more than absence does.
    default: schema.default || undefined,
    ...pick(schema, ['enum', 'required']),
    ...(isKeyed && pick(schema, ['x-kubernetes-list-type', 'x-kubernetes-list-map-keys'])),
    properties: properties && mapValues(properties, (field) => compact(field, refer)),
    items: items && compact(items, refer),
    additionalProperties: typeof additionalProperties === 'object' ? compact(additionalProperties, refer) : undefined,
  };
}

function withHistory(served: Record<string, BuiltInKind>): Record<string, BuiltInKind> {
  const kinds = { ...served };
  const each = (rows: typeof ADDED) =>
    rows.flatMap(([apiVersion, names, minor]) => names.split(' ').map((kind) => ({ apiVersion, kind, minor })));
  for (const { apiVersion, kind, minor } of each(ADDED))
    kinds[`${apiVersion}/${kind}`] = { ...kinds[`${apiVersion}/${kind}`], since: minor };
  for (const { apiVersion, kind, minor } of each(REMOVED)) {
    const successors = Object.keys(served).filter((api) => api.endsWith(`/${kind}`) && !api.startsWith('v1/'));
    const successor = successors
      .sort(compareText)
      .at(-1)
      ?.replace(/\/\w+$/, '');
    kinds[`${apiVersion}/${kind}`] = { ...kinds[`${apiVersion}/${kind}`], removed: minor, successor };
  }
  return kinds;
}

export async function tableOf(get: Get): Promise<ApiTable> {
  const { paths } = await get<{ paths: Record<string, unknown> }>('/openapi/v3');
  const published: Record<string, Published> = {};
  const roots: { api: string; id: string; namespaced: boolean }[] = [];
  for (const path of Object.keys(paths).filter((own) => /^(?:api|apis\/[^/]+)\/v\d+$/.test(own))) {
    const { schemas } = (await get<{ components: { schemas: typeof published } }>(`/openapi/v3/${path}`)).components;
    const { resources } = await get<{ resources: { name: string; kind: string; namespaced: boolean }[] }>(`/${path}`);
    Object.assign(published, schemas);
    for (const { kind, namespaced } of resources.filter(({ name }) => !name.includes('/'))) {
      const api = `${path.replace(/^apis?\//, '')}/${kind}`;
      const isIt = ([, schema]: [string, Published]) =>
        schema['x-kubernetes-group-version-kind']?.some((own) =>
          `/${own.group}/${own.version}/${own.kind}`.endsWith(`/${api}`),
        );
      const [id] = Object.entries(schemas).find(isIt) ?? [];
      if (!id) throw new Error(`The server publishes no schema of ${api}.`);
      roots.push({ api, id, namespaced });
    }
  }

  const names = namesOf(Object.keys(published));
  const types: ApiTable['types'] = {};
  const refer = (id: string): string => {
    const name = names.get(id) ?? id;
    if (name in types) return name;
    // A type may hold itself.
    types[name] = {};
    types[name] = compact(published[id] ?? {}, refer);
    return name;
  };
  const served = Object.fromEntries(roots.map(({ api, id, namespaced }) => [api, { type: refer(id), namespaced }]));
  const { minor } = await get<{ minor: string }>('/version');
  return { minor: Number(minor), kinds: withHistory(served), types };
}

/** One line for each kind and type, so that a new version of Kubernetes gives a readable diff. */
export function printTable({ minor, kinds, types }: ApiTable): string {
  const lines = (entries: Record<string, unknown>) =>
    sortedEntries(entries)
      .map(([name, entry]) => `${JSON.stringify(name)}: ${JSON.stringify(entry)}`)
      .join(',\n');
  return `{\n"minor": ${minor},\n"kinds": {\n${lines(kinds)}\n},\n"types": {\n${lines(types)}\n}\n}\n`;
}
