import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { compilePolicy, WASM_BUILTINS } from '../../src/analysis/policy/compile.ts';
import { readRules } from '../../src/config/policies/custom.ts';
import { type Rule, RULE_TRAITS } from '../../src/model/rule.ts';
import { readCache, writeCache } from '../../src/support/cache.ts';
import { readRego } from '../../src/support/rego.ts';
import { OPA } from '../../src/support/tools/catalog.ts';
import { devTool } from '../dev-tools.ts';
import { mergePackages } from './merge-packages.ts';

function assertKnownTraits({ id, traits }: Rule): void {
  const unknown = traits.find((trait) => !RULE_TRAITS.includes(trait));
  if (unknown) throw new Error(`${id} has the unknown trait ${unknown}. Use one of: ${RULE_TRAITS.join(', ')}`);
}

/** Writes the policy as WASM, and its rules' metadata. */
export async function buildPolicy(): Promise<Rule[]> {
  const rego = readRego(path.resolve('policies'), process.cwd());
  const modules = mergePackages(rego);
  const key = JSON.stringify([OPA.version, [...WASM_BUILTINS], modules]);
  const wasm = readCache('build', key) ?? (await compilePolicy(modules, await devTool('opa'))).wasm;
  writeCache('build', key, wasm);
  const rules = readRules(rego);
  rules.forEach(assertKnownTraits);
  writeFileSync('build/policy.wasm', wasm);
  writeFileSync('build/rules.json', JSON.stringify(rules));
  return rules;
}
