import { Command, CommanderError } from 'commander';
import { exitOnSignals } from '../support/cleanup.ts';
import { describeError } from '../support/errors.ts';
import { addCheckCommand } from './check.ts';
import { addFixCommand } from './fix.ts';
import { addLockCommand } from './lock.ts';
import { addProfileCommand } from './profile.ts';

/** Runs the command line and returns its exit status. A command that has one sets `process.exitCode`. */
export async function main(args: string[]): Promise<number> {
  exitOnSignals();
  const program = new Command('arch-lint').exitOverride();
  for (const add of [addCheckCommand, addFixCommand, addLockCommand, addProfileCommand]) add(program);
  try {
    await program.parseAsync(args, { from: 'user' });
    return Number(process.exitCode ?? 0);
  } catch (error) {
    if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : 2;
    process.stderr.write(`error: ${process.env.ARCH_LINT_DEBUG ? (error as Error).stack : describeError(error)}\n`);
    return 2;
  }
}
