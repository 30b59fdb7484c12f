import { parsePatch, type StructuredPatchHunk } from 'diff';
import type { Location } from '../../model/api.ts';
import { repositoryPath } from '../../report/repository-path.ts';
import type { Outcome } from '../../report/types.ts';
import { git } from '../../support/tools/git.ts';
import { isMergeOf, obtainCommit } from './checkout.ts';
import type { GitHubTarget } from './target.ts';

export type Hunk = StructuredPatchHunk;

/** Reads one file's unified diff. GitHub's patches lack the file header, and git's have one. */
export function parseHunks(patch: string): Hunk[] {
  return parsePatch(patch).flatMap(({ hunks }) => hunks);
}

/** Where the old file has a line of the new one, given a diff without context. Nowhere, if the line is new. */
function oldLineOf(hunks: Hunk[], line: number): number | undefined {
  const above = hunks.filter(({ newStart }) => newStart <= line);
  if (above.some(({ newStart, newLines }) => line < newStart + newLines)) return undefined;
  return above.reduce((old, { oldLines, newLines }) => old + oldLines - newLines, line);
}

/** From a place in the checkout to the same place in the commit that GitHub shows; without a line if that has none. */
export type ToHead = (location: Location) => Location;

const DIFF = ['diff', '--no-ext-diff', '--no-textconv', '--no-color'];

/** For each file that the merge changed, its name in the head; none for a file that the base branch added. */
function headNames(nameStatus: string): Map<string, string | undefined> {
  const fields = nameStatus.split('\0');
  const names = new Map<string, string | undefined>();
  while (fields.length > 1) {
    const [status = '', name = ''] = fields.splice(0, 2);
    if (status.startsWith('R')) names.set(fields.shift() ?? '', name);
    else names.set(name, status === 'A' ? undefined : name);
  }
  return names;
}

/** Maps the places of a run from a test merge to the pull request's head. Nothing if that commit cannot be had. */
export async function mapToHead({ checkout, pull }: GitHubTarget, outcome: Outcome): Promise<ToHead | undefined> {
  const edits = outcome.findings.flatMap(({ fix }) => fix?.edits ?? []);
  const places = [...outcome.failures, ...outcome.findings].flatMap(({ location }) => location ?? []);
  if (!checkout || !pull || !isMergeOf(checkout, pull.head) || places.length === 0) return (location) => location;

  const { root, commit } = checkout;
  const { head } = pull;
  if (!(await obtainCommit(checkout, head))) return undefined;
  const nameStatus = await git(root, [...DIFF, '--name-status', '--find-renames', '-z', head, commit]);
  if (nameStatus === undefined) return undefined;

  const names = headNames(nameStatus);
  const diffs = new Map<string, Hunk[]>();
  for (const shown of new Set([...places, ...edits].map(({ file }) => file))) {
    const file = repositoryPath(outcome.cwd, shown);
    const name = names.get(file);
    if (name === undefined) continue;
    const blobs = [`${head}:${name}`, `${commit}:${file}`];
    const patch = await git(root, [...DIFF, '--text', '--unified=0', '--inter-hunk-context=0', ...blobs]);
    if (patch !== undefined) diffs.set(file, parseHunks(patch));
  }
  return ({ file, line }) => {
    if (!names.has(file)) return { file, line };
    const hunks = diffs.get(file);
    return { file: names.get(file) ?? file, line: hunks && line && oldLineOf(hunks, line) };
  };
}
