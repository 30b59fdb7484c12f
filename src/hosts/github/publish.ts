import { appendFileSync } from 'node:fs';
import path from 'node:path';
import { setOutput } from '@actions/core';
import { context } from '@actions/github';
import { memoize, uniq } from 'es-toolkit';
import type { Location } from '../../model/api.ts';
import { annotation, type Annotation, annotationsOf, workflowCommands } from '../../report/annotations.ts';
import { changesCapacity } from '../../report/capacity.ts';
import { checkedNoWorkload } from '../../report/coverage.ts';
import { ICONS } from '../../report/markdown-entry.ts';
import { formatMarkdown, formatRefusal, type MarkdownOptions } from '../../report/markdown.ts';
import { formatOutcome } from '../../report/print.ts';
import { encodePath, repositoryPath } from '../../report/repository-path.ts';
import type { Outcome } from '../../report/types.ts';
import { answerOf } from '../../report/wording.ts';
import { writeAtomically } from '../../support/disk.ts';
import { InputError, messageOf } from '../../support/errors.ts';
import { isInside, realPath } from '../../support/paths.ts';
import { temporaryFolder } from '../../support/scratch.ts';
import { type Api, MAX_BODY_BYTES } from './api.ts';
import { publishCheckRun } from './check-run.ts';
import { type WorkflowCheckout, isMergeOf } from './checkout.ts';
import { type Comment, publishComment } from './comment.ts';
import { pageUrl, type PullRequest } from './event.ts';
import { mapToHead, type ToHead } from './head-lines.ts';
import { MOST_RECORD_BYTES, type OpenFindings, openIn, progressSince, recordOf } from './open-findings.ts';
import { publishReview } from './review.ts';

/** One byte more, and GitHub drops the whole summary. */
const MAX_SUMMARY_BYTES = 1024 * 1024;

export function writeSummary(markdown: string): void {
  const file = process.env.GITHUB_STEP_SUMMARY;
  if (file) appendFileSync(file, markdown);
}

export function writeOutputs(outcome: Outcome): void {
  const report = path.join(temporaryFolder(process.env.RUNNER_TEMP || undefined), 'report.json');
  writeAtomically(report, formatOutcome(outcome, 'json', { color: false }));
  setOutput('errors', outcome.summary.errors);
  setOutput('warnings', outcome.summary.warnings);
  setOutput('report', report);
}

export function writeSarif(outcome: Outcome, name: string): void {
  const workspace = realPath(outcome.cwd);
  const file = path.resolve(workspace, name);
  // A pull request could otherwise choose which file is overwritten.
  if (isInside(workspace, file) && path.relative(file, realPath(file)) !== '') {
    throw new InputError(
      `The sarif-file ${name} leads through a symbolic link. Remove the link, or name another file.`,
    );
  }
  const sarif = formatOutcome(outcome, 'sarif', { color: false });
  try {
    writeAtomically(file, sarif);
  } catch (error) {
    throw new InputError(`Cannot write the sarif-file ${name} (${messageOf(error)}). Name a file that can be written.`);
  }
}

/** Room for a comment's marker, its record and its last line. */
const COMMENT_FRAME_BYTES = 1024 + MOST_RECORD_BYTES;

const NO_HEAD =
  "Could not fetch the pull request's head commit, so annotations name files but no lines. " +
  'Give the token "contents: read", or check out with "fetch-depth: 2".';

/** Where a run's results go. */
export interface PublishTarget {
  name: string;
  comment: boolean;
  verbose: boolean;
  checkout?: WorkflowCheckout;
  pull?: PullRequest;
  api?: Api;
}

