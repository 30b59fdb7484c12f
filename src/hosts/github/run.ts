import path from 'node:path';
import { info, setSecret } from '@actions/core';
import { context } from '@actions/github';
import { runCheck } from '../../commands/check.ts';
import { annotationsOf, workflowCommands } from '../../report/annotations.ts';
import { formatRefusal } from '../../report/markdown.ts';
import { formatFailures, formatOutcome } from '../../report/print.ts';
import { describeError, InputError } from '../../support/errors.ts';
import { ownProcess } from '../../support/process.ts';
import { onSecret } from '../../support/secrets.ts';
import { filesChangedSince, git } from '../../support/tools/git.ts';
import { tellingProgress } from '../progress.ts';
import { type Api, createApi } from './api.ts';
import { type WorkflowCheckout, isMergeOf, obtainCommit, offerRevisions, openCheckout } from './checkout.ts';
import { payloadCommit, type PullRequest, pullRequestOfEvent, runName } from './event.ts';
import { type Inputs, readInputs } from './inputs.ts';
import { checkMatrix } from './matrix.ts';
import { publish, publishRefusal, type PublishTarget, writeOutputs, writeSarif, writeSummary } from './publish.ts';

const PROGRESS_MS = 30_000;

/** Where the pull request left its base branch. Only GitHub can tell when the history is not here. */
async function branchPoint(checkout: WorkflowCheckout, base: string, head: string, api?: Api): Promise<string> {
  const known = await git(checkout.root, ['merge-base', base, head]);
  if (known) return known;
  const comparison = await api?.attempt('find where the pull request branched off', 'contents: read', ({ rest }) =>
    rest.repos.compareCommitsWithBasehead({ ...context.repo, basehead: `${base}...${head}`, per_page: 1 }),
  );
  return comparison?.data.merge_base_commit.sha ?? base;
}

async function baseOfEvent(checkout?: WorkflowCheckout, pull?: PullRequest, api?: Api): Promise<string | undefined> {
  if (!pull) return context.eventName === 'push' ? payloadCommit('before') : payloadCommit('merge_group', 'base_sha');
  if (!checkout) return pull.base;
  // The event's base can be older than the one that GitHub merged into.
  if (isMergeOf(checkout, pull.head)) return checkout.parents[0];
  return pull.base && branchPoint(checkout, pull.base, pull.head, api);
}

/** The commits for --base and --changed, fetched if they can be. One that cannot be had is left for the check to report. */
async function findCommits({ check, onlyNew, onlyChanged }: Inputs, { checkout, pull, api }: PublishTarget) {
  const obtain = async (ref?: string) => (ref && checkout ? ((await obtainCommit(checkout, ref)) ?? ref) : ref);
  const followsEvent = (onlyNew || onlyChanged) && check.base === undefined;
  const base = await obtain(followsEvent ? await baseOfEvent(checkout, pull, api) : check.base);
  return { base: onlyNew || check.base ? base : undefined, changed: onlyChanged ? base : undefined };
}

/** The step's inputs are written in the workflow, so every source reads that file. */
async function hasWorkflowChanged({ root }: WorkflowCheckout, commit: string): Promise<boolean> {
  const workflow = /\/(\.github\/workflows\/[^@]+)@/.exec(process.env.GITHUB_WORKFLOW_REF ?? '')?.[1];
  return !!workflow && !!(await filesChangedSince(root, commit))?.includes(path.join(root, workflow));
}

const NOT_THE_PULL_REQUEST =
  'The checkout is not this pull request, so none of it can be checked: on pull_request_target, ' +
  'actions/checkout takes the default branch. Run the workflow on pull_request instead.';

async function findPublishTarget(workspace: string, inputs: Inputs): Promise<PublishTarget> {
  const checkout = await openCheckout(workspace, inputs);
  const pull = pullRequestOfEvent();
  const holdsPull = checkout && pull && (checkout.commit === pull.head || isMergeOf(checkout, pull.head));
  if (context.eventName === 'pull_request_target' && !holdsPull) throw new InputError(NOT_THE_PULL_REQUEST);
  const api = inputs.token ? createApi(inputs.token, pull?.untrusted ?? false) : undefined;
  return { name: runName(inputs), comment: inputs.comment, verbose: inputs.verbose, checkout, pull, api };
}

async function checkAndPublish(workspace: string): Promise<number> {
  const inputs = readInputs();
  const target = await findPublishTarget(workspace, inputs);
  if (target.checkout) await offerRevisions(target.checkout);
  if (inputs.matrixFile) return checkMatrix(inputs.matrixFile, inputs, workspace);
  const { base, changed } = await findCommits(inputs, target);
  const isNewWorkflow = changed && target.checkout && (await hasWorkflowChanged(target.checkout, changed));

  const options = { ...inputs.check, cwd: workspace, base, changed: isNewWorkflow ? undefined : changed };
  const outcome = await tellingProgress((onProgress) => runCheck({ ...options, onProgress }), PROGRESS_MS, info).catch(
    async (error: unknown) => {
      await publishRefusal(describeError(error), target);
      throw error;
    },
  );
  const noBase = `This ${context.eventName} event has no base`;
  if (inputs.onlyNew && !base) outcome.notes.push({ message: `${noBase}, so every finding is reported.` });
  if (inputs.onlyChanged && !changed) outcome.notes.push({ message: `${noBase}, so every source is checked.` });
  if (isNewWorkflow) outcome.notes.push({ message: 'The workflow has changed, so every source is checked.' });

  process.stdout.write(
    formatFailures(outcome) + formatOutcome(outcome, 'text', { color: true, verbose: inputs.verbose }),
  );
  writeOutputs(outcome);
  await publish(outcome, target);
  if (inputs.sarifFile) writeSarif(outcome, inputs.sarifFile);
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
