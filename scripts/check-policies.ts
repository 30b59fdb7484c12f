// Type-checks the Rego in these folders against src/model/policy-input.ts, so that a misspelt field is an error.
import { spawnSync } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { createGenerator } from 'ts-json-schema-generator';
import { withScratch } from '../src/support/scratch.ts';
import { OPA } from '../src/support/tools/catalog.ts';
import { pinnedTool } from '../src/support/tools/find.ts';

const TYPES = { input: 'PolicyInput', profile: 'PolicyProfile', release: 'ReleaseData' };

const BINDING = `# METADATA
# scope: subpackages
# schemas:
#   - input: schema.input
#   - data.profile: schema.profile
#   - data.release: schema.release
package archlint
`;

const opa = await pinnedTool(OPA);
const generator = createGenerator({
  path: 'src/model/policy-input.ts',
  tsconfig: 'tsconfig.json',
  skipTypeCheck: true,
  expose: 'none',
  topRef: false,
});

process.exitCode = await withScratch((scratch) => {
  const schemas = path.join(scratch, 'schemas');
  const binding = path.join(scratch, 'binding.rego');
  mkdirSync(schemas);
  for (const [name, type] of Object.entries(TYPES))
    writeFileSync(path.join(schemas, `${name}.json`), JSON.stringify(generator.createSchema(type)));
  writeFileSync(binding, BINDING);
  const args = ['check', '--strict', '--schema', schemas, binding, ...process.argv.slice(2)];
  return Promise.resolve(spawnSync(opa, args, { stdio: 'inherit' }).status ?? 1);
});
