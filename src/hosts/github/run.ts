import path from 'node:path';
import { info, setSecret } from '@actions/core';
import { runCheck } from '../../commands/check.ts';
import { toAnnotations } from '../../report/annotations.ts';
import { formatRefusal } from '../../report/markdown.ts';
import { formatFailures, formatOutcome } from '../../report/print.ts';
import { describeError, InputError } from '../../support/errors.ts';
import { ownProcess } from '../../support/process.ts';
import { onSecret } from '../../support/secrets.ts';
import { tellingProgress } from '../progress.ts';
import { findCommits } from './base.ts';
import { offerRevisions } from './checkout.ts';
import { commentOnRefusal } from './comment.ts';
import { writeOutputs, writeSarif, writeSummary } from './files.ts';
import { readInputs } from './inputs.ts';
import { checkMatrix } from './matrix.ts';
import { annotateStep, publish } from './publish.ts';
import { findTarget } from './target.ts';

const PROGRESS_MS = 30_000;

async function checkAndPublish(workspace: string): Promise<number> {
  const inputs = readInputs();
  const target = await findTarget(workspace, inputs);
  if (target.checkout) await offerRevisions(target.checkout);
  if (inputs.matrixFile) return checkMatrix(inputs.matrixFile, inputs, workspace);
  const { base, changed, notes } = await findCommits(inputs, target);
  const options = { ...inputs.check, cwd: workspace, base, changed };
  const outcome = await tellingProgress(runCheck, options, PROGRESS_MS, info).catch(async (error: unknown) => {
    await commentOnRefusal(target, describeError(error));
    annotateStep(target.api?.warnings());
    throw error;
  });
  outcome.notes.push(...notes);

  process.stdout.write(
    formatFailures(outcome) + formatOutcome(outcome, 'text', { color: true, verbose: inputs.verbose }),
  );
  writeOutputs(outcome);
  await publish(target, outcome);
  if (inputs.sarifFile) {
    // Code scanning would close the alerts of the sources that were left out. They still do not decide the step.
    const whole = outcome.summary.unchanged
      ? await tellingProgress(runCheck, { ...options, changed: undefined }, PROGRESS_MS, info)
      : outcome;
    writeSarif(whole, inputs.sarifFile);
  }
  return outcome.summary.exitCode;
}

function refuse(error: unknown, workspace: string): void {
  const message = describeError(error);
  const failure = { source: '', message, location: error instanceof InputError ? error.location : undefined };
  annotateStep([], toAnnotations({ failures: [failure], findings: [], cwd: workspace }));
  writeSummary(formatRefusal(message));
}

/** Runs the action and returns its exit status, which is the command's. */
export async function runAction(): Promise<number> {
  ownProcess();
  onSecret(setSecret);
  const workspace = path.resolve(process.env.GITHUB_WORKSPACE ?? '.');
  try {
    return await checkAndPublish(workspace);
  } catch (error) {
    refuse(error, workspace);
    return 2;
  }
}
