import { mkdirSync, writeFileSync } from 'node:fs';
import * as z from 'zod';
import { configSchema } from '../../src/config/config-schema.ts';
import { profileSchema } from '../../src/config/profile/schema.ts';
import { lockSchema } from '../../src/images/lock.ts';

/** JSON Schemas for editors, from the schemas that validate the files. */
export function writeSchemas(): void {
  mkdirSync('schemas', { recursive: true });
  for (const [name, schema] of Object.entries({ config: configSchema, profile: profileSchema, lock: lockSchema })) {
    const json = { title: `arch-lint ${name}`, ...z.toJSONSchema(schema, { io: 'input', target: 'draft-7' }) };
    writeFileSync(`schemas/${name}.schema.json`, `${JSON.stringify(json, null, 2)}\n`);
  }
}
