import { writeFileSync } from 'node:fs';
import type { Rule } from '../../src/model/rule.ts';
import { rulePage } from '../../src/report/wording.ts';
import { groupBy } from '../../src/support/data.ts';

/** Writes docs/rules.md from the rules' METADATA. */
export function writeRuleReference(rules: Rule[]): void {
  const sections = [...groupBy(rules, ({ group }) => group)].map(
    ([group, members]) => `## ${group.charAt(0).toUpperCase()}${group.slice(1)}\n\n${members.map(rulePage).join('\n')}`,
  );
  const page = [
    '<!-- Generated from the METADATA in policies/rules by `npm run generate`. -->',
    '',
    '# Rules',
    '',
    '`arch-lint explain RULE` prints the same pages. [The config](config.md) changes levels and ignores findings.',
    '',
    '| Rule | Level | Finds |',
    '| --- | --- | --- |',
    ...rules.map(({ id, level, title }) => `| [${id}](#${id}) | ${level} | ${title} |`),
    '',
    sections.join('\n'),
  ];
  writeFileSync('docs/rules.md', page.join('\n'));
}
