// Where a run's results go.
import { context } from '@actions/github';
import { memoize } from 'es-toolkit';
import type { Location } from '../../model/api.ts';
import { formatMarkdown, type MarkdownOptions } from '../../report/markdown.ts';
import { encodePath, repositoryPath } from '../../report/repository-path.ts';
import type { Outcome } from '../../report/types.ts';
import { InputError } from '../../support/errors.ts';
import { createApi } from './api.ts';
import { isMergeOf, openCheckout } from './checkout.ts';
import { pageUrl, pullRequestOfEvent, runName } from './event.ts';
import type { Inputs } from './inputs.ts';

export type GitHubTarget = Awaited<ReturnType<typeof findTarget>>;

const NOT_THE_PULL_REQUEST =
  'The checkout is not this pull request, so none of it can be checked: on pull_request_target, ' +
  'actions/checkout takes the default branch. Run the workflow on pull_request instead.';

export async function findTarget(workspace: string, inputs: Inputs) {
  const checkout = await openCheckout(workspace, inputs);
  const pull = pullRequestOfEvent();
  const holdsPull = checkout && pull && (checkout.commit === pull.head || isMergeOf(checkout, pull.head));
  if (context.eventName === 'pull_request_target' && !holdsPull) throw new InputError(NOT_THE_PULL_REQUEST);
  const api = inputs.token ? createApi(inputs.token, pull?.untrusted ?? false) : undefined;
  return { name: runName(inputs), comment: inputs.comment, verbose: inputs.verbose, checkout, pull, api };
}

export function markdownFor(
  { name, checkout, verbose }: GitHubTarget,
  outcome: Outcome,
  options: MarkdownOptions,
): string {
  const pathOf = memoize((file: string) => repositoryPath(outcome.cwd, file));
  const link = ({ file, line }: Location) =>
    checkout && !pathOf(file).startsWith('../')
      ? pageUrl(`blob/${checkout.commit}/${encodePath(pathOf(file))}${line ? `#L${line}` : ''}`)
      : undefined;
  return formatMarkdown(outcome, { title: name, link, verbose, ...options });
}
