// Reads a value along its schema as the API server does: it drops nulls, fills in defaults, and then validates.
import { API_TABLE, type Schema } from '../../model/api-table.ts';
import type { Decoded, SchemaFault } from '../../model/decoded.ts';
import {
  asList,
  asMapping,
  isEmpty,
  isMapping,
  type KeyPath,
  type Mapping,
  memoizeWeakly,
  valueAt,
} from '../../support/data.ts';
import { faultOf } from './keywords.ts';

/** No rule reads further into a text, and the cost of a call to the rules grows with its input. */
const LONGEST_TEXT = 512;

/** What the server reads for itself in a custom resource, whatever its schema says. */
const HEAD = ['apiVersion', 'kind', 'metadata'];

/** Go has no null for these, and takes their zero. */
const ZEROS: Mapping = { string: '', integer: 0, boolean: false, array: [], object: {} };

const isUnset = (value: unknown) => value === undefined || value === '' || (Array.isArray(value) && value.length === 0);
const brief = (value: unknown) => (typeof value === 'string' ? value.slice(0, LONGEST_TEXT) : value);
const emptied = (value: unknown) => (Array.isArray(value) ? [] : isMapping(value) ? {} : brief(value));

const fieldsOf = memoizeWeakly((properties: Record<string, Schema>) => Object.entries(properties));

interface Spot {
  keys: KeyPath;
  /** The built-in type that has this field. */
  holder?: string;
  /** It is a part of a status, which the server decodes and then discards. */
  isStatus?: boolean;
  /** An item of a list whose schema keeps unknown fields. */
  keepsUnknown?: boolean;
}

/** Gathers what it finds in one object. */
export class Decoder {
  readonly places: Decoded['places'] = {};
  readonly faults: SchemaFault[] = [];
  /** It has passed a value that a CRD has CEL rules for. */
  skippedCel = false;

  /** `isUnknown` tells a text that stands for a value which is filled in later. */
  constructor(private readonly isUnknown: (text: string, keys: KeyPath) => boolean) {}

  /** Gives the value as it is stored. */
  builtIn(value: unknown, type: string, keys: KeyPath): unknown {
    return this.#builtIn(value, { $ref: type }, { keys });
  }

  custom(object: Mapping, schema: Schema, keys: KeyPath): void {
    const properties = { ...schema.properties, status: {} };
    this.#custom(object, { ...schema, properties, 'x-kubernetes-embedded-resource': true }, { keys });
  }

