import { context } from '@actions/github';
import { changesCapacity } from '../../report/capacity.ts';
import { ICONS } from '../../report/markdown-entry.ts';
import { formatRefusal } from '../../report/markdown.ts';
import type { Outcome } from '../../report/types.ts';
import { digestOf } from '../../support/cache.ts';
import { MAX_BODY_BYTES, type Octokit, ONCE } from './api.ts';
import { pageUrl } from './event.ts';
import { MOST_RECORD_BYTES, type OpenFindings, openIn, progressSince, recordOf } from './open-findings.ts';
import { markdownFor, type GitHubTarget } from './target.ts';

/** Leaves room for the marker, the record and the last line. */
const MAX_REPORT_BYTES = MAX_BODY_BYTES - MOST_RECORD_BYTES - 1024;

/** Makes a comment from what the one that it replaces had open. */
type Compose = (earlier: OpenFindings) => { report: string; open: OpenFindings };

/** An invisible first line by which a later run knows what it has posted. */
export function marker(...identity: unknown[]): string {
  return `<!-- arch-lint ${digestOf(identity).slice(0, 20)} -->`;
}

/** Anyone can copy a marker, so the author must be an app or the token's owner. */
async function findOwn(octokit: Octokit, number: number, mark: string) {
  const { issues, users } = octokit.rest;
  const all = await octokit.paginate(issues.listComments, { ...context.repo, issue_number: number, per_page: 100 });
  const marked = all.filter(({ body }) => body?.startsWith(mark));
  const byApp = marked.find(({ user }) => user?.type === 'Bot');
  if (byApp || marked.length === 0) return byApp;
  // GitHub refuses this to an app's token, which then has no comment yet.
  const owner = await users.getAuthenticated().catch(() => undefined);
  return owner && marked.find(({ user }) => user?.login === owner.data.login);
}

async function publishComment({ api, pull, name, comment }: GitHubTarget, compose: Compose, onlyReplaces = false) {
  if (!api || !pull || !comment) return;
  // The name tells this run's comment from those of other jobs and shards.
  const mark = marker(context.workflow, name);
  const footer = `<sub>For commit ${pull.head} · [job summary](${pageUrl(`actions/runs/${context.runId}`)})</sub>`;
  await api.attempt('comment on the pull request', 'pull-requests: write', async (octokit) => {
    const { issues } = octokit.rest;
    const earlier = await findOwn(octokit, pull.number, mark);
    const { report, open } = compose(openIn(earlier?.body ?? ''));
    const body = [mark, recordOf(open), report, footer].join('\n');
    if (earlier) await issues.updateComment({ ...context.repo, comment_id: earlier.id, body });
    else if (!onlyReplaces) await issues.createComment({ ...context.repo, ...ONCE, issue_number: pull.number, body });
  });
}

/** For a run that stopped at an error: the comment must not go on showing an earlier commit's result. */
export function commentOnRefusal(target: GitHubTarget, message: string): Promise<void> {
  return publishComment(target, (open) => ({ report: formatRefusal(message, target.name), open }));
}

export function commentOnOutcome(target: GitHubTarget, outcome: Outcome): Promise<void> {
  const { errors, warnings, exitCode } = outcome.summary;
  const clean = exitCode === 0 && errors + warnings === 0;
  const compose: Compose = (earlier) => {
    const { open, resolved, notes, lostSight } = progressSince(earlier, outcome);
    const shown = { ...outcome, notes: [...notes, ...outcome.notes] };
    const doubt = lostSight ? { icon: ICONS.warning, text: 'earlier findings were not checked again' } : undefined;
    const answer = clean ? (resolved ? { text: 'resolved' } : doubt) : undefined;
    return { report: markdownFor(target, shown, { maxBytes: MAX_REPORT_BYTES, answer }), open };
  };
  // What a change takes of a cluster is worth a reviewer's glance even where it fits.
  return publishComment(target, compose, clean && !changesCapacity(outcome));
}
