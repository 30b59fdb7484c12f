import { execFileSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';

export const PROJECT = fileURLToPath(new URL('../..', import.meta.url));

/** The pinned copy of a tool in scripts/dev-tools.ts, installed if need be. */
export function toolPath(name) {
  const env = { ...process.env, ARCH_LINT_CACHE: process.env.TEST_TOOLS_CACHE };
  const args = ['--import', 'tsx', 'scripts/tool.ts', '--path', name];
  return execFileSync(process.execPath, args, { cwd: PROJECT, env, encoding: 'utf8' }).trim();
}
