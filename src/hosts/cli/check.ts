import { type Command, Option } from 'commander';
import { type Format, formatFailures, formatOutcome, FORMATS } from '../../report/print.ts';
import { addCheckOptions, type CheckFlags, toCheckOptions } from './options.ts';
import { wantsColor, withProgress, writeOutputFile } from './terminal.ts';

async function runCommand(
  paths: string[],
  { format, output, ...flags }: CheckFlags & { format: Format; output?: string },
) {
  const [{ runCheck }, options] = await Promise.all([import('../../commands/check.ts'), toCheckOptions(paths, flags)]);
  const outcome = await withProgress((onProgress) => runCheck({ ...options, onProgress }));
  process.exitCode = outcome.summary.exitCode;
  process.stderr.write(formatFailures(outcome));
  const report = await formatOutcome(outcome, format, { color: output === undefined && wantsColor() });
  if (output === undefined) process.stdout.write(report);
  else writeOutputFile(output, report);
}

export function addCheckCommand(program: Command): void {
  addCheckOptions(program.command('check', { isDefault: true }))
    .description('report what would keep the sources from scheduling or starting')
    .addOption(new Option('--format <format>', 'the form of the report').choices(FORMATS).default('text'))
    .option('-o, --output <file>', 'write the report to a file')
    .action(runCommand);
}
