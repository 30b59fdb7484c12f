import { type Dirent, existsSync, readdirSync } from 'node:fs';
import path from 'node:path';
import type { Settings } from '../../settings/types.ts';
import { compareText } from '../../support/data.ts';
import { KUSTOMIZATION_FILES } from '../kustomize/references.ts';
import {
  compilePatterns,
  covers,
  gitignoresAbove,
  isIgnored,
  type Patterns,
  readGitignore,
  trackedThoughIgnored,
} from './ignored.ts';

export interface Sighting {
  /** A `file` is YAML or JSON that has not been read yet. */
  kind: 'chart' | 'kustomization' | 'file' | 'unreadable';
  path: string;
  /** In a folder for tests, docs and the like. */
  aside: boolean;
}

const NEVER_SEARCHED = new Set(['.git', 'node_modules']);
const ASIDE =
  /^(?:tests?|test-?data|__tests__|fixtures?|e2e|docs?|examples?|samples?|hack|make|vendor|\.(?!helm$).*)$/i;

/** Helm reads these as parts of the chart. */
const CHART_PARTS = new Set(['charts', 'templates', 'crds', 'ci']);

interface Place {
  folder: string;
  gitignores: Patterns[];
  aside: boolean;
  inChart: boolean;
}

function list(folder: string): Dirent[] | undefined {
  try {
    return readdirSync(folder, { withFileTypes: true }).sort((a, b) => compareText(a.name, b.name));
  } catch {
    return undefined;
  }
}

/** A chart that stands in charts/ is shipped, even if it is called docs. */
function isSetAside(folder: string): boolean {
  if (!ASIDE.test(path.basename(folder))) return false;
  const isAmongCharts = /^(?:charts|helm|helm-charts)$/.test(path.basename(path.dirname(folder)));
  return !(isAmongCharts && existsSync(path.join(folder, 'Chart.yaml')));
}

/** Whatever under `start` may be a source, in a stable order. Links are not followed. */
export async function walk(start: string, root: string, { exclude }: Settings): Promise<Sighting[]> {
  const sightings: Sighting[] = [];
  const excluded = [compilePatterns(exclude.root, exclude.patterns)].filter((patterns) => !covers(patterns, start));
  let tracked: Promise<Set<string>> | undefined;

  async function isPassedOver(file: string, isFolder: boolean, gitignores: Patterns[]): Promise<boolean> {
    if (isIgnored(excluded, file, isFolder)) return true;
    return isIgnored(gitignores, file, isFolder) && !(await (tracked ??= trackedThoughIgnored(start))).has(file);
  }

  async function visit({ folder, aside, ...place }: Place): Promise<void> {
    const entries = list(folder);
    if (!entries) return void sightings.push({ kind: 'unreadable', path: folder, aside });
    const holds = (name: string) => entries.some((entry) => entry.name === name && !entry.isDirectory());
    const gitignores = holds('.gitignore') ? [...place.gitignores, ...readGitignore(folder)] : place.gitignores;
    const isChart = holds('Chart.yaml');
    const inChart = place.inChart || isChart;
    const isKustomization = !inChart && KUSTOMIZATION_FILES.some(holds);
    if (isChart || isKustomization) sightings.push({ kind: isChart ? 'chart' : 'kustomization', path: folder, aside });

    for (const entry of entries) {
      const file = path.join(folder, entry.name);
      if (NEVER_SEARCHED.has(entry.name) || (isChart && CHART_PARTS.has(entry.name))) continue;
      if (entry.isDirectory()) {
        const next = { folder: file, gitignores, aside: aside || isSetAside(file), inChart };
        if (!(await isPassedOver(file, true, gitignores))) await visit(next);
      } else if (!inChart && !isKustomization && /^[^.].*\.(?:ya?ml|json)$/i.test(entry.name)) {
        const isFile = entry.isFile() || entry.isSymbolicLink();
        if (isFile && !(await isPassedOver(file, false, gitignores)))
          sightings.push({ kind: 'file', path: file, aside });
      }
    }
  }

  await visit({ folder: start, gitignores: gitignoresAbove(start, root), aside: false, inChart: false });
  return sightings;
}
