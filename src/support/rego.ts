import { readdirSync, statSync } from 'node:fs';
import path from 'node:path';
import { compareText } from './data.ts';
import { assertNoLinkOut, readText } from './disk.ts';
import { displayPath, repositoryRoot } from './paths.ts';

export function isRuleSource(file: string): boolean {
  return file.endsWith('.rego') && !file.endsWith('_test.rego');
}

export interface RegoFile {
  name: string;
  text: string;
}

/** The Rego in a file or below a folder, tests aside. */
export function readRego(target: string, cwd: string): RegoFile[] {
  if (statSync(target).isFile()) return [{ name: displayPath(cwd, target), text: readText(target) }];
  const root = repositoryRoot(cwd, target);
  return readdirSync(target, { recursive: true, withFileTypes: true })
    .filter((entry) => !entry.isDirectory() && isRuleSource(entry.name))
    .map((entry) => {
      const file = path.join(entry.parentPath, entry.name);
      const name = displayPath(cwd, file);
      assertNoLinkOut(file, root, name);
      return { name, text: readText(file, name) };
    })
    .sort((a, b) => compareText(a.name, b.name));
}
