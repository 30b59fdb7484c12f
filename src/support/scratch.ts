import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { onExit } from 'signal-exit';
import { codeOf, InputError } from './errors.ts';

/** A new folder that stays. */
export function temporaryFolder(parent = tmpdir()): string {
  try {
    return realpathSync.native(mkdtempSync(path.join(parent, 'arch-lint-')));
  } catch (error) {
    const fault = codeOf(error) === 'ENOENT' ? 'does not exist' : `cannot be written (${codeOf(error)})`;
    const variable = process.platform === 'win32' ? 'TEMP' : 'TMPDIR';
    throw new InputError(
      `The folder for temporary files, ${parent}, ${fault}. Set ${variable} to one that can be used.`,
    );
  }
}

/** An empty folder. If nobody removes it, it goes when the process exits. */
export function createScratch(): { folder: string; remove: () => void } {
  const folder = temporaryFolder();
  const remove = () => rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
  // Last, since a program must be gone before its folder is removed.
  const withdraw = onExit(remove, { alwaysLast: true });
  const removeNow = () => {
    withdraw();
    remove();
  };
  return { folder, remove: removeNow };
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

interface Copy {
  folder: string;
  files: Map<string, Buffer>;
  borrowers: number;
}

/** What Helm and Kustomize read where the checkout does not hold it: changed charts and values. */
export class Copies {
  readonly #copies = new Set<Copy>();
  readonly #loans = new Set<Promise<unknown>>();
  #scratch?: ReturnType<typeof createScratch>;
  #made = 0;

  #freshPath(): string {
    return path.join((this.#scratch ??= createScratch()).folder, String(this.#made++));
  }

  /** Returns the path of a new file with this text. */
  file(text: string): string {
    const file = `${this.#freshPath()}.yaml`;
    writeFileSync(file, text);
    return file;
  }

  /**
   * Lends `use` a folder that holds `contents`. Writing a chart out costs nearly as much as rendering it, so a copy
   * that is not in use is changed into the next.
   */
  async folder<Result>(contents: Map<string, () => Buffer>, use: (folder: string) => Promise<Result>): Promise<Result> {
    const files = new Map([...contents].map(([name, read]) => [name, read()]));
    const stale = (copy: Copy) => [...files].filter(([name, bytes]) => !copy.files.get(name)?.equals(bytes));
    const all = [...this.#copies];
    const twin = all.find((copy) => copy.files.size === files.size && stale(copy).length === 0);
    const copy: Copy = twin ??
      all.find(({ borrowers }) => borrowers === 0) ?? { folder: this.#freshPath(), files: new Map(), borrowers: 0 };

    // One that is left half written must not be lent again.
    this.#copies.delete(copy);
    for (const name of copy.files.keys()) if (!files.has(name)) rmSync(path.join(copy.folder, name));
    for (const [name, bytes] of stale(copy)) {
      mkdirSync(path.dirname(path.join(copy.folder, name)), { recursive: true });
      writeFileSync(path.join(copy.folder, name), bytes);
    }
    this.#copies.add(Object.assign(copy, { files }));

    const loan = use(copy.folder);
    copy.borrowers++;
    this.#loans.add(loan);
    return loan.finally(() => {
      copy.borrowers--;
      this.#loans.delete(loan);
    });
  }

  /** Removes all, once the programs that read them have ended. */
  async remove(): Promise<void> {
    while (this.#loans.size > 0) await Promise.allSettled(this.#loans);
    this.#scratch?.remove();
  }
}
