import path from 'node:path';
import { context } from '@actions/github';
import { memoize } from 'es-toolkit';
import { fold } from '../../report/fold.ts';
import type { Outcome } from '../../report/types.ts';
import { distinct, groupBy } from '../../support/data.ts';
import { readText } from '../../support/disk.ts';
import { orNothing } from '../../support/errors.ts';
import { linesIn } from '../../support/text.ts';
import { firstLine } from '../../support/words.ts';
import { ONCE } from './api.ts';
import { parseHunks, type ToHead } from './head-lines.ts';
import { type Diff, type Suggestion, suggestionsFor } from './suggestions.ts';
import type { GitHubTarget } from './target.ts';

/** Larger reviews run into GitHub's limits on creating content. */
const MOST_COMMENTS = 30;

/** The suggestions of each distinct fix that lies in the diff, the worst finding's first. */
function offers({ findings }: Outcome, diff: Diff): Suggestion[][] {
  const fixes = fold(findings).flatMap((entry) => entry.fixes);
  const different = distinct(fixes, ({ edits }) => edits);
  // Lines move between pushes, so only their order tells apart fixes that read the same.
  const twins = groupBy(different, ({ description, edits }) =>
    JSON.stringify([description, edits.map(({ file, text }) => [file, text])]),
  );
  return [...twins.values()]
    .flatMap((alike) => alike.map((fix, index) => suggestionsFor(fix, [fix.description, index], diff)))
    .filter((suggestions) => suggestions.length > 0);
}

function reviewOf(fresh: Suggestion[][]): { body: string; comments: Suggestion[] } {
  const comments: Suggestion[] = [];
  let omitted = 0;
  for (const suggestions of fresh) {
    if (comments.length + suggestions.length <= MOST_COMMENTS) comments.push(...suggestions);
    else omitted += 1;
  }
  const more =
    omitted > 0
      ? ` ${omitted} more did not fit in this review; \`arch-lint fix\` writes them, the unsafe ones with \`--unsafe\`.`
      : '';
  return { body: `arch-lint tried these fixes on every profile.${more}`, comments };
}

/** Posts one review with the verified fixes that lie in the diff and have not been suggested before. */
export async function publishReview({ api, pull }: GitHubTarget, outcome: Outcome, toHead: ToHead): Promise<void> {
  if (!api || !pull || !outcome.findings.some(({ fix }) => fix)) return;
  const address = { ...context.repo, pull_number: pull.number };

  await api.attempt('suggest fixes', 'pull-requests: write', async (octokit) => {
    const { pulls } = octokit.rest;
    const files = await octokit.paginate(pulls.listFiles, { ...address, per_page: 100 });
    const patches = new Map(files.map(({ filename, patch }) => [filename, patch]));
    const hunksOf = memoize((file: string) => parseHunks(patches.get(file) ?? ''));
    const linesOf = memoize((file: string) => linesIn(orNothing(() => readText(path.resolve(outcome.cwd, file)))));
    const all = offers(outcome, { cwd: outcome.cwd, linesOf, toHead, hunksOf });
    if (all.length === 0) return;

    const earlier = await octokit.paginate(pulls.listReviewComments, { ...address, per_page: 100 });
    const markerOf = ({ body }: { body: string }) => firstLine(body).trim();
    const posted = new Set(earlier.map(markerOf));
    const review = reviewOf(all.map((offer) => offer.filter((one) => !posted.has(markerOf(one)))));
    if (review.comments.length === 0) return;
    await pulls.createReview({ ...address, ...ONCE, ...review, commit_id: pull.head, event: 'COMMENT' });
  });
}
