// A probe renders a changed chart to learn where things land. No verdict comes from it.
import path from 'node:path';
import { partition, sumBy } from 'es-toolkit';
import { type PairedObjects, pairObjects } from '../../analysis/identity.ts';
import type { RenderedChart } from '../../model/analysis.ts';
import type { ChartFile, ChartTree, Values } from '../../model/chart.ts';
import type { RenderedObject } from '../../model/object.ts';
import type { ChartRelease, RenderContext } from '../../model/release.ts';
import { renderChart } from '../../render/helm/render.ts';
import { actionsIn, codeOfActions } from '../../render/helm/outline/actions.ts';
import { withChartFiles } from '../../render/helm/tree.ts';
import { withValues } from '../../render/helm/values.ts';
import { type Mapping, memoizeWeakly } from '../../support/data.ts';
import { orElse } from '../../support/debug.ts';
import { withoutKeys } from './keys.ts';

interface ProbeChange {
  /** New texts for the chart's files, by their `name`. */
  files?: ReadonlyMap<string, string>;
  /** Laid over every other layer, --set included. */
  values?: Mapping;
}

/** One render of a chart, with the means to render it again changed. */
export interface ChartProbe {
  release: ChartRelease;
  tree: ChartTree;
  values: () => Values;
  /** What became of each object. Undefined if Helm refuses the change. */
  render: (change: ProbeChange) => Promise<PairedObjects | undefined>;
}

const MAY_FAIL = /\b(fail|required|include|template|tpl|semver\w*)\b/;

/** Such a file may refuse a probe's values, and adds nothing to the objects. */
function isGuard({ name, text }: ChartFile): boolean {
  if (/(^|\/)values\.schema\.json$/.test(name)) return true;
  return /(^|\/)templates\/NOTES\.txt$/.test(name) && MAY_FAIL.test(codeOfActions(actionsIn(text())));
}

/** Leaving out less would save less than it costs to copy the chart. */
const SMALLEST_BALLAST = 100_000;

const filesOf = (charts: ChartTree['charts']) => charts.flatMap(({ files }) => [...files.values()]);
const isTemplate = ({ name }: ChartFile) => /(^|\/)templates\//.test(name);
const guardsOf = memoizeWeakly((charts: ChartTree['charts']) => filesOf(charts).filter(isGuard));

/** Templates that hold nothing but CRDs, and that no other includes. Helm can spend most of a render on them. */
const ballastOf = memoizeWeakly((charts: ChartTree['charts']) => {
  const [crds, others] = partition(
    filesOf(charts).filter(isTemplate),
    ({ text }) => /^kind: /m.test(text()) && !/^kind: (?!CustomResourceDefinition)|\{\{-? *define\b/m.test(text()),
  );
  const unused = crds.filter(({ name }) => !others.some(({ text }) => text().includes(path.posix.basename(name))));
  return sumBy(unused, ({ text }) => text().length) < SMALLEST_BALLAST ? [] : unused;
});

/** None if a value or another file makes keys too, through `tpl`: it could be handed a stand-in, and refuse that. */
const keyMakersOf = memoizeWeakly((charts: ChartTree['charts']) => {
  const texts = filesOf(charts).filter((file) => isTemplate(file) || /\.(ya?ml|tpl)$/.test(file.name));
  const makers = texts.filter(({ text }) => withoutKeys(text()) !== text());
  return makers.every(isTemplate) ? makers : [];
});

/** The chart with the new texts, and without its keys or the dropped files. */
function without(dropped: ChartFile[], tree: ChartTree, files: ProbeChange['files'] = new Map()): ChartTree {
  const changed = new Map<string, string | undefined>(files);
  for (const { name, text } of keyMakersOf(tree.charts)) changed.set(name, withoutKeys(files.get(name) ?? text()));
  for (const { name } of dropped) changed.set(name, undefined);
  return changed.size > 0 ? withChartFiles(tree, changed) : tree;
}

/** For a render of which only the pods count. */
export const forPods = memoizeWeakly((tree: ChartTree) => without(ballastOf(tree.charts), tree));

/** For one that asks where a value would land, even if the chart's schema would not take the sample. */
export const forSamples = memoizeWeakly((tree: ChartTree) =>
  without([...guardsOf(tree.charts), ...ballastOf(tree.charts)], tree),
);

/** Probes a rendering of a chart, without the files that guard its values. Only `objects` are looked for. */
export function chartProbe(rendering: RenderedChart, context: RenderContext, objects: RenderedObject[]): ChartProbe {
  const { release, target, resources } = rendering;
  const tree = release.chart;
  const templates = new Set(objects.map(({ template }) => template));
  const isAboutCrd = objects.some(({ reference }) => reference.kind === 'CustomResourceDefinition');
  const dropped = [...guardsOf(tree.charts), ...(isAboutCrd ? [] : ballastOf(tree.charts))];
  const render = ({ files, values }: ProbeChange) => {
    const chart = without(dropped, tree, files);
    return orElse('a probe', undefined, async () => {
      const trial = { ...(values ? withValues(release, values) : release), chart };
      const originals = resources.map(({ rendered }) => rendered);
      return pairObjects(originals, await renderChart(trial, target, context, templates));
    });
  };
  return { release, tree, values: release.values, render };
}

/** Text that no chart holds, and that is valid wherever a name is. */
export const probeToken = (index: number) => `zq${index}q`;

export function halves<Item>(batch: Item[]): Item[][] {
  const middle = Math.ceil(batch.length / 2);
  return [batch.slice(0, middle), batch.slice(middle)];
}
