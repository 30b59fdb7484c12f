import { accessSync, constants, statSync } from 'node:fs';
import path from 'node:path';
import { cacheFolder } from '../cache.ts';
import { getOrSet } from '../data.ts';
import { InputError, messageOf } from '../errors.ts';
import { writeAtomically } from '../disk.ts';
import { foldersOnPath } from '../process.ts';
import { executable, thisMachine, type Tool } from './catalog.ts';
import { downloadProgram } from './download.ts';

const installing = new Map<string, Promise<void>>();

function isProgram(file: string): boolean {
  try {
    accessSync(file, constants.X_OK);
    return statSync(file).isFile();
  } catch {
    return false;
  }
}

/** The `which` package would look in the working folder first on Windows, and so in the checkout. */
export function findOnPath(program: string): string | undefined {
  return foldersOnPath()
    .map((folder) => path.join(folder, executable(program, thisMachine)))
    .find(isProgram);
}

/** The folder in the cache whose bin/ holds the pinned version. */
export function toolHome({ program, packageName = program, version }: Omit<Tool, 'release'>): string {
  return cacheFolder('tools', `${packageName}-${version}-${thisMachine.os}-${thisMachine.arch}`);
}

async function install(tool: Tool, file: string): Promise<void> {
  try {
    writeAtomically(file, await downloadProgram(tool.release(tool.version, thisMachine)), { mode: 0o755 });
  } catch (error) {
    // A parallel run may have got there first.
    if (isProgram(file)) return;
    const remedy = 'Install it yourself and put it on PATH.';
    throw new InputError(`Cannot install ${tool.program} ${tool.version}: ${messageOf(error)}. ${remedy}`);
  }
}

/** The pinned version from the cache, downloaded first if need be. */
export async function pinnedTool(tool: Tool, { offline = false } = {}): Promise<string> {
  const file = path.join(toolHome(tool), 'bin', executable(tool.program, thisMachine));
  if (!isProgram(file) && !offline)
    await getOrSet(installing, file, () => install(tool, file).finally(() => installing.delete(file)));
  if (isProgram(file)) return file;
  const remedy = offline ? 'Install it, or run once without --offline.' : 'Install it.';
  throw new InputError(`${tool.program} is neither on PATH nor in the cache. ${remedy}`);
}

/** The user's own copy if it is on PATH, else the pinned one. */
export async function findTool(tool: Tool, options: { offline?: boolean } = {}): Promise<string> {
  return findOnPath(tool.program) ?? pinnedTool(tool, options);
}
