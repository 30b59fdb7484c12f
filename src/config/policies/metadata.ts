import type { Level } from '../../model/api.ts';
import { LEVELS } from '../../model/levels.ts';
import type { Rule, RuleTrait } from '../../model/rule.ts';
import { valueAt } from '../../support/data.ts';
import { InputError } from '../../support/errors.ts';
import type { RegoFile } from '../../support/rego.ts';
import { parseYaml } from '../../support/yaml/parse.ts';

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
