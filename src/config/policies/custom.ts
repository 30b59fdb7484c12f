import { readFileSync, statSync } from 'node:fs';
import type { Level } from '../../model/api.ts';
import { LEVELS } from '../../model/levels.ts';
import type { CustomPolicy, Rule, RuleTrait } from '../../model/rule.ts';
import { readTar } from '../../support/archive.ts';
import { valueAt } from '../../support/data.ts';
import { InputError, messageOf } from '../../support/errors.ts';
import { displayPath } from '../../support/paths.ts';
import { isRuleSource, readRego, type RegoFile } from '../../support/rego.ts';
import { decodeText } from '../../support/text.ts';
import { parseYaml } from '../../support/yaml/parse.ts';
import { builtInRules } from './rules.ts';

const RULES_PACKAGE = /^package\s+archlint\.rules\b(\S*)/;

/** The last METADATA comment block among `lines`. */
function metadataIn(lines: string[], file: string): unknown {
  const start = lines.findLastIndex((line) => /^#\s*METADATA\s*$/.test(line)) + 1;
  if (start === 0) return undefined;
  const end = lines.findIndex((line, index) => index >= start && !line.startsWith('#'));
  const block = lines.slice(start, end < 0 ? undefined : end).map((line) => line.slice(1));
  return parseYaml(`${block.join('\n')}\n`, { file, line: start + 1 });
}

/** The rules that these files define, from each package's METADATA. */
export function readRules(files: RegoFile[]): Rule[] {
  const rules = new Map<string, Rule>();
  const undescribed = new Map<string, InputError>();
  for (const { name: file, text } of files) {
    const lines = text.split(/\r?\n/);
    const index = lines.findIndex((line) => RULES_PACKAGE.test(line));
    if (index < 0) continue;
    const location = { file, line: index + 1 };
    const [, group, name] = /^package\s+archlint\.rules\.(\w+)\.(\w+)\s*(#.*)?$/.exec(lines[index] ?? '') ?? [];
    if (!group || !name) throw new InputError("Name a rule's package archlint.rules.<group>.<rule>.", location);

    const id = name.replaceAll('_', '-');
    const metadata = metadataIn(lines.slice(0, index), file);
    const textAt = (...path: string[]) => {
      const value = valueAt(metadata, path);
      return typeof value === 'string' ? value.trim() : undefined;
    };
    const level = textAt('custom', 'level') as Level;
    if (!LEVELS.includes(level)) {
      const remedy = `Put a METADATA block above the package, with a title and custom.level: ${LEVELS.join(', ')}.`;
      undescribed.set(`${group}.${id}`, new InputError(`The rule ${id} has no valid level. ${remedy}`, location));
      continue;
    }
    if (rules.has(id)) throw new InputError(`Two rules are named ${id}. Rename this package.`, location);
    const title = textAt('title') ?? id;
    const description = textAt('description') ?? title;
    const traits = [valueAt(metadata, ['custom', 'traits']) ?? []].flat() as RuleTrait[];
    rules.set(id, { id, group, title, description, level, advice: textAt('custom', 'advice'), traits });
  }
  // A package may span files, of which only one carries the METADATA.
  for (const { group, id } of rules.values()) undescribed.delete(`${group}.${id}`);
  for (const error of undescribed.values()) throw error;
  return [...rules.values()];
}

async function readBundle(file: string, name: string): Promise<CustomPolicy> {
  const refuse = (why: string) =>
    new InputError(`${why} Name Rego, or a bundle from \`arch-lint policy build\`.`, { file: name });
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
    const location = own[0] && { file: own[0].name };
    throw new InputError(`The rule ${id} defines neither findings nor release_findings. ${remedy}`, location);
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
