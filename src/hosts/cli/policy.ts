import path from 'node:path';
import type { Command } from 'commander';
import { plainText } from '../../report/escape.ts';
import { countOf } from '../../support/words.ts';
import { writeOutputFile } from './terminal.ts';

interface Flags {
  offline?: boolean;
}

const absolute = (paths: string[]) => paths.map((item) => path.resolve(item));

async function build(paths: string[], flags: Flags & { output: string }) {
  const { buildBundle } = await import('../../commands/policy.ts');
  const { bundle, rules } = await buildBundle(absolute(paths), flags);
  writeOutputFile(flags.output, bundle);
  process.stderr.write(`Wrote ${countOf(rules.length, 'rule')} to ${flags.output}.\n`);
}

async function test(paths: string[], flags: Flags) {
  const { testPolicy } = await import('../../commands/policy.ts');
  const { passed, output } = await testPolicy(absolute(paths), flags);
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
