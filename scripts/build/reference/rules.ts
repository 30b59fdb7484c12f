import { capitalize } from 'es-toolkit';
import type { Rule } from '../../../src/model/rule.ts';
import { rulePage } from '../../../src/report/wording.ts';
import { groupBy } from '../../../src/support/data.ts';
import { table, writePage } from './page.ts';

export function writeRules(rules: Rule[]): void {
  writePage('rules', 'the METADATA in policies/rules', [
    '# Rules',
    '`arch-lint explain RULE` prints the same pages. You can [change a level or ignore a finding](findings.md#accepting-a-finding).',
    table(
      ['Rule', 'Level', 'Finds'],
      rules.map(({ id, level, title }) => [`[${id}](#${id})`, level, title]),
    ),
    ...[...groupBy(rules, ({ group }) => group)].flatMap(([group, members]) => [
      `## ${capitalize(group)}`,
      ...members.map((rule) => rulePage(rule).trimEnd()),
    ]),
  ]);
}
