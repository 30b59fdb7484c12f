import path from 'node:path';
import { setSecret } from '@actions/core';
import { context } from '@actions/github';
import { runCheck } from '../../commands/check.ts';
import { annotationsOf, workflowCommands } from '../../report/annotations.ts';
import { formatRefusal } from '../../report/markdown.ts';
import { formatFailures, formatOutcome } from '../../report/print.ts';
import { describeError, InputError } from '../../support/errors.ts';
import { ownProcess } from '../../support/own-process.ts';
import { onSecret } from '../../support/secrets.ts';
import { createApi } from './api.ts';
import { findBase } from './base.ts';
import { isMergeOf, openCheckout } from './checkout.ts';
import { pullRequestOfEvent, runName } from './event.ts';
import { type Inputs, readInputs } from './inputs.ts';
import { writeOutputs, writeSarif, writeSummary } from './outputs.ts';
import { publish, type PublishTarget } from './publish.ts';

const NOT_THE_PULL_REQUEST =
  'The checkout is not this pull request, so none of it can be checked: on pull_request_target, ' +
  'actions/checkout takes the default branch. Run the workflow on pull_request instead.';

async function findPublishTarget(workspace: string, inputs: Inputs): Promise<PublishTarget> {
  const checkout = await openCheckout(workspace, inputs);
  const pull = pullRequestOfEvent();
  const holdsPull = checkout && pull && (checkout.commit === pull.head || isMergeOf(checkout, pull.head));
  if (context.eventName === 'pull_request_target' && !holdsPull) throw new InputError(NOT_THE_PULL_REQUEST);
  const api = inputs.token ? createApi(inputs.token, pull?.untrusted ?? false) : undefined;
  return { name: runName(inputs), comment: inputs.comment, checkout, pull, api };
}

async function checkAndPublish(workspace: string): Promise<number> {
  const inputs = readInputs();
  const target = await findPublishTarget(workspace, inputs);
  const base = await findBase(inputs, target.checkout, target.pull, target.api);

  const outcome = await runCheck({ ...inputs.check, cwd: workspace, base });
  if (inputs.onlyNew && !base) {
    outcome.notes.push({ message: `This ${context.eventName} event has no base, so every finding is reported.` });
  }

  process.stdout.write(formatFailures(outcome) + (await formatOutcome(outcome, 'text', { color: true })));
  await writeOutputs(outcome);
  await publish(outcome, target);
  if (inputs.sarifFile) await writeSarif(outcome, inputs.sarifFile);
  return outcome.summary.exitCode;
}

function refuse(error: unknown, workspace: string): void {
  const message = describeError(error);
  const failure = { source: '', message, location: error instanceof InputError ? error.location : undefined };
  process.stdout.write(workflowCommands(annotationsOf({ failures: [failure], findings: [], cwd: workspace }), ''));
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
