import path from 'node:path';
import { setSecret } from '@actions/core';
import { context } from '@actions/github';
import pLimit from 'p-limit';
import { once } from '../../support/data.ts';
import { gitTopLevel } from '../../support/paths.ts';
import { git, resolveCommit, trustCheckout } from '../../support/tools/git.ts';
import { setGitHost } from '../../support/tools/revisions.ts';
import { branchesOfEvent } from './event.ts';
import type { Inputs } from './inputs.ts';

export interface WorkflowCheckout {
  root: string;
  commit: string;
  parents: string[];
  token?: string;
}

/**
 * The repository in the workspace or, if it was checked out into a folder, the one that holds the
 * first path or the config.
 */
export async function openCheckout(workspace: string, { check, token }: Inputs): Promise<WorkflowCheckout | undefined> {
  const root = gitTopLevel(workspace) ?? gitTopLevel(path.resolve(workspace, check.paths?.[0] ?? check.config ?? '.'));
  if (!root) return undefined;
  trustCheckout(root);
  const commit = await resolveCommit(root, 'HEAD');
  if (!commit) return undefined;
  // A shallow clone hides the parents from every command but this one.
  const [header = ''] = (await git(root, ['cat-file', 'commit', commit]))?.split('\n\n') ?? [];
  return { root, commit, parents: header.match(/(?<=^parent )\w+$/gm) ?? [], token };
}

/** Gives git the token for this server alone, in neither a file nor an argument. */
function credentials(token: string): Record<string, string> {
  const secret = Buffer.from(`x-access-token:${token}`).toString('base64');
  setSecret(secret);
  const key = `http.${new URL(context.serverUrl).origin}/.extraheader`;
  const first = Number(process.env.GIT_CONFIG_COUNT ?? 0);
  return {
    GIT_CONFIG_COUNT: String(first + 2),
    // The empty value drops a header that is already configured; GitHub refuses two.
    [`GIT_CONFIG_KEY_${first}`]: key,
    [`GIT_CONFIG_VALUE_${first}`]: '',
    [`GIT_CONFIG_KEY_${first + 1}`]: key,
    [`GIT_CONFIG_VALUE_${first + 1}`]: `Authorization: basic ${secret}`,
  };
}

/** Asks origin, with the checkout's own login if it has one. */
async function askOrigin({ root, token }: WorkflowCheckout, args: string[]): Promise<string | undefined> {
  return (await git(root, args)) ?? (token ? git(root, args, credentials(token)) : undefined);
}

/** The commit that `ref` names, fetched from origin if the checkout lacks it. No branch or tag is written. */
export async function obtainCommit(checkout: WorkflowCheckout, ref: string): Promise<string | undefined> {
  const { root } = checkout;
  if (/^[-+]|[:*]/.test(ref)) return undefined;
  const present = (await resolveCommit(root, ref)) ?? (await resolveCommit(root, `origin/${ref}`));
  if (present) return present;

  // A depth would cut the history of a full clone, which later steps may need.
  const shallow = (await git(root, ['rev-parse', '--is-shallow-repository'])) === 'true';
  const fetch = [
    ...['-c', 'gc.auto=0', 'fetch', '--no-tags', '--no-recurse-submodules', '--refmap='],
    ...(shallow ? ['--depth=1'] : []),
    ...['origin', ref.replace(/^origin\//, '')],
  ];
  const fetched = await askOrigin(checkout, fetch);
  return fetched === undefined ? undefined : resolveCommit(root, 'FETCH_HEAD');
}

/** Lets the check fetch the revisions that releases name. One at a time, since each fetch writes FETCH_HEAD. */
export function offerRevisions(checkout: WorkflowCheckout): Promise<void> {
  const inTurn = pLimit(1);
  const tags = async () =>
    (await askOrigin(checkout, ['ls-remote', '--tags', '--refs', 'origin']))?.match(/(?<=\trefs\/tags\/).+/g) ??
    undefined;
  return setGitHost(checkout.root, {
    ...branchesOfEvent(),
    fetch: (ref) => inTurn(obtainCommit, checkout, ref),
    tags: once(tags),
  });
}

/** Whether the checkout is GitHub's test merge of the pull request with this head. */
export function isMergeOf({ parents }: WorkflowCheckout, head: string): boolean {
  return parents.length === 2 && parents[1] === head;
}
