import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { findTools } from './tools.js';

/** Puts the pinned tools first on PATH, and gives the run a cache and a temporary folder of its own. */
export default function setUp() {
  const home = execFileSync(process.execPath, ['--import', 'tsx', 'scripts/tool.ts', '--home'], { encoding: 'utf8' });
  process.env.TEST_TOOLS_CACHE = home.trim();
  const tools = findTools(['helm', 'opa', 'kustomize', 'crane']);
  process.env.TEST_TOOL_PATHS = JSON.stringify(tools);
  const folders = Object.values(tools).map((file) => path.dirname(file));
  process.env.PATH = [...folders, process.env.PATH].join(path.delimiter);

  const scratch = mkdtempSync(path.join(tmpdir(), 'arch-lint-test-'));
  process.env.TEST_SCRATCH = scratch;
  process.env.ARCH_LINT_CACHE = path.join(scratch, 'cache');
  process.env.DOCKER_CONFIG = path.join(scratch, 'docker');
  process.on('exit', () => rmSync(scratch, { recursive: true, force: true }));
}
