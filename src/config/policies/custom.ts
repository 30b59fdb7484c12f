import { readFileSync, statSync } from 'node:fs';
import type { CustomPolicy } from '../../model/rule.ts';
import { InputError, messageOf } from '../../support/errors.ts';
import { displayPath } from '../../support/paths.ts';
import { isRuleSource, readRego, type RegoFile } from '../../support/rego.ts';
import { decodeText } from '../../support/text.ts';
import { readRules } from './metadata.ts';
import { builtInRules } from './rules.ts';

async function readBundle(file: string, name: string): Promise<CustomPolicy> {
  const refuse = (why: string) =>
    new InputError(`${why} Name Rego, or a bundle from \`arch-lint policy build\`.`, { file: name });
  const { readTar } = await import('../../support/archive.ts');
  const entries = await readTar(readFileSync(file), (entry) => entry === 'policy.wasm' || isRuleSource(entry)).catch(
    (error: unknown) => {
      throw refuse(`This is not a policy bundle (${messageOf(error)}).`);
    },
  );
  const wasm = entries.get('policy.wasm');
  if (!wasm) throw refuse('This bundle holds no policy.wasm.');
  entries.delete('policy.wasm');
  const files = [...entries.values()].map((bytes) => ({ name, text: decodeText(bytes) }));
  return { name, files, wasm, rules: readRules(files) };
}

function assertRulesAreNew(policies: CustomPolicy[]): void {
  const taken = new Set(builtInRules().map(({ id }) => id));
  for (const { name: file, rules } of policies) {
    if (rules.length === 0)
      throw new InputError('No rule is defined here. A rule is a package archlint.rules.<group>.<rule>.', { file });
    for (const { id } of rules) {
      if (taken.has(id)) throw new InputError(`There already is a rule ${id}. Rename its package.`, { file });
      taken.add(id);
    }
  }
}

/** A rule whose set has another name, such as `deny`, would pass everything. */
function assertRulesCanFire({ files, rules }: CustomPolicy): void {
  for (const { id, group } of rules) {
    const header = new RegExp(`^package\\s+archlint\\.rules\\.${group}\\.${id.replaceAll('-', '_')}\\b`, 'm');
    const own = files.filter(({ text }) => header.test(text));
    if (own.some(({ text }) => /^\s*(?:release_)?findings\b/m.test(text))) continue;
    const remedy = 'Write it as `findings contains {"message": ...} if { ... }`.';
    throw new InputError(
      `The rule ${id} defines neither findings nor release_findings. ${remedy}`,
      own[0] && { file: own[0].name },
    );
  }
}

/** Each bundle is one policy; all loose Rego makes another, so that its files can import one another. */
export async function readCustomPolicies(targets: string[], cwd: string): Promise<CustomPolicy[]> {
  const policies: CustomPolicy[] = [];
  const loose = new Map<string, RegoFile>();
  let firstLoose: string | undefined;
  for (const target of targets) {
    const name = displayPath(cwd, target);
    const stats = statSync(target, { throwIfNoEntry: false });
    if (!stats) throw new InputError('There is no such policy. Check the path.', { file: name });
    if (stats.isFile() && !target.endsWith('.rego')) {
      policies.push(await readBundle(target, name));
      continue;
    }
    firstLoose ??= name;
    for (const file of readRego(target, cwd)) loose.set(file.name, file);
  }
  const files = [...loose.values()];
  if (firstLoose) policies.push({ name: firstLoose, files, rules: readRules(files) });
  assertRulesAreNew(policies);
  policies.forEach(assertRulesCanFire);
  return policies;
}
