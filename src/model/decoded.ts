// What the built-in rules are told of an object's API and of its schema.
import type { KeyPath, Mapping } from '../support/data.ts';
import type { Timing } from './release-data.ts';

/** Who serves the object's `apiVersion` and `kind`. */
export interface ApiFacts {
  /**
   * `built-in`: Kubernetes, in some version. `stated`: the profile lists it. `defined`: a CRD or an APIService of the
   * release or its cluster. `other`: a cluster may have it. `none`: no cluster can.
   */
  served: 'built-in' | 'stated' | 'defined' | 'other' | 'none';
  namespaced?: boolean;
  /** The first minor version without it, and the apiVersion that took its place. */
  removed?: number;
  successor?: string;
  /** Where the profile's Kubernetes is too old for it: the first minor version with it. */
  since?: number;
  /** With `other`: a release of the cluster could not be rendered, and may bring its CRD. */
  mayBeShared?: boolean;
  /** With `none`: the built-in kind that it is most likely a slip for. */
  meant?: { apiVersion: string; kind: string };
  /** With `other`: the versions that the CRD of its kind does serve. */
  versions?: string[];
  /** With `defined`, where only a template of its own chart defines it: when that is created. */
  template?: Timing & { name: string };
  /** The profile's Kubernetes is newer than the table, so it may know more fields and values. */
  isNewer?: boolean;
}

/** Where a value is not as its schema has it. */
export interface SchemaFault {
  /** Keys into `stored`. */
  keys: KeyPath;
  /** `pattern` is yet to be tried: Rego has the server's dialect of regular expressions, and JavaScript has not. */
  keyword: 'type' | 'required' | 'enum' | 'unknown' | 'repeated' | 'null' | 'base64' | 'json' | 'pattern' | 'other';
  /** The built-in type that has the field. */
  holder?: string;
  /** A list or a mapping is emptied. Absent for a Secret's data. */
  value?: unknown;
  /** As the keyword has it: the types, the values, the known fields, the keys of an item, the pattern or the rule. */
  wanted: unknown[];
}

/** An object as the API server reads it. */
export interface Decoded {
  /**
   * `pod` is the workload's pod spec, and `object` the rest. What is null or unknown to the schema is left out, an
   * absent struct is empty, and null stands for a value that is at fault or that only the cluster knows.
   */
  stored: { object: Mapping; pod?: Mapping };
  /** By built-in type: the keys into `stored` of each value of that type. */
  places: Record<string, KeyPath[]>;
  faults: SchemaFault[];
  /** The pod was read as a part of its object, and so by the schema that the server holds it to. */
  isPodOwn?: boolean;
  /** The size of a ConfigMap's or a Secret's data, and of the annotations. */
  bytes: { data: number; annotations: number };
}

/** Beside the object, for our own rules. */
export interface ValidityInput {
  api?: ApiFacts;
  decoded?: Decoded;
  /** Argo CD applies it. */
  synced?: true;
  /** Helm installs it, and the chart has rendered an object of its kind and name before. */
  isRepeated?: boolean;
}
