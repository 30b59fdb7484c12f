// The files that the step leaves for the runner and for later steps.
import { appendFileSync } from 'node:fs';
import path from 'node:path';
import { setOutput } from '@actions/core';
import { formatOutcome } from '../../report/print.ts';
import type { Outcome } from '../../report/types.ts';
import { writeAtomically } from '../../support/disk.ts';
import { InputError, messageOf } from '../../support/errors.ts';
import { isInside, realPath } from '../../support/paths.ts';
import { temporaryFolder } from '../../support/scratch.ts';

export function writeSummary(markdown: string): void {
  const file = process.env.GITHUB_STEP_SUMMARY;
  if (file) appendFileSync(file, markdown);
}

export function writeOutputs(outcome: Outcome): void {
  const report = path.join(temporaryFolder(process.env.RUNNER_TEMP || undefined), 'report.json');
  writeAtomically(report, formatOutcome(outcome, 'json', { color: false }));
  setOutput('errors', outcome.summary.errors);
  setOutput('warnings', outcome.summary.warnings);
  setOutput('report', report);
}

export function writeSarif(outcome: Outcome, name: string): void {
  const workspace = realPath(outcome.cwd);
  const file = path.resolve(workspace, name);
  // A pull request could otherwise choose which file is overwritten.
  if (isInside(workspace, file) && path.relative(file, realPath(file)) !== '') {
    throw new InputError(
      `The sarif-file ${name} leads through a symbolic link. Remove the link, or name another file.`,
    );
  }
  // Code scanning closes every alert that an upload lacks, so the base's findings must stay in.
  const findings = [...outcome.findings, ...outcome.preexisting];
  const sarif = formatOutcome({ ...outcome, findings }, 'sarif', { color: false });
  try {
    writeAtomically(file, sarif);
  } catch (error) {
    throw new InputError(`Cannot write the sarif-file ${name} (${messageOf(error)}). Name a file that can be written.`);
  }
}
