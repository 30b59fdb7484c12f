import { mkdirSync, writeFileSync } from 'node:fs';
import * as z from 'zod';
import { configSchema } from '../../src/config/config-schema.ts';
import { profileSchema } from '../../src/config/profile/schema.ts';
import { lockSchema } from '../../src/images/lock.ts';

const SCHEMAS = { config: configSchema, profile: profileSchema, lock: lockSchema };

export const jsonSchemaOf = (name: keyof typeof SCHEMAS): z.core.JSONSchema.JSONSchema => ({
  title: `arch-lint ${name}`,
  ...z.toJSONSchema(SCHEMAS[name], { io: 'input', target: 'draft-7' }),
});

/** JSON Schemas for editors, from the schemas that validate the files. */
export function writeSchemas(): void {
  mkdirSync('schemas', { recursive: true });
  for (const name of ['config', 'profile', 'lock'] as const)
    writeFileSync(`schemas/${name}.schema.json`, `${JSON.stringify(jsonSchemaOf(name), null, 2)}\n`);
}
