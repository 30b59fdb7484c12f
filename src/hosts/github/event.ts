import { context } from '@actions/github';
import { shorten } from '../../report/wording.ts';
import { sha256 } from '../../support/cache.ts';
import { isMapping, type KeyPath, valueAt } from '../../support/data.ts';
import { orNothing } from '../../support/errors.ts';
import type { Inputs } from './inputs.ts';

const LONGEST_LABEL = 100;

function payloadText(...keys: KeyPath): string | undefined {
  const value = valueAt(context.payload, keys);
  return typeof value === 'string' ? value : undefined;
}

/** A commit that the event names; zeros stand for none. */
export function payloadCommit(...keys: KeyPath): string | undefined {
  const id = payloadText(...keys);
  return id && /^(?!0+$)[0-9a-f]{40,64}$/.test(id) ? id : undefined;
}

/** The repository's default branch, and those that the event is about. */
export function branchesOfEvent(): { defaultBranch?: string; branches: string[] } {
  const sides = ['base', 'head'].map((side) => payloadText('pull_request', side, 'ref'));
  const isFork = pullRequestOfEvent()?.untrusted;
  const refs = [...(isFork ? sides.slice(0, 1) : sides), payloadText('merge_group', 'base_ref')];
  return {
    defaultBranch: payloadText('repository', 'default_branch'),
    branches: refs.flatMap((ref) => ref?.replace(/^refs\/heads\//, '') ?? []),
  };
}

export function pullRequestOfEvent() {
  const number = context.payload.pull_request?.number;
  const head = payloadCommit('pull_request', 'head', 'sha');
  if (number === undefined || !head) return undefined;
  const repositoryOf = (side: string) => payloadText('pull_request', side, 'repo', 'full_name');
  const fromOutside = repositoryOf('head') !== repositoryOf('base') || context.actor === 'dependabot[bot]';
  return {
    number,
    head,
    base: payloadCommit('pull_request', 'base', 'sha'),
    /** GitHub gives such a run a token that cannot write. */
    untrusted: fromOutside && context.eventName !== 'pull_request_target',
  };
}

/** The `name` input is the user's word or, by default, the job's matrix as JSON. */
function nameParts(name = ''): string[] {
  const matrix = orNothing((): unknown => JSON.parse(name));
  if (matrix === null) return [];
  if (!isMapping(matrix)) return [name];
  return Object.values(matrix).map((value) => (typeof value === 'string' ? value : JSON.stringify(value)));
}

/** "arch-lint (charts, 1/3)": the same on every push, and different for each job, step and shard. */
export function runName({ name, check }: Inputs): string {
  // The runner calls a step without an id __owner_repo, and its second use in a job __owner_repo_2.
  const step = process.env.GITHUB_ACTION?.replace(/^__.*?(?:_(\d+))?$/, '$1');
  const parts = [context.job, step, ...nameParts(name)];
  const label = [...parts, parts.includes(check.shard) ? '' : check.shard].filter(Boolean).join(', ');
  const fitted = label.length > LONGEST_LABEL ? shorten(label, LONGEST_LABEL) + sha256(label).slice(0, 8) : label;
  return fitted ? `arch-lint (${fitted})` : 'arch-lint';
}

/** The address of a page of this repository. */
export function pageUrl(page: string): string {
  return `${context.serverUrl}/${process.env.GITHUB_REPOSITORY}/${page}`;
}
