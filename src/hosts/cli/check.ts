import { Option, type Command } from 'commander';
import { runCheck } from '../../commands/check.ts';
import { type FixOptions, prepareFixes } from '../../commands/fix/prepare.ts';
import { diffOf, summaryOf } from '../../commands/fix/summary.ts';
import { type LockUpdate, updateLock } from '../../commands/lock/update.ts';
import { exitCodeOf } from '../../model/levels.ts';
import { plainLine } from '../../report/escape.ts';
import { formatFailures, formatOutcome, FORMATS, type Format } from '../../report/print.ts';
import { writeAll } from '../../support/rewrite.ts';
import { countOf } from '../../support/words.ts';
import { addCheckOptions, type CheckFlags, toCheckOptions } from './options.ts';
import { wantsColor, withProgress, writeOutputFile } from './terminal.ts';

interface ReportFlags {
  format: Format;
  output?: string;
  verbose?: boolean;
}

async function check(paths: string[], { format, output, verbose, ...flags }: CheckFlags & ReportFlags) {
  const options = await toCheckOptions(paths, flags);
  const outcome = await withProgress((onProgress) => runCheck({ ...options, onProgress }));
  process.exitCode = outcome.summary.exitCode;
  process.stderr.write(formatFailures(outcome));
  const report = formatOutcome(outcome, format, { color: output === undefined && wantsColor(), verbose });
  if (output === undefined) process.stdout.write(report);
  else writeOutputFile(output, report);
}

export function addCheckCommand(program: Command): void {
  addCheckOptions(program.command('check', { isDefault: true }))
    .description('report what would keep the sources from scheduling or starting')
    .addOption(new Option('--format <format>', 'the form of the report').choices(FORMATS).default('text'))
    .option('-o, --output <file>', 'write the report to a file')
    .option('--verbose', 'in text and Markdown, give every notice, unverified image and verdict in full')
    .action(check);
}

type FixFlags = FixOptions & { dryRun?: boolean };

async function fix(paths: string[], { dryRun = false, unsafe, into, ...flags }: CheckFlags & FixFlags) {
  const options = await toCheckOptions(paths, flags);
  const outcome = await withProgress((onProgress) => prepareFixes({ ...options, onProgress }, { unsafe, into }));
  if (dryRun) process.stdout.write(diffOf(outcome));
  else writeAll(outcome.rewrites);
  // A dry run keeps standard output for the diff.
  process[dryRun ? 'stderr' : 'stdout'].write(summaryOf(outcome, dryRun));
  process.stderr.write(formatFailures(outcome));
  process.exitCode = exitCodeOf(outcome.left, outcome.failures, outcome.settings.failOn);
}

export function addFixCommand(program: Command): void {
  addCheckOptions(program.command('fix'))
    .description('write the verified fixes into the values, templates, overlays and manifests')
    .option('--unsafe', 'also write the fixes that weaken what was asked for')
    .option('--into <file>', 'put all changes of values in this file; {profile} in its name makes one for each profile')
    .option('--dry-run', 'print a diff, and write nothing')
    .action(fix);
}

function summarise({ file, written, resolved, kept, removed, missed }: LockUpdate): string {
  const counts = [
    `${countOf(resolved, 'image')} looked up`,
    kept > 0 && `${kept} left as you declared`,
    removed > 0 && `${removed} removed`,
    missed.length > 0 && `${missed.length} not locked`,
  ];
  return `${written ? `Wrote ${file}` : `No change to ${file}`}: ${counts.filter(Boolean).join(', ')}.`;
}

async function lock(paths: string[], { prune = false, ...flags }: CheckFlags & { prune?: boolean }) {
  const update = await updateLock(await toCheckOptions(paths, flags), prune);
  process.stderr.write(formatFailures(update));
  for (const { reference, reason, isError } of update.missed) {
    process.stderr.write(`${plainLine(`${isError ? 'error' : 'warning'}: ${reference} is not locked: ${reason}.`)}\n`);
  }
  if (update.missed.length > 0) {
    process.stderr.write('For an image that cannot be looked up, list its platforms in the lock or in the config.\n');
  }
  process.stdout.write(`${plainLine(summarise(update))}\n`);
  process.exitCode = update.failures.length > 0 || update.missed.some(({ isError }) => isError) ? 2 : 0;
}

export function addLockCommand(program: Command): void {
  addCheckOptions(program.command('lock'))
    .description("record each image's platforms, so that checks need no registry")
    .option('--prune', 'also remove looked-up entries that these sources no longer name')
    .action(lock);
}
