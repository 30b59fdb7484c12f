import type { Command } from 'commander';
import { updateLock } from '../../commands/lock/update.ts';
import { formatFailures } from '../../report/print.ts';
import { countOf } from '../../support/words.ts';
import { addCheckOptions, type CheckFlags, runWith } from './options.ts';
import { say, warn } from './terminal.ts';

async function lock(paths: string[], { prune = false, ...flags }: CheckFlags & { prune?: boolean }) {
  const update = await runWith(paths, flags, (options) => updateLock(options, prune));
  const { file, written, resolved, kept, removed, missed, failures } = update;
  process.stderr.write(formatFailures(update));
  for (const { reference, reason, isError } of missed)
    warn(`${isError ? 'error' : 'warning'}: ${reference} is not locked: ${reason}.`);
  if (missed.length > 0)
    warn('For an image that cannot be looked up, list its platforms in the lock or in the config.');
  const counts = [
    `${countOf(resolved, 'image')} looked up`,
    kept > 0 && `${kept} left as you declared`,
    removed > 0 && `${removed} removed`,
    missed.length > 0 && `${missed.length} not locked`,
  ];
  say(`${written ? 'Wrote' : 'No change to'} ${file}: ${counts.filter(Boolean).join(', ')}.`);
  process.exitCode = failures.length > 0 || missed.some(({ isError }) => isError) ? 2 : 0;
}

export function addLockCommand(program: Command): void {
  addCheckOptions(program.command('lock'))
    .description("record each image's platforms, so that checks need no registry")
    .option('--prune', 'also remove looked-up entries that these sources no longer name')
    .action(lock);
}
