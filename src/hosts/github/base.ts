import { context } from '@actions/github';
import { git } from '../../support/tools/git.ts';
import type { Api } from './api.ts';
import { type Checkout, isMergeOf, obtainCommit } from './checkout.ts';
import { payloadCommit, type PullRequest } from './event.ts';
import type { Inputs } from './inputs.ts';

/** Where the pull request left its base branch. Only GitHub can tell when the history is not here. */
async function branchPoint(checkout: Checkout, base: string, head: string, api?: Api): Promise<string> {
  const known = await git(checkout.root, ['merge-base', base, head]);
  if (known) return known;
  const comparison = await api?.attempt('find where the pull request branched off', 'contents: read', ({ rest }) =>
    rest.repos.compareCommitsWithBasehead({ ...context.repo, basehead: `${base}...${head}`, per_page: 1 }),
  );
  return comparison?.data.merge_base_commit.sha ?? base;
}

async function baseOfEvent(checkout?: Checkout, pull?: PullRequest, api?: Api): Promise<string | undefined> {
  if (!pull) return context.eventName === 'push' ? payloadCommit('before') : payloadCommit('merge_group', 'base_sha');
  if (!checkout) return pull.base;
  // The event's base can be older than the one that GitHub merged into.
  if (isMergeOf(checkout, pull.head)) return checkout.parents[0];
  return pull.base && branchPoint(checkout, pull.base, pull.head, api);
}

/** The commit to compare with, fetched if it can be. One that cannot be had is left for the check to report. */
export async function findBase(inputs: Inputs, checkout?: Checkout, pull?: PullRequest, api?: Api) {
  const ref = inputs.check.base ?? (inputs.onlyNew ? await baseOfEvent(checkout, pull, api) : undefined);
  return ref && checkout ? ((await obtainCommit(checkout, ref)) ?? ref) : ref;
}
