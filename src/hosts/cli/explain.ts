import type { Command } from 'commander';
import { ruleNamed } from '../../config/policies/rules.ts';
import { plainText } from '../../report/escape.ts';
import { rulePage } from '../../report/rule-page.ts';
import { repeatable } from './options.ts';

async function explain(id: string | undefined, { policy, config }: { policy?: string[]; config?: string }) {
  const { resolveSettings } = await import('../../config/resolve.ts');
  const { rules } = await resolveSettings({ policies: policy, config });
  if (id === undefined) {
    const width = Math.max(...rules.map((rule) => rule.id.length));
    process.stdout.write(
      plainText(rules.map((rule) => `${rule.id.padEnd(width)}  ${rule.level.padEnd(7)}  ${rule.title}\n`).join('')),
    );
    return;
  }
  process.stdout.write(plainText(rulePage(ruleNamed(id, rules))));
}

export function addExplainCommand(program: Command): void {
  program
    .command('explain')
    .description("show a rule's page, or list the rules")
    .argument('[rule]', "a rule's id")
    .option('--policy <dir|file>', 'also know the rules in this Rego or bundle; repeatable', repeatable)
    .option('--config <file>', 'the config (default: .arch-lint.yaml, if there)')
    .action(explain);
}
