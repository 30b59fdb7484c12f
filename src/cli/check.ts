import { type Command, Option } from 'commander';
import { type Format, formatOutcome, FORMATS } from '../report/print.ts';
import { addCheckOptions, type CheckFlags, toCheckOptions } from './options.ts';

export function addCheckCommand(program: Command): void {
  addCheckOptions(program.command('check', { isDefault: true }))
    .addOption(new Option('--format <format>', 'the form of the report').choices(FORMATS).default('text'))
    .action(async (paths: string[], { format, ...flags }: CheckFlags & { format: Format }) => {
      const { runCheck } = await import('../check.ts');
      const outcome = await runCheck(await toCheckOptions(paths, flags));
      process.stdout.write(await formatOutcome(outcome, format, { color: false }));
      process.exitCode = outcome.summary.exitCode;
    });
}
