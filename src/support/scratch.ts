import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { onExit } from 'signal-exit';

export interface Scratch {
  folder: string;
  remove: () => void;
}

/** An empty folder. If nobody removes it, it goes when the process exits. */
export function createScratch(): Scratch {
  const folder = realpathSync.native(mkdtempSync(path.join(tmpdir(), 'arch-lint-')));
  const remove = () => rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
  // Last, since a program must be gone before its folder is removed.
  const withdraw = onExit(remove, { alwaysLast: true });
  return {
    folder,
    remove() {
      withdraw();
      remove();
    },
  };
}

/** Lends `use` an empty folder, and removes it afterwards. */
export async function withScratch<Result>(use: (folder: string) => Promise<Result>): Promise<Result> {
  const { folder, remove } = createScratch();
  try {
    return await use(folder);
  } finally {
    remove();
  }
}
