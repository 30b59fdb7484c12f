import type { Command } from 'commander';
import { type FixOptions, prepareFixes } from '../../commands/fix/prepare.ts';
import { diffOf, summaryOf } from '../../commands/fix/summary.ts';
import { exitCodeOf } from '../../model/levels.ts';
import { formatFailures } from '../../report/print.ts';
import { writeAll } from '../../support/rewrite.ts';
import { addCheckOptions, type CheckFlags, runWith } from './options.ts';

type FixFlags = CheckFlags & FixOptions & { dryRun?: boolean };

async function fix(paths: string[], { dryRun = false, unsafe, into, ...flags }: FixFlags) {
  const outcome = await runWith(paths, flags, (options) => prepareFixes(options, { unsafe, into }));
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
    .option('--unsafe', 'also write the fixes that give something up, such as turning a component off')
    .option('--into <file>', 'put all changes of values in this file; {profile} in its name makes one for each profile')
    .option('--dry-run', 'print a diff, and write nothing')
    .action(fix);
}
