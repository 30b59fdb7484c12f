// What a schema asks of one value, apart from its members.
import { type Schema as Rules, validate } from '@cfworker/json-schema';
import { pickBy } from 'es-toolkit';
import type { Schema } from '../../model/api-table.ts';
import type { SchemaFault } from '../../model/decoded.ts';
import { memoizeWeakly } from '../../support/data.ts';

const BOUNDS = /^(?:(?:min|max)(?:imum|Length|Items|Properties)|exclusiveM(?:in|ax)imum|multipleOf|enum)$/;
const COMBINED = /^(?:allOf|anyOf|oneOf|not)$/;

/** The validator reads these otherwise than the server does, and a pull request's pattern could stall it. */
const UNSAFE = /"(?:pattern|patternProperties|format|nullable|\$ref)":/;

const INT32 = { minimum: -(2 ** 31), maximum: 2 ** 31 - 1 };

const rulesOf = memoizeWeakly((schema: Schema): Rules => {
  const isKept = (rule: unknown, name: string) =>
    BOUNDS.test(name) || (COMBINED.test(name) && !UNSAFE.test(JSON.stringify(rule)));
  return {
    ...(schema.format === 'int32' && INT32),
    ...(schema.format === 'date-time' && { format: schema.format }),
    ...pickBy({ ...schema }, isKept),
    type: (schema['x-kubernetes-int-or-string'] ? ['integer', 'string'] : schema.type || undefined) as Rules['type'],
  } as Rules;
});

function isBase64(text: string): boolean {
  const joined = text.replace(/[\r\n]/g, '');
  return joined.length % 4 === 0 && !/[^A-Za-z\d+/]/.test(joined.replace(/==?$/, ''));
}

/** Nearly every value has only a type to meet, and meets it, which is far quicker to see than the validator is to call. */
function isPlainlySound(value: unknown, rules: Rules): boolean {
  const type = Array.isArray(value) ? 'array' : typeof value;
  return rules.type === type && value !== null && Object.keys(rules).length === 1;
}

/** The first thing that is wrong with it. A CRD's schema may itself be malformed, and then says nothing. */
export function faultOf(value: unknown, schema: Schema): Pick<SchemaFault, 'keyword' | 'wanted'> | undefined {
  const rules = rulesOf(schema);
  let errors;
  try {
    errors = isPlainlySound(value, rules) ? [] : validate(value, rules, '4', {}, false).errors;
  } catch {
    return undefined;
  }
  const isOwn = (keyword: string) => errors.some(({ keywordLocation }) => keywordLocation === `#/${keyword}`);
  const [first] = errors;
  if (!first) {
    const isUnencoded = schema.format === 'byte' && typeof value === 'string' && !isBase64(value);
    return isUnencoded ? { keyword: 'base64', wanted: [] } : undefined;
  }
  if (isOwn('type')) return { keyword: 'type', wanted: [rules.type].flat() };
  if (isOwn('enum')) return { keyword: 'enum', wanted: rules.enum ?? [] };
  return { keyword: 'other', wanted: [first.keyword, rules[first.keyword]] };
}
