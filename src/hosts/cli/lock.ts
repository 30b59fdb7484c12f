import type { Command } from 'commander';
import type { LockUpdate } from '../../commands/lock/update.ts';
import { plainLine } from '../../report/escape.ts';
import { formatFailures } from '../../report/print.ts';
import { countOf } from '../../support/words.ts';
import { addCheckOptions, type CheckFlags, toCheckOptions } from './options.ts';

function summarise({ file, written, resolved, kept, removed, missed }: LockUpdate): string {
  const counts = [
    `${countOf(resolved, 'image')} looked up`,
    kept > 0 && `${kept} left as you declared`,
    removed > 0 && `${removed} removed`,
    missed.length > 0 && `${missed.length} not locked`,
  ];
  return `${written ? `Wrote ${file}` : `No change to ${file}`}: ${counts.filter(Boolean).join(', ')}.`;
}

async function runCommand(paths: string[], { prune = false, ...flags }: CheckFlags & { prune?: boolean }) {
  const { updateLock } = await import('../../commands/lock/update.ts');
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
    .action(runCommand);
}
