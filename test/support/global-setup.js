import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { devTool } from '../../scripts/dev-tools.ts';
import { cacheFolder } from '../../src/support/cache.ts';

/** Puts the pinned tools first on PATH, and gives the run a cache and a temporary folder of its own. */
export default async function setUp() {
  const tools = {};
  for (const name of ['helm', 'opa', 'kustomize', 'crane']) tools[name] = await devTool(name);
  const folders = Object.values(tools).map((file) => path.dirname(file));
  // To find one of these later costs a test a process. If it cannot be had, only the tests that need it fail.
  for (const name of ['helm3', 'flux', 'helmfile', 'sops']) tools[name] = await devTool(name).catch(() => undefined);
  const scratch = await mkdtemp(path.join(tmpdir(), 'arch-lint-test-'));
  Object.assign(process.env, {
    TEST_TOOLS_CACHE: cacheFolder(),
    TEST_TOOL_PATHS: JSON.stringify(tools),
    TEST_SCRATCH: scratch,
    PATH: [...folders, process.env.PATH].join(path.delimiter),
    ARCH_LINT_CACHE: path.join(scratch, 'cache'),
    DOCKER_CONFIG: path.join(scratch, 'docker'),
  });
  // Node would read these certificates at every start.
  delete process.env.NODE_EXTRA_CA_CERTS;
  return () => rm(scratch, { recursive: true, force: true });
}
