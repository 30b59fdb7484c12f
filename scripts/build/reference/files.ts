// The fields of the files that users write, from the schemas that validate them.
import { countBy, difference, uniq, uniqBy } from 'es-toolkit';
import type { JSONSchema } from 'zod/v4/core';
import { jsonSchemaOf } from '../schemas.ts';
import { code, sentence, table, writePage } from './page.ts';

type Schema = JSONSchema.JSONSchema;

interface Field {
  path: string;
  key: string;
  form: string;
  meaning: string;
}

/** A key that so many entries of one section take is described once. */
const COMMON = 8;

const WORDS: Record<string, string> = { string: 'value', integer: 'number', array: 'list', object: 'mapping' };

const asSchema = (given: unknown) => (given && typeof given === 'object' ? [given as Schema] : []);

const choicesOf = (schema: Schema): Schema[] => schema.anyOf?.flatMap(choicesOf) ?? [schema];

function formsOf(schema: Schema): string[] {
  const forms = choicesOf(schema).flatMap(({ enum: values, const: only, type }) => {
    if (only !== undefined || values) return (values ?? [only]).map((value) => code(String(value)));
    return [type ?? []].flat().map((name) => WORDS[name] ?? name);
  });
  // A plain value may be written as a number or a boolean too.
  const implied = forms.includes('value') ? ['null', 'number', 'boolean'] : ['null'];
  return difference(uniq(forms), implied);
}

/** The words that a list takes, where they are a fixed set. */
function itemsOf(schema: Schema): string {
  const values = asSchema(schema.items).flatMap((item) => item.enum ?? []);
  return values.length > 0 ? ` Any of ${values.map((value) => code(String(value))).join(', ')}.` : '';
}

function fieldsUnder(schema: Schema, path: string): Field[] {
  const fields = choicesOf(schema).flatMap((choice) => [
    ...asSchema(choice.items).flatMap((item) => fieldsUnder(item, path)),
    ...asSchema(choice.additionalProperties).flatMap((value) => fieldsUnder(value, `${path}NAME.`)),
    ...Object.entries(choice.properties ?? {}).flatMap(([key, given]) =>
      asSchema(given).flatMap((own) => {
        const required = choice.required?.includes(key) ? 'Required. ' : '';
        const meaning = required + sentence(own.description ?? asSchema(own.items)[0]?.description) + itemsOf(own);
        return [
          { path: path + key, key, form: formsOf(own).join(', '), meaning },
          ...fieldsUnder(own, `${path}${key}.`),
        ];
      }),
    ),
  ]);
  return uniqBy(fields, (field) => field.path);
}

const tableOf = (fields: Field[], nameOf: (field: Field) => string) =>
  table(
    ['Key', 'Takes', 'Meaning'],
    fields.map((field) => [nameOf(field), field.form, field.meaning]),
  );

function sectionOf(name: string, fields: Field[]): string[] {
  const identity = ({ key, meaning }: Field) => `${key} ${meaning}`;
  const counts = countBy(fields, identity);
  const isCommon = (field: Field) => (counts[identity(field)] ?? 0) >= COMMON;
  const common = uniqBy(fields.filter(isCommon), identity);
  const own = fields.filter((field) => !isCommon(field));
  return [
    `## ${name}`,
    tableOf(own, ({ path }) => code(path.slice(name.length + 1))),
    ...(common.length > 0 ? ['Each refusal also takes these:', tableOf(common, ({ key }) => code(key))] : []),
  ];
}

/** A table of the top keys, and a section for each that has keys of its own. */
function blocksOf(schema: Schema): string[] {
  const fields = fieldsUnder(schema, '');
  const inner = (top: Field) => fields.filter(({ path }) => path.startsWith(`${top.path}.`));
  const tops = fields.filter(({ path, key }) => path === key);
  return [
    tableOf(tops, (top) => (inner(top).length > 0 ? `[${code(top.key)}](#${top.key.toLowerCase()})` : code(top.key))),
    ...tops.flatMap((top) => (inner(top).length > 0 ? sectionOf(top.key, inner(top)) : [])),
  ];
}

export function writeFileFormats(): void {
  writePage('config', 'the schemas in src/config and src/images/lock.ts', [
    '# The config',
    `arch-lint reads \`.arch-lint.yaml\` (or \`.yml\`) from the working directory, or the file that \`--config\` names. Options and
action inputs override it. Its paths are relative to the file, and must stay inside the repository. Editors can complete it
with [its JSON Schema](../schemas/config.schema.json).`,
    ...blocksOf(jsonSchemaOf('config')),
    '## The image lock',
    '`arch-lint lock` writes [this file](images.md#the-image-lock). It has [a JSON Schema](../schemas/lock.schema.json) too.',
    tableOf(fieldsUnder(jsonSchemaOf('lock'), ''), ({ path }) => code(path)),
  ]);
  writePage('profile-fields', 'the schemas in src/config/profile', [
    "# A profile's fields",
    `[Profiles](profiles.md) shows how to write one. Editors can complete it with [its JSON Schema](../schemas/profile.schema.json).`,
    ...blocksOf(jsonSchemaOf('profile')),
  ]);
}
