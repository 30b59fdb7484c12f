import { Command, CommanderError } from 'commander';
import manifest from '../../../package.json' with { type: 'json' };
import { initialise } from '../../commands/init/init.ts';
import { plainText } from '../../report/escape.ts';
import { describeError, InputError } from '../../support/errors.ts';
import { ownProcess } from '../../support/process.ts';
import { addCheckCommand } from './check.ts';
import { addFixCommand } from './fix.ts';
import { addLockCommand } from './lock.ts';
import { addMatrixCommand } from './matrix.ts';
import { repeatable } from './options.ts';
import { addExplainCommand, addPolicyCommand } from './policy.ts';
import { addProfileCommand } from './profile.ts';
import { tolerateClosedPipes } from './terminal.ts';

function addInitCommand(program: Command): void {
  program
    .command('init')
    .description('write a config and a workflow for the charts and clusters found here')
    .option('-p, --profile <name|file>', 'a preset or a profile file; repeatable (default: multi-arch)', repeatable)
    .option('--offline', 'use no network at all')
    .action(async ({ profile, offline }: { profile?: string[]; offline?: boolean }) => {
      const lines = await initialise({ profiles: profile, offline });
      process.stdout.write(plainText(`${lines.join('\n')}\n`));
    });
}

function explainFailure(error: unknown): string {
  if (error instanceof InputError) return describeError(error);
  if (process.env.ARCH_LINT_DEBUG && error instanceof Error) return String(error.stack);
  return `${describeError(error)}\nThis may be a fault in arch-lint. Run again with ARCH_LINT_DEBUG=1, and report what it prints.`;
}

export function createProgram(): Command {
  const program = new Command('arch-lint')
    .description('Does this change install, upgrade and fit on that cluster? With no command, runs check.')
    .version(manifest.version)
    .showHelpAfterError('Run `arch-lint --help` for the commands and options.')
    .exitOverride();
  addCheckCommand(program);
  addFixCommand(program);
  addMatrixCommand(program);
  addLockCommand(program);
  addProfileCommand(program);
  addPolicyCommand(program);
  addExplainCommand(program);
  addInitCommand(program);
  // check is the default command, so its options belong in the first help that a user sees.
  return program.addHelpText('after', () => `\n${program.commands[0]?.helpInformation()}`);
}

/** Runs the command line. Commands set `process.exitCode`. */
export async function main(args: string[]): Promise<void> {
  ownProcess();
  tolerateClosedPipes();
  try {
    await createProgram().parseAsync(args, { from: 'user' });
  } catch (error) {
    if (error instanceof CommanderError && error.exitCode === 0) return;
    if (!(error instanceof CommanderError)) process.stderr.write(`error: ${plainText(explainFailure(error))}\n`);
    process.exitCode = 2;
  }
}
