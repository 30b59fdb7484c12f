import { Option, type Command } from 'commander';
import { runCheck } from '../../commands/check.ts';
import { formatFailures, formatOutcome, FORMATS, type Format } from '../../report/print.ts';
import { addCheckOptions, type CheckFlags, runWith } from './options.ts';
import { wantsColor, writeOutputFile } from './terminal.ts';

interface ReportFlags {
  format: Format;
  output?: string;
  verbose?: boolean;
}

async function check(paths: string[], { format, output, verbose, ...flags }: CheckFlags & ReportFlags) {
  const outcome = await runWith(paths, flags, runCheck);
  process.exitCode = outcome.summary.exitCode;
  process.stderr.write(formatFailures(outcome));
  const report = formatOutcome(outcome, format, { color: output === undefined && wantsColor(), verbose });
  if (output === undefined) process.stdout.write(report);
  else writeOutputFile(output, report);
}

export function addCheckCommand(program: Command): void {
  addCheckOptions(program.command('check', { isDefault: true }))
    .description('report what would keep the sources from installing, upgrading or fitting')
    .addOption(new Option('--format <format>', 'the form of the report').choices(FORMATS).default('text'))
    .option('-o, --output <file>', 'write the report to a file')
    .option('--verbose', 'in text and Markdown, give every notice, unverified image and verdict in full')
    .action(check);
}
