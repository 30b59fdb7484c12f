// Runs a pinned development tool, installing it first if need be: npm run tool -- regal lint policies
// With --path NAME... it prints where each tool is, and with --home where the cache is.
import { spawnSync } from 'node:child_process';
import { cacheFolder } from '../src/support/cache.ts';
import { devTool } from './dev-tools.ts';

const [first, ...rest] = process.argv.slice(2);
if (first === '--home') console.log(cacheFolder());
else if (first === '--path') for (const name of rest) console.log(await devTool(name));
else process.exitCode = spawnSync(await devTool(first), rest, { stdio: 'inherit' }).status ?? 1;
