import { execFileSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';

export const PROJECT = fileURLToPath(new URL('../..', import.meta.url));

// The global set-up hands on the paths that it has found.
const known = JSON.parse(process.env.TEST_TOOL_PATHS ?? '{}');

function install(name) {
  const env = { ...process.env, ARCH_LINT_CACHE: process.env.TEST_TOOLS_CACHE };
  const args = ['--import', 'tsx', 'scripts/tool.ts', '--path', name];
  return execFileSync(process.execPath, args, { cwd: PROJECT, env, encoding: 'utf8' }).trim();
}

/** The path of a tool that scripts/dev-tools.ts pins. It is installed if need be. */
export const toolPath = (name) => (known[name] ??= install(name));

/** The versions of Helm that tests of its output run under. CI adds Helm 3. */
export const HELMS = process.env.TEST_HELM_3 ? ['helm', 'helm3'] : ['helm'];
