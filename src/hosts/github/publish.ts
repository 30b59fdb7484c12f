import { annotation, type Annotation, toAnnotations, workflowCommands } from '../../report/annotations.ts';
import type { Outcome } from '../../report/types.ts';
import { publishCheckRun } from './check-run.ts';
import { commentOnOutcome } from './comment.ts';
import { writeSummary } from './files.ts';
import { mapToHead, type ToHead } from './head-lines.ts';
import { publishReview } from './review.ts';
import { markdownFor, type GitHubTarget } from './target.ts';

/** One byte more, and GitHub drops the whole summary. */
const MAX_SUMMARY_BYTES = 1024 * 1024;

const NO_HEAD =
  "Could not fetch the pull request's head commit, so annotations name files but no lines. " +
  'Give the token "contents: read", or check out with "fetch-depth: 2".';

/** The action's own warnings come first, so that GitHub's cap does not drop them. */
export function annotateStep(warnings: string[] = [], annotations: Annotation[] = []): void {
  const all = [...warnings.map((text) => annotation('warning', 'arch-lint', text)), ...annotations];
  process.stdout.write(workflowCommands(all, 'The job summary and the log have them.'));
}

/** Shows each annotation once: in the check run where that works, and else through the log. */
export async function publish(target: GitHubTarget, outcome: Outcome): Promise<void> {
  writeSummary(markdownFor(target, outcome, { maxBytes: MAX_SUMMARY_BYTES }));
  const mapped = await mapToHead(target, outcome);
  const toHead: ToHead = mapped ?? (({ file }) => ({ file }));
  const all = toAnnotations(outcome).map((one) => ({ ...one, location: one.location && toHead(one.location) }));
  const left = await publishCheckRun(target, outcome, all);
  await commentOnOutcome(target, outcome);
  await publishReview(target, outcome, toHead);
  annotateStep([...(mapped ? [] : [NO_HEAD]), ...(target.api?.warnings() ?? [])], left);
}
