import path from 'node:path';
import { context } from '@actions/github';
import { memoize } from 'es-toolkit';
import type { Edit, Fix } from '../../model/api.ts';
import { fenced, isPrintable, markdownText } from '../../report/escape.ts';
import { fold } from '../../report/fold.ts';
import { narrow, type Replacement } from '../../report/gate/edits.ts';
import { isBare } from '../../report/gate/scalars.ts';
import { repositoryPath } from '../../report/repository-path.ts';
import type { Outcome } from '../../report/types.ts';
import { fixLabel, shorten } from '../../report/wording.ts';
import { distinct, groupBy } from '../../support/data.ts';
import { readText } from '../../support/disk.ts';
import { orNothing } from '../../support/errors.ts';
import { linesIn } from '../../support/text.ts';
import { firstLine } from '../../support/words.ts';
import { MAX_BODY_BYTES, ONCE, type Api } from './api.ts';
import { marker } from './comment.ts';
import type { PullRequest } from './event.ts';
import { parseHunks, type Hunk, type ToHead } from './head-lines.ts';

type LineReader = (file: string) => string[];

export interface Diff {
  cwd: string;
  linesOf: LineReader;
  toHead: ToHead;
  hunksOf: (file: string) => Hunk[];
}

/** A review comment, in the API's words. */
export interface Suggestion {
  path: string;
  body: string;
  line: number;
  side: 'RIGHT';
  start_line?: number;
  start_side?: 'RIGHT';
}

/**
 * A suggestion replaces at least one line, so an insertion takes in the line above it or the one below. That must be
 * one that the edit repeats already, or one that holds no value.
 */
function candidates(edit: Edit, linesOf: LineReader): Replacement[] {
  const { line, before, after } = narrow(edit, linesOf(edit.file));
  if (before.length > 0) return [{ line, before, after }];
  const [above, below] = [line - 1, line].map((number) => {
    const text = linesOf(edit.file)[number - 1];
    return (edit.line <= number && number <= edit.endLine) || isBare(text ?? '') ? text : undefined;
  });
  return [
    ...(above === undefined ? [] : [{ line: line - 1, before: [above], after: [above, ...after] }]),
    ...(below === undefined ? [] : [{ line, before: [below], after: [...after, below] }]),
  ];
}

function holds({ newStart, lines }: Hunk, { line, before }: Replacement): boolean {
  const shown = lines.filter((text) => /^[ +]/.test(text)).map((text) => text.slice(1).replace(/\r$/, ''));
  return before.every((text, offset) => shown[line - newStart + offset] === text);
}

/** The edit in the head's lines, if one hunk of the pull request shows just the lines that it replaces. */
function anchor(edit: Edit, diff: Diff): (Replacement & { file: string }) | undefined {
  const inCheckout = repositoryPath(diff.cwd, edit.file);
  return candidates(edit, diff.linesOf)
    .flatMap((candidate) => {
      const { file, line } = diff.toHead({ file: inCheckout, line: candidate.line });
      return line === undefined ? [] : { ...candidate, file, line };
    })
    .find((candidate) => diff.hunksOf(candidate.file).some((hunk) => holds(hunk, candidate)));
}

/**
 * A suggestion for each of a fix's edits, or none: only the whole fix was verified. They leave the finding's own
 * words to its annotation. `identity` tells the fix from one with the same text elsewhere in the file.
 */
export function suggestionsFor(fix: Fix, identity: unknown, diff: Diff): Suggestion[] {
  const { description, edits } = fix;
  const suggestions = edits.flatMap((edit, index): Suggestion[] => {
    const anchored = anchor(edit, diff);
    if (!anchored) return [];
    const { file, line, before, after } = anchored;
    const text = after.join('\n');
    const part = edits.length > 1 ? ` (part ${index + 1} of ${edits.length}; apply them together)` : '';
    const words = `**${fixLabel(fix)}**${part}: ${markdownText(shorten(description, 1000))}`;
    const body = `${marker(identity, index, file, text)}\n${words}\n\n${fenced('suggestion', text)}`;
    // What is suggested gets committed, so it cannot be escaped.
    if (!isPrintable(text) || Buffer.byteLength(body) > MAX_BODY_BYTES) return [];
    const range = before.length > 1 ? { start_line: line, start_side: 'RIGHT' as const } : {};
    return [{ path: file, body, line: line + before.length - 1, side: 'RIGHT', ...range }];
  });
  return suggestions.length === edits.length ? suggestions : [];
}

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
export async function publishReview(api: Api, pull: PullRequest, outcome: Outcome, toHead: ToHead): Promise<void> {
  if (!outcome.findings.some(({ fix }) => fix)) return;
  const target = { ...context.repo, pull_number: pull.number };

  await api.attempt('suggest fixes', 'pull-requests: write', async (octokit) => {
    const { pulls } = octokit.rest;
    const files = await octokit.paginate(pulls.listFiles, { ...target, per_page: 100 });
    const patches = new Map(files.map(({ filename, patch }) => [filename, patch]));
    const hunksOf = memoize((file: string) => parseHunks(patches.get(file) ?? ''));
    const linesOf = memoize((file: string) => linesIn(orNothing(() => readText(path.resolve(outcome.cwd, file)))));
    const all = offers(outcome, { cwd: outcome.cwd, linesOf, toHead, hunksOf });
    if (all.length === 0) return;

    const earlier = await octokit.paginate(pulls.listReviewComments, { ...target, per_page: 100 });
    const markerOf = ({ body }: { body: string }) => firstLine(body).trim();
    const posted = new Set(earlier.map(markerOf));
    const review = reviewOf(all.map((offer) => offer.filter((one) => !posted.has(markerOf(one)))));
    if (review.comments.length === 0) return;
    await pulls.createReview({ ...target, ...ONCE, ...review, commit_id: pull.head, event: 'COMMENT' });
  });
}
