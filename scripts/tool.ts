// Runs a pinned development tool, installing it first if need be: npm run tool -- regal lint policies
// With --path NAME... it prints where each tool is, and with --home where the cache is.
import { spawnSync } from 'node:child_process';
import { cacheFolder } from '../src/support/cache.ts';
import { pinnedTool } from '../src/support/tools/find.ts';
import { DEV_TOOLS } from './dev-tools.ts';

function pathOf(name = ''): Promise<string> {
  if (!Object.hasOwn(DEV_TOOLS, name)) throw new Error(`Name one of: ${Object.keys(DEV_TOOLS).join(', ')}`);
  return pinnedTool(DEV_TOOLS[name as keyof typeof DEV_TOOLS]);
}

const [first, ...rest] = process.argv.slice(2);
if (first === '--home') console.log(cacheFolder());
else if (first === '--path') for (const name of rest) console.log(await pathOf(name));
else process.exitCode = spawnSync(await pathOf(first), rest, { stdio: 'inherit' }).status ?? 1;