  #report({ keys, holder }: Spot, keyword: SchemaFault['keyword'], value: unknown, wanted: unknown[] = []): null {
    this.faults.push({ keys, holder, keyword, value: emptied(value), wanted });
    return null;
  }

  #builtIn(given: unknown, reference: Schema, spot: Spot): unknown {
    // The OpenAPI says nothing of a CRD's `items`, which is a schema like any other.
    const type = reference.$ref === 'JSONSchemaPropsOrArray' ? 'JSONSchemaProps' : reference.$ref;
    const schema = type === undefined ? reference : (API_TABLE.types[type] ?? {});
    const value = given ?? ZEROS[String(schema.type)] ?? 0;
    if (typeof value === 'string' && this.isUnknown(value, spot.keys)) return null;
    const fault = faultOf(value, schema);
    // An empty text is how Go leaves a field unset.
    const isLeftUnset = value === '' && typeof spot.keys.at(-1) === 'string';
    if (fault && !(fault.keyword === 'enum' && (spot.isStatus || isLeftUnset)))
      return this.#report(spot, fault.keyword, value, fault.wanted);
    if (type !== undefined && type !== 'IntOrString' && !spot.isStatus) (this.places[type] ??= []).push(spot.keys);
    const { items, additionalProperties: entry } = schema;
    const below = (key: string | number) => ({ ...spot, keys: [...spot.keys, key] });
    if (items && Array.isArray(value)) {
      const stored = value.map((item, index) => this.#builtIn(item, items, below(index)));
      return this.#withRepeatsReported(stored, schema, spot);
    }
    if (!isMapping(value)) return emptied(value);
    if (schema.properties) return this.#struct(value, schema, { ...spot, holder: type });
    const entries = isMapping(entry) ? Object.entries(value) : [];
    return Object.fromEntries(entries.map(([key, item]) => [key, this.#builtIn(item, entry as Schema, below(key))]));
  }

  #struct(value: Mapping, { properties = {}, required = [] }: Schema, spot: Spot): Mapping {
    const stored: Mapping = {};
    const below = (key: string) => ({ ...spot, keys: [...spot.keys, key] });
    for (const [key, item] of Object.entries(value))
      if (!Object.hasOwn(properties, key)) this.#report(below(key), 'unknown', item, Object.keys(properties));
    for (const [key, field] of fieldsOf(properties)) {
      const isStatus = key === 'status' && field.$ref !== undefined;
      const item = (value[key] === '' && field.enum ? field.default : undefined) ?? value[key] ?? field.default;
      if (item == null || (isStatus && isEmpty(item))) continue;
      const own = this.#builtIn(item, field, isStatus ? { ...below(key), isStatus } : below(key));
      if (!isStatus) stored[key] = own;
    }
    // Where a zero is stored for an absent number, the rules judge the zero.
    for (const key of spot.isStatus ? [] : required) {
      if (!isUnset(stored[key])) continue;
      const { type } = properties[key] ?? {};
      if (type === 'integer' || type === 'boolean') stored[key] = ZEROS[type];
      else this.#report(below(key), 'required', undefined);
    }
    return stored;
  }

  #custom(value: unknown, schema: Schema, spot: Spot): unknown {
    if ((value === null && schema.nullable) || (typeof value === 'string' && this.isUnknown(value, spot.keys)))
      return value;
    if (!isEmpty(schema['x-kubernetes-validations'])) this.skippedCel = true;
    const keepsUnknown = spot.keepsUnknown || schema['x-kubernetes-preserve-unknown-fields'];
    const faultsBefore = this.faults.length;
    let stored = value;
    if (Array.isArray(value) && isMapping(schema.items)) {
      const items = value.map((item, index) =>
        this.#custom(item, asMapping(schema.items), { keys: [...spot.keys, index], keepsUnknown }),
      );
      stored = this.#withRepeatsReported(items, schema, spot);
    } else if (isMapping(value) && schema.type === 'object') {
      stored = this.#customObject(value, schema, { ...spot, keepsUnknown });
    }
    const isSoundBelow = this.faults.slice(faultsBefore).every(({ keyword }) => ['pattern', 'null'].includes(keyword));
    const fault = isSoundBelow ? faultOf(stored, schema) : undefined;
    if (fault) return this.#report(spot, fault.keyword, value, fault.wanted);
    if (typeof schema.pattern === 'string' && typeof value === 'string' && value.length <= LONGEST_TEXT)
      this.#report(spot, 'pattern', value, [schema.pattern]);
    return stored;
  }

  #customObject(value: Mapping, schema: Schema, spot: Spot): Mapping {
    const properties = asMapping(schema.properties);
    const below = (key: string) => ({ keys: [...spot.keys, key] });
    const given = Object.entries(value).flatMap(([key, item]): [string, unknown][] => {
      if (schema['x-kubernetes-embedded-resource'] && HEAD.includes(key)) return [[key, item]];
      const field: Schema | undefined = valueAt(properties, [key]) ?? (schema.additionalProperties || undefined);
      if (field && item === null && !field.nullable) {
        if (field.type && field.default === undefined) this.#report(below(key), 'null', item);
        return [];
      }
      if (field) return [[key, this.#custom(item, asMapping(field), below(key))]];
      return [[key, spot.keepsUnknown ? item : this.#report(below(key), 'unknown', item, Object.keys(properties))]];
    });
    const defaults = Object.entries(properties).map(([key, field]) => [key, valueAt(field, ['default'])] as const);
    const stored = Object.fromEntries<unknown>([...defaults.filter(([, item]) => item !== undefined), ...given]);
    for (const key of asList(schema.required).map(String))
      if (!Object.hasOwn(stored, key) && !HEAD.includes(key)) this.#report(below(key), 'required', undefined);
    return stored;
  }

  /** Reports each item of a set, or of a list with keys, that an earlier one is the same as. */
  #withRepeatsReported(items: unknown[], schema: Schema, spot: Spot): unknown[] {
    if (spot.isStatus || !['map', 'set'].includes(schema['x-kubernetes-list-type'] ?? '')) return items;
    const fields = asList(schema['x-kubernetes-list-map-keys']).map(String);
    const seen = new Set<string>();
    for (const [index, item] of items.entries()) {
      const parts = fields.length > 0 ? fields.map((field) => valueAt(item, [field])) : [item];
      if (parts.some((part) => part == null || part === '')) continue;
      const keys = [...spot.keys, index, ...fields.slice(0, 1)];
      if (seen.has(JSON.stringify(parts))) this.#report({ ...spot, keys }, 'repeated', parts[0], fields);
      seen.add(JSON.stringify(parts));
    }
    return items;
  }
}
