import { writeFileSync } from 'node:fs';
import path from 'node:path';
import type { Settings } from '../settings/types.ts';
import { type Contents, writeContents } from '../source/chart/contents.ts';
import { render } from '../source/render.ts';
import type { OpenSource, RenderedObject, Scenario } from '../source/types.ts';
import { groupBy, type Mapping, memoize, valueAt } from '../support/data.ts';
import { InputError } from '../support/errors.ts';
import { withScratch } from '../support/scratch.ts';
import type { Rendering } from '../types.ts';
import { parseAssignments } from './assignments.ts';
import { keysAboveList } from './keys.ts';
import type { ChartTree } from './types.ts';

/** New texts, by a chart file's `name`, or by the absolute path of a chart file or -f file, which need not exist yet. */
export type Replacements = ReadonlyMap<string, string>;

export interface Probe {
  /** Probes that pass the same map, or none, share one copy. */
  files?: Replacements;
  /** Laid over every other layer, --set included. */
  values?: Mapping;
}

/** For each object of the original render, what became of it. */
export type Counterparts = Map<RenderedObject, RenderedObject>;

/** Changed copies of one chart. */
export interface Workbench {
  /** The source as it would be with these files written, ready to be assessed. */
  copy: (files: Replacements) => OpenSource;
  /** Renders a copy without its NOTES.txt files and schemas. Undefined if Helm refuses it. */
  probe: (rendering: Rendering, probe: Probe) => Promise<Counterparts | undefined>;
}

const UNCHANGED: Replacements = new Map();

/** These may refuse a probe's values, and add nothing to the objects. */
const GUARDS = /(^|\/)(templates\/NOTES\.txt|values\.schema\.json)$/;

function write(file: string, content: string): string {
  writeFileSync(file, content);
  return file;
}

function writeChart({ charts, source }: ChartTree, folder: string, files: Replacements, omit?: RegExp): string {
  const contents: Contents = new Map();
  const textOr = (text: string | undefined, read: () => Buffer) =>
    text === undefined ? read : () => Buffer.from(text);
  for (const { name, path: inCheckout = '', read } of charts.flatMap((chart) => [...chart.files.values()])) {
    if (!omit?.test(name)) contents.set(name, textOr(files.get(name) ?? files.get(inCheckout), read));
  }
  const values = files.get(path.join(source.path, 'values.yaml'));
  if (values !== undefined) contents.set('values.yaml', () => Buffer.from(values));
  // It has been applied, and must not reach the packages that are folders here.
  contents.delete('.helmignore');
  writeContents(contents, folder);
  return folder;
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

/** Pairs objects of one template and kind by name; where names are random or changed, by their order. */
export function pairObjects(originals: RenderedObject[], changed: RenderedObject[]): Counterparts {
  const origin = ({ template, reference }: RenderedObject) => `${template} ${reference.kind}`;
  const name = ({ reference }: RenderedObject) => `${reference.namespace}/${reference.name}`;
  const pairs: Counterparts = new Map();
  const changedByOrigin = groupBy(changed, origin);
  for (const [key, before] of groupBy(originals, origin)) {
    const after: RenderedObject[] = changedByOrigin.get(key) ?? [];
    const byName: Map<string, RenderedObject[]> = groupBy(after, name);
    const namesakes = before.map((object) => byName.get(name(object))?.shift());
    const claimed = new Set(namesakes);
    const spare = after.length === before.length ? after.filter((object) => !claimed.has(object)) : [];
    before.forEach((object, index) => {
      const counterpart = namesakes[index] ?? spare.shift();
      if (counterpart) pairs.set(object, counterpart);
    });
  }
  return pairs;
}

function createWorkbench(tree: ChartTree, settings: Settings, scratch: string): Workbench {
  const { source } = tree;
  let made = 0;
  const fresh = () => path.join(scratch, String(made++));
  const probeFolder = memoize((files: Replacements) => writeChart(tree, fresh(), files, GUARDS));
  const withFiles = (scenario: Scenario, files: Replacements): Scenario => ({
    ...scenario,
    valueFiles: scenario.valueFiles.map((file) => {
      const text = files.get(file);
      return text === undefined ? file : write(`${fresh()}.yaml`, text);
    }),
  });
  return {
    copy(files) {
      const valueFiles = new Set(source.scenarios.flatMap((scenario) => scenario.valueFiles));
      const changesChart = [...files.keys()].some(
        (file) => !valueFiles.has(file) || path.basename(file) === 'values.yaml',
      );
      const folder = changesChart ? writeChart(tree, fresh(), files) : source.folder;
      return { ...source, folder, scenarios: source.scenarios.map((scenario) => withFiles(scenario, files)) };
    },
    async probe({ scenario, target, members }, { files = UNCHANGED, values }) {
      const changed = withFiles(scenario, files);
      const probed = values ? withValuesOnTop(changed, values, `${fresh()}.yaml`) : changed;
      try {
        const objects = await render({ ...source, folder: probeFolder(files) }, probed, target, settings);
        return pairObjects(
          members.map(({ rendered }) => rendered),
          objects,
        );
      } catch (error) {
        if (error instanceof InputError) return undefined;
        throw error;
      }
    },
  };
}

/** Lends `use` a workbench, whose copies are made when first needed and removed afterwards. */
export function withWorkbench<Result>(
  tree: ChartTree,
  settings: Settings,
  use: (bench: Workbench) => Promise<Result>,
): Promise<Result> {
  return withScratch((scratch) => use(createWorkbench(tree, settings, scratch)));
}
