import { existsSync, lstatSync } from 'node:fs';
import path from 'node:path';
import ignore, { type Ignore } from 'ignore';
import type { Settings } from '../../model/settings.ts';
import { KUSTOMIZATION_FILES } from '../../render/kustomize/kustomization.ts';
import { readText } from '../../support/disk.ts';
import { orNothing } from '../../support/errors.ts';
import type { Files } from '../../support/files.ts';
import { displayPath, gitTopLevel, isInside } from '../../support/paths.ts';
import { git } from '../../support/tools/git.ts';

/** Patterns as in .gitignore, relative to `folder`. */
export interface Patterns {
  folder: string;
  matcher: Ignore;
}

export function compilePatterns(folder: string, patterns: string | string[]): Patterns {
  return { folder, matcher: ignore({ ignorecase: false, allowRelativePaths: true }).add(patterns) };
}

/** Like git, this does not follow a .gitignore that is a link. */
function readGitignore(folder: string, name = '.gitignore'): Patterns[] {
  const file = path.join(folder, name);
  return orNothing(() => (lstatSync(file).isFile() ? [compilePatterns(folder, readText(file))] : [])) ?? [];
}

/** Whether the deepest list with an opinion ignores `file`. */
export function isIgnored(lists: Patterns[], file: string, isFolder: boolean): boolean {
  for (const { folder, matcher } of lists.toReversed()) {
    if (!isInside(folder, file)) continue;
    const { ignored, unignored } = matcher.test(displayPath(folder, file) + (isFolder ? '/' : ''));
    if (ignored || unignored) return ignored;
  }
  return false;
}

/** The lists above `start` that apply inside it. One that ignores `start` itself does not: the user asked for it. */
function gitignoresAbove(start: string, root: string): Patterns[] {
  const lists: Patterns[] = [];
  for (let folder = start; folder !== root && isInside(root, folder);) {
    folder = path.dirname(folder);
    lists.unshift(...readGitignore(folder));
  }
  return [...readGitignore(root, '.git/info/exclude'), ...lists].filter((list) => !covers(list, start));
}

const covers = (list: Patterns, folder: string) => list.folder !== folder && isIgnored([list], folder, true);

/** The files that git tracks under `start` in spite of .gitignore, and the folders that hold them. */
async function trackedThoughIgnored(start: string): Promise<Set<string>> {
  const tracked = new Set<string>();
  if (!gitTopLevel(start)) return tracked;
  const args = ['-c', 'core.fsmonitor=false', 'ls-files', '-z', '--cached', '--ignored', '--exclude-standard'];
  const listing = (await git(start, args)) ?? '';
  for (const name of listing.split('\0').filter(Boolean)) {
    for (let file = path.join(start, name); file !== start; file = path.dirname(file)) tracked.add(file);
  }
  return tracked;
}

export interface FoundPath {
  /** A `file` is YAML or JSON that has not been read yet, and a `part` is one that may declare a release, but is no manifest by itself. */
  kind: 'chart' | 'kustomization' | 'file' | 'part' | 'unreadable';
  path: string;
  /** In a folder for tests, docs and the like. */
  inTestOrDocs: boolean;
}

const NEVER_SEARCHED = new Set(['.git', 'node_modules']);
const TEST_OR_DOCS =
  /^(?:tests?|test[-_]?(?:data|files)|__tests__|fixtures?|e2e|docs?|examples?|samples?|hack|make|vendor|\.(?!helm$).*)$/i;

/** Helm reads these as parts of the chart. */
const CHART_PARTS = new Set(['charts', 'templates', 'crds', 'ci']);

interface Visit {
  folder: string;
  gitignores: Patterns[];
  inTestOrDocs: boolean;
  inChart: boolean;
}

/** A chart that stands in charts/ is shipped, even if it is called docs; and a cluster or an overlay may be called test. */
function isTestOrDocs(folder: string): boolean {
  if (!TEST_OR_DOCS.test(path.basename(folder))) return false;
  const parent = path.basename(path.dirname(folder));
  if (/^(?:clusters|envs|environments|overlays)$/.test(parent) && path.basename(folder) === 'test') return false;
  const isAmongCharts = /^(?:charts|helm|helm-charts)$/.test(parent);
  return !(isAmongCharts && existsSync(path.join(folder, 'Chart.yaml')));
}

/** Whatever under `start` may be a source, in a stable order. Links are not followed. */
export async function walk(start: string, files: Files, { exclude }: Settings): Promise<FoundPath[]> {
  const foundPaths: FoundPath[] = [];
  const excluded = [compilePatterns(exclude.root, exclude.patterns)].filter((patterns) => !covers(patterns, start));
  let tracked: Promise<Set<string>> | undefined;

  async function isPassedOver(file: string, isFolder: boolean, gitignores: Patterns[]): Promise<boolean> {
    if (isIgnored(excluded, file, isFolder)) return true;
    return isIgnored(gitignores, file, isFolder) && !(await (tracked ??= trackedThoughIgnored(start))).has(file);
  }

  async function visit({ folder, inTestOrDocs, ...place }: Visit): Promise<void> {
    const entries = orNothing(() => files.list(folder));
    if (!entries) return void foundPaths.push({ kind: 'unreadable', path: folder, inTestOrDocs });
    const holds = (name: string) => entries.some((entry) => entry.name === name && !entry.isDirectory());
    const gitignores = holds('.gitignore') ? [...place.gitignores, ...readGitignore(folder)] : place.gitignores;
    const isChart = holds('Chart.yaml');
    const inChart = place.inChart || isChart;
    const isKustomization = !inChart && KUSTOMIZATION_FILES.some(holds);
    if (isChart || isKustomization)
      foundPaths.push({ kind: isChart ? 'chart' : 'kustomization', path: folder, inTestOrDocs });

    for (const entry of entries) {
      const file = path.join(folder, entry.name);
      if (NEVER_SEARCHED.has(entry.name) || (isChart && CHART_PARTS.has(entry.name))) continue;
      if (entry.isDirectory()) {
        const next = { folder: file, gitignores, inTestOrDocs: inTestOrDocs || isTestOrDocs(file), inChart };
        if (!(await isPassedOver(file, true, gitignores))) await visit(next);
      } else if (/^[^.].*\.(?:ya?ml(?:\.gotmpl)?|json)$/i.test(entry.name)) {
        if (inChart && /^(?:Chart|requirements|values.*)\.|\.json$/.test(entry.name)) continue;
        const isPart = isKustomization || inChart || entry.name.endsWith('.gotmpl');
        const isFile = entry.isFile() || entry.isSymbolicLink();
        if (isFile && !(await isPassedOver(file, false, gitignores)))
          foundPaths.push({ kind: isPart ? 'part' : 'file', path: file, inTestOrDocs });
      }
    }
  }

  await visit({ folder: start, gitignores: gitignoresAbove(start, files.root), inTestOrDocs: false, inChart: false });
  return foundPaths;
}
