import { createReadStream, readFileSync, statSync } from 'node:fs';
import path from 'node:path';
import { buffer } from 'node:stream/consumers';
import { memoize } from 'es-toolkit';
import { sha256 } from '../cache.ts';
import { once } from '../data.ts';
import { type Limits, perRun } from '../limits.ts';
import { builtPath, realPath } from '../paths.ts';
import { runProgram } from '../process.ts';
import type { Tool } from './catalog.ts';
import { findOnPath } from './find.ts';

const SMALLEST_REAL_BINARY = 10 * 1024 * 1024;
const HEAD_BYTES = 64 * 1024;

async function versionOf(tool: Tool): Promise<string> {
  const program = findOnPath(tool.program);
  if (!program) return tool.version;
  const file = realPath(program);
  const { size } = statSync(file);
  // A Go binary opens with its build id, which is far quicker to read than `version` is to run.
  if (size >= SMALLEST_REAL_BINARY && path.basename(file) === path.basename(program))
    return `${size}:${sha256(await buffer(createReadStream(file, { end: HEAD_BYTES })))}`;
  // A shim stays the same while the version behind it changes.
  return (await runProgram(program, ['version'], { timeoutSeconds: 30 })).stdout.toString();
}

const ofRun = perRun(() => memoize(versionOf));

export const ownIdentity = once(() => readFileSync(builtPath('build-id'), 'utf8'));

/** Text that differs between versions of a tool. Each run finds out once. */
export const toolIdentity = (tool: Tool, { limits }: { limits: Limits }) => ofRun(limits)(tool);
