import path from 'node:path';
import { context } from '@actions/github';
import { compact } from 'es-toolkit';
import { filesChangedSince, git } from '../../support/tools/git.ts';
import { isMergeOf, obtainCommit, type WorkflowCheckout } from './checkout.ts';
import { payloadCommit } from './event.ts';
import type { Inputs } from './inputs.ts';
import type { GitHubTarget } from './target.ts';

async function baseOfEvent({ checkout, pull, api }: GitHubTarget): Promise<string | undefined> {
  if (!pull) return context.eventName === 'push' ? payloadCommit('before') : payloadCommit('merge_group', 'base_sha');
  const { base, head } = pull;
  // The event's base can be older than the one that GitHub merged into.
  if (checkout && isMergeOf(checkout, head)) return checkout.parents[0];
  if (!checkout || !base) return base;

  const branchPoint = await git(checkout.root, ['merge-base', base, head]);
  if (branchPoint) return branchPoint;
  // Only GitHub can tell when the history is not here.
  const comparison = await api?.attempt('find where the pull request branched off', 'contents: read', ({ rest }) =>
    rest.repos.compareCommitsWithBasehead({ ...context.repo, basehead: `${base}...${head}`, per_page: 1 }),
  );
  return comparison?.data.merge_base_commit.sha ?? base;
}

/** The step's inputs are written in the workflow, so every source reads that file. */
async function hasWorkflowChanged({ root }: WorkflowCheckout, commit: string): Promise<boolean> {
  const workflow = /\/(\.github\/workflows\/[^@]+)@/.exec(process.env.GITHUB_WORKFLOW_REF ?? '')?.[1];
  return !!workflow && !!(await filesChangedSince(root, commit))?.includes(path.join(root, workflow));
}

/** The commits for --base and --changed, fetched if they can be. One that cannot be had is left for the check to report. */
export async function findCommits({ check, onlyNew, onlyChanged }: Inputs, target: GitHubTarget) {
  const { checkout } = target;
  const ref = check.base ?? (onlyNew || onlyChanged ? await baseOfEvent(target) : undefined);
  const commit = ref && checkout ? ((await obtainCommit(checkout, ref)) ?? ref) : ref;
  const isNewWorkflow = onlyChanged && commit && checkout && (await hasWorkflowChanged(checkout, commit));
  const noBase = `This ${context.eventName} event has no base`;
  const notes = [
    onlyNew && !commit && `${noBase}, so every finding is reported.`,
    onlyChanged && !commit && `${noBase}, so every source is checked.`,
    isNewWorkflow && 'The workflow has changed, so every source is checked.',
  ];
  return {
    base: onlyNew || check.base ? commit : undefined,
    changed: onlyChanged && !isNewWorkflow ? commit : undefined,
    notes: compact(notes).map((message) => ({ message })),
  };
}
