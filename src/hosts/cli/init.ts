import type { Command } from 'commander';
import { plainText } from '../../report/escape.ts';
import { repeatable } from './options.ts';

async function init({ profile, offline }: { profile?: string[]; offline?: boolean }) {
  const { initialise } = await import('../../commands/init/init.ts');
  const lines = await initialise({ profiles: profile, offline });
  process.stdout.write(plainText(`${lines.join('\n')}\n`));
}

export function addInitCommand(program: Command): void {
  program
    .command('init')
    .description('write a config and a workflow for the charts found here')
    .option('-p, --profile <name|file>', 'a preset or a profile file; repeatable (default: multi-arch)', repeatable)
    .option('--offline', 'use no network at all')
    .action(init);
}
