import { execFileSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';

export const PROJECT = fileURLToPath(new URL('../..', import.meta.url));

// The global set-up hands on the paths that it has found.
const known = JSON.parse(process.env.TEST_TOOL_PATHS ?? '{}');

/** Name → path, for tools that scripts/dev-tools.ts pins. They are installed if need be. */
export function findTools(names) {
  const env = { ...process.env, ARCH_LINT_CACHE: process.env.TEST_TOOLS_CACHE };
  const args = ['--import', 'tsx', 'scripts/tool.ts', '--path', ...names];
  const paths = execFileSync(process.execPath, args, { cwd: PROJECT, env, encoding: 'utf8' }).split('\n');
  return Object.fromEntries(names.map((name, index) => [name, paths[index]]));
}

export const toolPath = (name) => (known[name] ??= findTools([name])[name]);
