import { closeSync, openSync, readSync, statSync } from 'node:fs';
import path from 'node:path';
import { sha256 } from '../../support/cache.ts';
import { realPath } from '../../support/paths.ts';
import { runProgram } from '../../support/process.ts';

const SMALLEST_REAL_BINARY = 20 * 1024 * 1024;
const HEAD_BYTES = 64 * 1024;

function headDigest(file: string): string {
  const head = Buffer.alloc(HEAD_BYTES);
  const descriptor = openSync(file, 'r');
  try {
    readSync(descriptor, head);
  } finally {
    closeSync(descriptor);
  }
  return sha256(head);
}

/** Text that differs between versions of a Go program. */
export async function programIdentity(program: string): Promise<string> {
  const file = realPath(program);
  const { size } = statSync(file);
  // A Go binary opens with its build id, which is far quicker to read than `version` is to run.
  if (size >= SMALLEST_REAL_BINARY && path.basename(file) === path.basename(program))
    return `${size}:${headDigest(file)}`;
  // A shim stays the same while the version behind it changes.
  return (await runProgram(program, ['version'], { timeoutSeconds: 30 })).stdout.toString();
}
