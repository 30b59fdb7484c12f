import { statSync, writeFileSync } from 'node:fs';
import { onExit } from 'signal-exit';
import type { CheckOptions } from '../../model/api.ts';
import { plainLine } from '../../report/escape.ts';
import { codeOf, InputError, messageOf } from '../../support/errors.ts';
import { writeAtomically } from '../../support/disk.ts';
import { DEFAULT_LIMITS, howToRaise, type Limits, MIB } from '../../support/limits.ts';
import { decodeText } from '../../support/text.ts';
import { tellingProgress, type Work } from '../progress.ts';

const PROGRESS_MS = 1000;
const CLEAR_LINE = '\r\x1b[K';

export const say = (line: string) => void process.stdout.write(`${plainLine(line)}\n`);
export const warn = (line: string) => void process.stderr.write(`${plainLine(line)}\n`);

export function wantsColor(): boolean {
  const { NO_COLOR, FORCE_COLOR, TERM } = process.env;
  if (NO_COLOR) return false;
  return FORCE_COLOR ? FORCE_COLOR !== '0' : process.stdout.isTTY && TERM !== 'dumb';
}

/** A reader such as `head` may leave early; that is no reason to crash, or to change the exit status. */
export function tolerateClosedPipes(): void {
  for (const stream of [process.stdout, process.stderr]) {
    stream.on('error', (error) => {
      if (codeOf(error) === 'EPIPE' || codeOf(error) === 'EOF') return;
      if (stream === process.stdout) process.stderr.write(`error: Cannot write the report: ${messageOf(error)}\n`);
      process.exitCode = 2;
    });
  }
}

/** Keeps one line up to date on a terminal, once the work has taken long enough to wonder about. */
export async function withProgress<Result>(work: Work<Result>, options: CheckOptions): Promise<Result> {
  if (!process.stderr.isTTY || process.env.TERM === 'dumb') return work(options);
  let shown = false;
  const clear = () => void (shown && process.stderr.write(CLEAR_LINE));
  const withdraw = onExit(clear);
  try {
    return await tellingProgress(work, options, PROGRESS_MS, (line) => {
      shown = true;
      process.stderr.write(CLEAR_LINE + line.slice(0, (process.stderr.columns || 80) - 1));
    });
  } finally {
    withdraw();
    clear();
  }
}

export async function readStandardInput(limits: Limits = DEFAULT_LIMITS): Promise<string> {
  const chunks: Buffer[] = [];
  let bytes = 0;
  for await (const chunk of process.stdin as AsyncIterable<Buffer>) {
    chunks.push(chunk);
    bytes += chunk.length;
    if (bytes > limits['source-mib'] * MIB) {
      throw new InputError(
        `Standard input holds more than ${limits['source-mib']} MiB. ${howToRaise('source-mib', limits)}`,
      );
    }
  }
  return decodeText(Buffer.concat(chunks));
}

export function writeOutputFile(file: string, content: string | Uint8Array): void {
  try {
    // A device or a pipe must be written to, not replaced.
    if (statSync(file, { throwIfNoEntry: false })?.isFile() === false) writeFileSync(file, content);
    else writeAtomically(file, content);
  } catch (error) {
    throw new InputError(`Cannot write here (${codeOf(error) ?? messageOf(error)}). Choose another file.`, { file });
  }
}
