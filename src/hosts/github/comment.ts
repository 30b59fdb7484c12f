import { context } from '@actions/github';
import { digestOf } from '../../support/cache.ts';
import { type Api, type Octokit, ONCE } from './api.ts';

export interface Comment {
  /** Tells this run's comment from those of other jobs and shards. */
  name: string;
  /** From the text of the comment that it replaces. */
  body: (earlier: string) => string;
  /** A clean result only replaces an earlier comment. */
  clean: boolean;
}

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

export async function publishComment(api: Api, number: number, comment: Comment): Promise<void> {
  const mark = marker(context.workflow, comment.name);
  await api.attempt('comment on the pull request', 'pull-requests: write', async (octokit) => {
    const { issues } = octokit.rest;
    const earlier = await findOwn(octokit, number, mark);
    const body = `${mark}\n${comment.body(earlier?.body ?? '')}`;
    if (earlier) await issues.updateComment({ ...context.repo, comment_id: earlier.id, body });
    else if (!comment.clean) await issues.createComment({ ...context.repo, ...ONCE, issue_number: number, body });
  });
}
