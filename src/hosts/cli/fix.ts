import type { Command } from 'commander';
import { formatFailures } from '../../report/print.ts';
import { addCheckOptions, type CheckFlags, toCheckOptions } from './options.ts';

async function runCommand(paths: string[], { dryRun = false, ...flags }: CheckFlags & { dryRun?: boolean }) {
  const [{ prepareFixes }, { diffOf, writeAll }, { exitCodeOf, summaryOf }] = await Promise.all([
    import('../../commands/fix/prepare.ts'),
    import('../../commands/fix/files.ts'),
    import('../../commands/fix/summary.ts'),
  ]);
  const outcome = await prepareFixes(await toCheckOptions(paths, flags));
  if (dryRun) process.stdout.write(diffOf(outcome.rewrites));
  else writeAll(outcome.rewrites);
  // A dry run keeps standard output for the diff.
  process[dryRun ? 'stderr' : 'stdout'].write(summaryOf(outcome, dryRun));
  process.stderr.write(formatFailures(outcome));
  process.exitCode = exitCodeOf(outcome);
}

export function addFixCommand(program: Command): void {
  addCheckOptions(program.command('fix'))
    .description("write the verified fixes into the last -f file, the chart's values.yaml or the manifest")
    .option('--dry-run', 'print a diff, and write nothing')
    .action(runCommand);
}
