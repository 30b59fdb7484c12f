// Runs a pinned development tool, installing it first if need be: npm run tool -- regal lint policies
// With --path NAME it prints where the tool is.
import { spawnSync } from 'node:child_process';
import { devTool } from './dev-tools.ts';

const [first, ...rest] = process.argv.slice(2);
if (first === '--path') console.log(await devTool(rest[0]));
else process.exitCode = spawnSync(await devTool(first), rest, { stdio: 'inherit' }).status ?? 1;
