import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { onExit } from './cleanup.ts';

/** Lends `use` an empty folder, and removes it afterwards or when the process exits. */
export async function withScratch<Result>(use: (folder: string) => Promise<Result>): Promise<Result> {
  const folder = realpathSync.native(mkdtempSync(path.join(tmpdir(), 'arch-lint-')));
  const remove = () => rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
  const withdraw = onExit(remove);
  try {
    return await use(folder);
  } finally {
    withdraw();
    remove();
  }
}
