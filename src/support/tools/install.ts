import { existsSync, mkdirSync, mkdtempSync, readdirSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { onExit } from '../cleanup.ts';
import { InputError, messageOf } from '../errors.ts';
import { runProgram } from '../process.ts';
import { executable, thisMachine, type Tool } from './catalog.ts';
import { downloadProgram } from './download.ts';

async function fromConda(tool: Tool, folder: string, micromamba: string): Promise<void> {
  const channel = ['--override-channels', '--channel', 'conda-forge'];
  const args = ['create', '--yes', '--quiet', '--prefix', folder, ...channel, `${tool.condaPackage}=${tool.version}`];
  const { ok, stderr } = await runProgram(micromamba, args, { timeoutSeconds: 900 });
  if (!ok) throw new Error(`micromamba failed: ${stderr.trim()}`);
}

async function fromRelease(tool: Tool, folder: string): Promise<void> {
  if (!tool.release) throw new Error('it comes from conda-forge, and micromamba is not on PATH');
  const program = await downloadProgram(tool.release(tool.version, thisMachine));
  mkdirSync(path.join(folder, 'bin'), { recursive: true });
  writeFileSync(path.join(folder, 'bin', executable(tool.program, thisMachine)), program, { mode: 0o755 });
}

function holdsProgram(home: string, tool: Tool): boolean {
  const name = executable(tool.program, thisMachine);
  return (
    existsSync(home) && readdirSync(home, { recursive: true }).some((file) => path.basename(String(file)) === name)
  );
}

/** Installs beside `home` and renames, so that a parallel or interrupted run never sees half a tool. */
export async function installTool(tool: Tool, home: string, micromamba?: string): Promise<void> {
  let staging: string | undefined;
  const discard = () => staging && rmSync(staging, { recursive: true, force: true });
  const withdraw = onExit(discard);
  try {
    mkdirSync(path.dirname(home), { recursive: true });
    staging = mkdtempSync(`${home}.`);
    const draft = path.join(staging, 'tool');
    await (micromamba ? fromConda(tool, draft, micromamba) : fromRelease(tool, draft));
    if (holdsProgram(home, tool)) return;
    rmSync(home, { recursive: true, force: true });
    renameSync(draft, home);
  } catch (error) {
    if (holdsProgram(home, tool)) return;
    throw new InputError(
      `Cannot install ${tool.program} ${tool.version}: ${messageOf(error)}. Install it yourself and put it on PATH.`,
    );
  } finally {
    withdraw();
    discard();
  }
}