function markdown(
  outcome: Outcome,
  { name, checkout, verbose }: PublishTarget,
  maxBytes: number,
  answer?: MarkdownOptions['answer'],
): string {
  const pathOf = memoize((file: string) => repositoryPath(outcome.cwd, file));
  const link = ({ file, line }: Location) =>
    checkout && !pathOf(file).startsWith('../')
      ? pageUrl(`blob/${checkout.commit}/${encodePath(pathOf(file))}${line ? `#L${line}` : ''}`)
      : undefined;
  return formatMarkdown(outcome, { title: name, maxBytes, link, answer, verbose });
}

/** Nothing if the head commit is needed and cannot be had. */
async function headLines(outcome: Outcome, { checkout, pull }: PublishTarget): Promise<ToHead | undefined> {
  const edits = outcome.findings.flatMap(({ fix }) => fix?.edits ?? []);
  const places = [...outcome.failures, ...outcome.findings].flatMap(({ location }) => location ?? []);
  if (!checkout || !pull || !isMergeOf(checkout, pull.head) || places.length === 0) return (location) => location;

  const files = uniq([...places, ...edits].map(({ file }) => file));
  const fromRoot = files.map((file) => repositoryPath(outcome.cwd, file));
  return mapToHead(checkout, pull.head, fromRoot);
}

const ownWarning = (text: string) => annotation('warning', 'arch-lint', text);

function framed(report: string, open: OpenFindings, head: string): string {
  const footer = `<sub>For commit ${head} · [job summary](${pageUrl(`actions/runs/${context.runId}`)})</sub>`;
  return `${recordOf(open)}\n${report}\n${footer}`;
}

function commentOn(outcome: Outcome, target: PublishTarget, head: string): Comment {
  const { errors, warnings, exitCode } = outcome.summary;
  const clean = exitCode === 0 && errors + warnings === 0;
  const body = (earlier: string) => {
    const { open, resolved, notes, lostSight } = progressSince(openIn(earlier), outcome);
    const shown = { ...outcome, notes: [...notes, ...outcome.notes] };
    const doubt = lostSight ? { icon: ICONS.warning, text: 'earlier findings were not checked again' } : undefined;
    const answer = clean ? (resolved ? { text: 'resolved' } : doubt) : undefined;
    return framed(markdown(shown, target, MAX_BODY_BYTES - COMMENT_FRAME_BYTES, answer), open, head);
  };
  // What a change takes of a cluster is worth a reviewer's glance even where it fits.
  return { name: target.name, clean: clean && !changesCapacity(outcome), body };
}

/** For a run that stopped at an error: the comment must not go on showing an earlier commit's result. */
export async function publishRefusal(message: string, { name, comment, pull, api }: PublishTarget): Promise<void> {
  if (!api || !pull || !comment) return;
  const body = (earlier: string) => framed(formatRefusal(message, name), openIn(earlier), pull.head);
  await publishComment(api, pull.number, { name, clean: false, body });
  process.stdout.write(workflowCommands(api.warnings().map(ownWarning), ''));
}

/** Returns the annotations that are left for the log to carry. */
async function publishThroughApi(api: Api, outcome: Outcome, target: PublishTarget, toHead: ToHead, all: Annotation[]) {
  const { name, pull, comment } = target;
  const left = await publishCheckRun(api, {
    name,
    // A check on the test merge would never show on the pull request.
    commit: pull?.head ?? context.sha,
    conclusion: outcome.summary.exitCode !== 0 ? 'failure' : checkedNoWorkload(outcome) ? 'neutral' : 'success',
    title: answerOf(outcome),
    summary: markdown(outcome, target, MAX_BODY_BYTES),
    annotations: all,
  });
  if (pull && comment) await publishComment(api, pull.number, commentOn(outcome, target, pull.head));
  if (pull) await publishReview(api, pull, outcome, toHead);
  return left;
}

/** Shows each annotation once: in the check run where that works, and else through the log. */
export async function publish(outcome: Outcome, target: PublishTarget): Promise<void> {
  writeSummary(markdown(outcome, target, MAX_SUMMARY_BYTES));
  const { api } = target;
  const mapped = await headLines(outcome, target);
  const toHead: ToHead = mapped ?? (({ file }) => ({ file }));
  const all = annotationsOf(outcome).map((one) => ({ ...one, location: one.location && toHead(one.location) }));
  const left = api ? await publishThroughApi(api, outcome, target, toHead, all) : all;

  const warnings = [...(mapped ? [] : [NO_HEAD]), ...(api?.warnings() ?? [])];
  const annotations = [...warnings.map(ownWarning), ...left];
  process.stdout.write(workflowCommands(annotations, 'The job summary and the log have them.'));
}
