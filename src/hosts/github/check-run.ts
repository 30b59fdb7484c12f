import { context } from '@actions/github';
import type { Annotation } from '../../report/annotations.ts';
import { checkedNoWorkload } from '../../report/coverage.ts';
import { plainLine } from '../../report/escape.ts';
import type { Outcome } from '../../report/types.ts';
import { answerOf } from '../../report/wording.ts';
import { MAX_BODY_BYTES, NotTheApi, ONCE } from './api.ts';
import { markdownFor, type GitHubTarget } from './target.ts';

const ANNOTATIONS_PER_REQUEST = 50;
/** Writes go out one a second, and every workflow of a repository shares one hourly budget. */
const MOST_REQUESTS = 40;
const API_LEVELS = { error: 'failure', warning: 'warning', notice: 'notice' } as const;

/** The API requires a line, so the first stands for a whole file. */
function toApi({ level, title, message, location }: Annotation) {
  if (!location) return [];
  const { file, line = 1 } = location;
  return { path: file, start_line: line, end_line: line, annotation_level: API_LEVELS[level], title, message };
}

/** Publishes the check run, and returns the annotations that it does not carry. */
export async function publishCheckRun(
  target: GitHubTarget,
  outcome: Outcome,
  all: Annotation[],
): Promise<Annotation[]> {
  const { api, pull, name } = target;
  const waiting = all.filter(({ location }) => location).slice(0, ANNOTATIONS_PER_REQUEST * MOST_REQUESTS);
  const carried = new Set<Annotation>();
  const conclusion = outcome.summary.exitCode !== 0 ? 'failure' : checkedNoWorkload(outcome) ? 'neutral' : 'success';
  // A check on the test merge would never show on the pull request.
  const commit = pull?.head ?? context.sha;

  await api?.attempt('publish the check run', 'checks: write', async ({ rest: { checks } }) => {
    const summary = markdownFor(target, outcome, { maxBytes: MAX_BODY_BYTES });
    let id: number | undefined;
    do {
      const batch = waiting.splice(0, ANNOTATIONS_PER_REQUEST);
      const output = { title: answerOf(outcome), summary, annotations: batch.flatMap(toApi) };
      const common = { ...context.repo, ...ONCE, output };
      // Complete from the first request on, so that no later failure leaves it running for ever.
      const { data } = await (id === undefined
        ? checks.create({ ...common, status: 'completed', conclusion, name, head_sha: commit })
        : checks.update({ ...common, check_run_id: id }));
      if (typeof data.id !== 'number') throw new NotTheApi();
      // GitHub may file it under another workflow of the commit, where nobody would look.
      if (id === undefined && data.html_url) process.stdout.write(`The check run: ${plainLine(data.html_url)}\n`);
      id = data.id;
      for (const annotation of batch) carried.add(annotation);
    } while (waiting.length > 0);
  });
  return all.filter((annotation) => !carried.has(annotation));
}
