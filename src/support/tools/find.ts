import { accessSync, constants, statSync } from 'node:fs';
import path from 'node:path';
import { cacheFolder } from '../cache.ts';
import { InputError } from '../errors.ts';
import { executable, thisMachine, type Tool } from './catalog.ts';

const installing = new Map<string, Promise<void>>();

function isProgram(file: string): boolean {
  try {
    accessSync(file, constants.X_OK);
    return statSync(file).isFile();
  } catch {
    return false;
  }
}

export function findOnPath(program: string): string | undefined {
  return (
    (process.env.PATH ?? '')
      .split(path.delimiter)
      // A relative entry would run a program from the checkout.
      .filter((folder) => path.isAbsolute(folder))
      .map((folder) => path.join(folder, executable(program, thisMachine)))
      .find(isProgram)
  );
}

/** The pinned version from the cache, installed there first if need be. */
export async function pinnedTool(tool: Tool, { offline = false } = {}): Promise<string> {
  const home = cacheFolder('tools', `${tool.condaPackage}-${tool.version}-${thisMachine.os}-${thisMachine.arch}`);
  // Conda keeps programs in Library/bin on Windows.
  const installed = () =>
    ['bin', 'Library/bin'].map((bin) => path.join(home, bin, executable(tool.program, thisMachine))).find(isProgram);

  if (!installed() && !offline) {
    const micromamba = findOnPath('micromamba');
    const install = installing.get(home) ?? import('./install.ts').then((m) => m.installTool(tool, home, micromamba));
    installing.set(home, install);
    await install.finally(() => installing.delete(home));
  }
  const program = installed();
  if (program) return program;
  const remedy = offline ? 'Install it, or run once without --offline.' : 'Install it.';
  throw new InputError(`${tool.program} is neither on PATH nor in the cache. ${remedy}`);
}

/** The user's own copy if it is on PATH, else the pinned one. */
export async function findTool(tool: Tool, options: { offline?: boolean } = {}): Promise<string> {
  return findOnPath(tool.program) ?? pinnedTool(tool, options);
}
