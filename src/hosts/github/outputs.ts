import { appendFileSync, mkdtempSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { setOutput } from '@actions/core';
import { formatOutcome } from '../../report/print.ts';
import type { Outcome } from '../../report/types.ts';
import { InputError, messageOf } from '../../support/errors.ts';
import { isInside, realPath } from '../../support/paths.ts';
import { writeAtomically } from '../../support/write.ts';

/** One byte more, and GitHub drops the whole summary. */
export const MAX_SUMMARY_BYTES = 1024 * 1024;

export function writeSummary(markdown: string): void {
  const file = process.env.GITHUB_STEP_SUMMARY;
  if (file) appendFileSync(file, markdown);
}

export async function writeOutputs(outcome: Outcome): Promise<void> {
  const report = path.join(mkdtempSync(path.join(process.env.RUNNER_TEMP || tmpdir(), 'arch-lint-')), 'report.json');
  writeAtomically(report, await formatOutcome(outcome, 'json', { color: false }));
  setOutput('errors', outcome.summary.errors);
  setOutput('warnings', outcome.summary.warnings);
  setOutput('report', report);
}

export async function writeSarif(outcome: Outcome, name: string): Promise<void> {
  const workspace = realPath(outcome.cwd);
  const file = path.resolve(workspace, name);
  // A pull request could otherwise choose which file is overwritten.
  if (isInside(workspace, file) && path.relative(file, realPath(file)) !== '') {
    throw new InputError(
      `The sarif-file ${name} leads through a symbolic link. Remove the link, or name another file.`,
    );
  }
  const sarif = await formatOutcome(outcome, 'sarif', { color: false });
  try {
    writeAtomically(file, sarif);
  } catch (error) {
    throw new InputError(`Cannot write the sarif-file ${name} (${messageOf(error)}). Name a file that can be written.`);
  }
}
