import { rmSync } from 'node:fs';
import path from 'node:path';
import { type Contents, writeContents } from './contents.ts';

/** Lends `use` a folder that holds `contents`. */
export type LendCopy = <Result>(contents: Contents, use: (folder: string) => Promise<Result>) => Promise<Result>;

interface Copy {
  folder: string;
  contents: Contents;
  borrowers: number;
}

/** A file that has the same reader as before has the same bytes. */
function rewrite(copy: Copy, contents: Contents): void {
  const before = copy.contents;
  for (const name of before.keys()) if (!contents.has(name)) rmSync(path.join(copy.folder, name));
  writeContents(new Map([...contents].filter(([name, read]) => before.get(name) !== read)), copy.folder);
  copy.contents = contents;
}

/** Writing a chart out costs nearly as much as rendering it, so a copy that is not in use is changed into the next. */
export function copyPool(freshPath: () => string): LendCopy {
  const copies = new Set<Copy>();
  return async (contents, use) => {
    const all = [...copies];
    const spare = all.find((copy) => copy.contents === contents) ?? all.find(({ borrowers }) => borrowers === 0);
    const copy: Copy = spare ?? { folder: freshPath(), contents: new Map(), borrowers: 0 };
    // One that is left half written must not be lent again.
    copies.delete(copy);
    rewrite(copy, contents);
    copies.add(copy);
    copy.borrowers++;
    try {
      return await use(copy.folder);
    } finally {
      copy.borrowers--;
    }
  };
}
