// The built-in APIs of Kubernetes. scripts/api-table.ts makes the table from a real API server.
import table from '../../api/kubernetes.json' with { type: 'json' };
import { valueAt } from '../support/data.ts';
import { listAt, textAt } from './fields.ts';

/** The part of OpenAPI that Kubernetes uses, for its own types and in a CRD. */
export interface Schema {
  /** In the table: the name of another type. */
  $ref?: string;
  type?: string | string[];
  format?: string;
  default?: unknown;
  nullable?: boolean;
  enum?: unknown[];
  pattern?: string;
  required?: string[];
  properties?: Record<string, Schema>;
  additionalProperties?: Schema | boolean;
  items?: Schema;
  oneOf?: Schema[];
  'x-kubernetes-list-type'?: string;
  'x-kubernetes-list-map-keys'?: string[];
  'x-kubernetes-int-or-string'?: boolean;
  'x-kubernetes-embedded-resource'?: boolean;
  'x-kubernetes-preserve-unknown-fields'?: boolean;
  'x-kubernetes-validations'?: unknown[];
}

export interface BuiltInKind {
  /** These two are absent where the table's own version does not serve the kind. */
  type?: string;
  namespaced?: boolean;
  /** The first minor version that serves it by default, and the first that no longer does. */
  since?: number;
  removed?: number;
  /** The apiVersion that has taken its place. */
  successor?: string;
}

export interface ApiTable {
  /** Of the server that it was made from. */
  minor: number;
  /** By `APIVERSION/KIND`. */
  kinds: Record<string, BuiltInKind>;
  types: Record<string, Schema>;
}

export const API_TABLE: ApiTable = table;

/** `GROUP/VERSION/Kind`, as Helm and profiles spell it. */
export const apiOf = ({ apiVersion, kind }: { apiVersion: string; kind: string }) => `${apiVersion}/${kind}`;

/** The built-in APIs that a version of Kubernetes serves by default. */
export function apisServedBy(minor: number): string[] {
  return Object.entries(API_TABLE.kinds).flatMap(([api, { type, since = type ? 0 : Infinity, removed = Infinity }]) =>
    since <= minor && minor < removed ? api : [],
  );
}

const API = /^[\w.-]+\/\w+(?:\/\w+)?$/;

/** What a CRD serves, or a list of them, in both forms that Helm matches. */
export function apisDefinedBy(object: unknown): string[] {
  if (textAt(object, ['kind']) !== 'CustomResourceDefinition') return listAt(object, ['items']).flatMap(apisDefinedBy);
  const [group = '', kind = ''] = [textAt(object, ['spec', 'group']), textAt(object, ['spec', 'names', 'kind'])];
  const served = listAt(object, ['spec', 'versions']).filter((version) => valueAt(version, ['served']) === true);
  return [...served.map((version) => textAt(version, ['name'])), textAt(object, ['spec', 'version'])]
    .flatMap((version) => (version ? [`${group}/${version}`, `${group}/${version}/${kind}`] : []))
    .filter((api) => API.test(api));
}
