import type { Command } from 'commander';
import { buildBundle, testPolicy } from '../../commands/policy.ts';
import { ruleNamed } from '../../config/policies/rules.ts';
import { resolveSettings } from '../../config/resolve.ts';
import { plainText } from '../../report/escape.ts';
import { rulePage } from '../../report/wording.ts';
import { countOf } from '../../support/words.ts';
import { repeatable } from './options.ts';
import { warn, writeOutputFile } from './terminal.ts';

async function build(paths: string[], flags: { offline?: boolean; output: string }) {
  const { bundle, rules } = await buildBundle(paths, flags);
  writeOutputFile(flags.output, bundle);
  warn(`Wrote ${countOf(rules.length, 'rule')} to ${flags.output}.`);
}

async function test(paths: string[], flags: { offline?: boolean }) {
  const { passed, output } = await testPolicy(paths, flags);
  process.stdout.write(plainText(output));
  process.exitCode = passed ? 0 : 1;
}

export function addPolicyCommand(program: Command): void {
  const policy = program.command('policy').description('build or test your own rules');
  const subcommand = (name: string, description: string) =>
    policy
      .command(name)
      .description(description)
      .argument('<paths...>', 'folders or files of Rego')
      .option('--offline', 'do not install opa');
  subcommand('build', 'compile Rego into a bundle that --policy runs without opa')
    .option('-o, --output <file>', 'where to write the bundle', 'policy.tar.gz')
    .action(build);
  subcommand('test', "run the rules' Rego tests, with arch-lint's library").action(test);
}

async function explain(id: string | undefined, { policy, config }: { policy?: string[]; config?: string }) {
  const { rules } = await resolveSettings({ policies: policy, config });
  if (id === undefined) {
    const width = Math.max(...rules.map((rule) => rule.id.length));
    const lines = rules.map((rule) => `${rule.id.padEnd(width)}  ${rule.level.padEnd(7)}  ${rule.title}\n`);
    process.stdout.write(plainText(lines.join('')));
  } else process.stdout.write(plainText(rulePage(ruleNamed(id, rules))));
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
