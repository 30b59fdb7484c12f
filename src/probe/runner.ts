import { writeFileSync } from 'node:fs';
import path from 'node:path';
import type { RenderedRelease } from '../model/analysis.ts';
import type { ChartFile, ChartTree } from '../model/chart.ts';
import type { Settings } from '../model/settings.ts';
import type { OpenSource, RenderedObject, Scenario } from '../model/source.ts';
import { parseAssignments } from '../render/helm/assignments.ts';
import type { Contents } from '../render/helm/contents.ts';
import { copyPool } from '../render/helm/copies.ts';
import { actionsIn } from '../render/helm/template.ts';
import { textOf } from '../render/helm/tree.ts';
import { render } from '../render/render.ts';
import { type Mapping, memoize, once, valueAt } from '../support/data.ts';
import { InputError } from '../support/errors.ts';
import { keysAboveList } from '../support/keys.ts';
import { displayPath, isInside } from '../support/paths.ts';
import { withScratch } from '../support/scratch.ts';
import { type Counterparts, pairObjects } from './counterparts.ts';

/**
 * New texts, by a chart file's `name`, or by the absolute path of a chart file or -f file, which need
 * not exist yet.
 */
export type Replacements = ReadonlyMap<string, string>;

export interface Probe {
  files?: Replacements;
  /** Laid over every other layer, --set included. */
  values?: Mapping;
  /** The objects to look for; by default, all. */
  objects?: RenderedObject[];
}

/** Changed copies of one chart. */
export interface Workbench {
  /** Lends `use` the source as it would be with these files written, ready to be analyzed. */
  withCopy: <Result>(files: Replacements, use: (copy: OpenSource) => Promise<Result>) => Promise<Result>;
  /** Renders the chart without the files that guard its values. Undefined if Helm refuses it. */
  probe: (rendering: RenderedRelease, probe: Probe) => Promise<Counterparts | undefined>;
}

const UNCHANGED: Replacements = new Map();

const MAY_FAIL = /\b(fail|required|include|template|tpl|semver\w*)\b/;

/** Such a file may refuse a probe's values, and adds nothing to the objects. */
function isGuard(file: ChartFile): boolean {
  if (/(^|\/)values\.schema\.json$/.test(file.name)) return true;
  return (
    /(^|\/)templates\/NOTES\.txt$/.test(file.name) && actionsIn(textOf(file)).some((action) => MAY_FAIL.test(action))
  );
}

function write(file: string, content: string): string {
  writeFileSync(file, content);
  return file;
}

/** The chart's files, with each package as a folder. */
function treeWith({ source }: ChartTree, own: ChartFile[], files: Replacements): Contents {
  const contents: Contents = new Map();
  for (const { name, path: inCheckout = '', read } of own) {
    const text = files.get(name) ?? files.get(inCheckout);
    contents.set(name, text === undefined ? read : () => Buffer.from(text));
  }
  const values = files.get(path.join(source.path, 'values.yaml'));
  if (values !== undefined) contents.set('values.yaml', () => Buffer.from(values));
  // It has been applied, and must not reach the packages that are folders here.
  contents.delete('.helmignore');
  return contents;
}

/** A changed chart may be probed and changed in its turn, which reads these rather than its folder. */
function contentsWith(source: OpenSource, files: Replacements): Contents {
  const contents = new Map(source.contents);
  for (const [file, text] of files) {
    if (isInside(source.path, file)) contents.set(displayPath(source.path, file), () => Buffer.from(text));
  }
  return contents;
}

/** Helm puts --set above every file, so the assignments that `values` replace have to go. */
function withValuesOnTop(scenario: Scenario, values: Mapping, file: string): Scenario {
  const kept = (flag: 'set' | 'setString') =>
    scenario[flag]
      .flatMap((argument) => parseAssignments(argument, flag))
      .filter((assignment) => valueAt(values, keysAboveList(assignment.path)) === undefined)
      .map(({ text }) => text);
  const valueFiles = [...scenario.valueFiles, write(file, JSON.stringify(values))];
  return { ...scenario, valueFiles, set: kept('set'), setString: kept('setString') };
}

function createWorkbench(tree: ChartTree, settings: Settings, scratch: string): Workbench {
  const { source } = tree;
  let made = 0;
  const fresh = () => path.join(scratch, String(made++));
  const lendCopy = copyPool(fresh);
  const allFiles = tree.charts.flatMap((chart) => [...chart.files.values()]);
  const unguarded = once(() => allFiles.filter((file) => !isGuard(file)));
  const probeContents = memoize((files: Replacements) => treeWith(tree, unguarded(), files));
  const withFiles = (scenario: Scenario, files: Replacements): Scenario => ({
    ...scenario,
    valueFiles: scenario.valueFiles.map((file) => {
      const text = files.get(file);
      return text === undefined ? file : write(`${fresh()}.yaml`, text);
    }),
  });
  return {
    withCopy(files, use) {
      const valueFiles = new Set(source.scenarios.flatMap((scenario) => scenario.valueFiles));
      const changesChart = [...files.keys()].some(
        (file) => !valueFiles.has(file) || path.basename(file) === 'values.yaml',
      );
      const scenarios = source.scenarios.map((scenario) => withFiles(scenario, files));
      const copy = { ...source, scenarios, contents: contentsWith(source, files) };
      return changesChart ? lendCopy(treeWith(tree, allFiles, files), (folder) => use({ ...copy, folder })) : use(copy);
    },
    async probe({ scenario, target, resources }, { files = UNCHANGED, values, objects }) {
      const probed = values ? withValuesOnTop(scenario, values, `${fresh()}.yaml`) : scenario;
      const templates = objects && new Set(objects.map(({ template }) => template));
      const renderIn = (folder?: string) => render({ ...source, folder }, probed, target, settings, { templates });
      const needsCopy = files.size > 0 || unguarded().length < allFiles.length;
      try {
        const changed = await (needsCopy ? lendCopy(probeContents(files), renderIn) : renderIn(source.folder));
        const originals = resources.map(({ rendered }) => rendered);
        return pairObjects(originals, changed);
      } catch (error) {
        if (error instanceof InputError) return undefined;
        throw error;
      }
    },
  };
}

const openBenches = new WeakMap<ChartTree, { bench: Workbench; loans: Promise<unknown>[] }>();

/** Lends `use` the chart's workbench. Callers that overlap share one, whose copies are removed after the last. */
export function withWorkbench<Result>(
  tree: ChartTree,
  settings: Settings,
  use: (bench: Workbench) => Promise<Result>,
): Promise<Result> {
  const open = openBenches.get(tree);
  if (open) {
    const loan = use(open.bench);
    open.loans.push(loan);
    return loan;
  }
  return withScratch(async (scratch) => {
    const own = { bench: createWorkbench(tree, settings, scratch), loans: [] as Promise<unknown>[] };
    openBenches.set(tree, own);
    try {
      return await use(own.bench);
    } finally {
      openBenches.delete(tree);
      await Promise.allSettled(own.loans);
    }
  });
}
