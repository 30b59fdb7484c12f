// A probe renders a changed chart to learn where things land. No verdict comes from it.
import { type Counterparts, pairObjects } from '../analysis/identity.ts';
import type { RenderedChart } from '../model/analysis.ts';
import type { ChartFile, ChartTree, Values } from '../model/chart.ts';
import type { RenderedObject } from '../model/object.ts';
import type { RenderContext } from '../model/release.ts';
import { renderChart } from '../render/helm/render.ts';
import { actionsIn, codeOfActions } from '../render/helm/template.ts';
import { withChartFiles } from '../render/helm/tree.ts';
import { withValues } from '../render/helm/values.ts';
import type { Mapping } from '../support/data.ts';
import { orElse } from '../support/debug.ts';

export interface ProbeChange {
  /** New texts for the chart's files, by their `name`. */
  files?: ReadonlyMap<string, string>;
  /** Laid over every other layer, --set included. */
  values?: Mapping;
}

/** One render of a chart, with the means to render it again changed. */
export interface ChartProbe {
  tree: ChartTree;
  values: () => Values;
  /** What became of each object. Undefined if Helm refuses the change. */
  render: (change: ProbeChange) => Promise<Counterparts | undefined>;
}

const MAY_FAIL = /\b(fail|required|include|template|tpl|semver\w*)\b/;

/** Such a file may refuse a probe's values, and adds nothing to the objects. */
function isGuard({ name, text }: ChartFile): boolean {
  if (/(^|\/)values\.schema\.json$/.test(name)) return true;
  return /(^|\/)templates\/NOTES\.txt$/.test(name) && MAY_FAIL.test(codeOfActions(actionsIn(text())));
}

/** The chart as a probe renders it, with new texts for some `files`. */
export function withoutGuards(tree: ChartTree, files: ProbeChange['files'] = new Map()): ChartTree {
  const guards = tree.charts.flatMap((chart) => [...chart.files.values()].filter(isGuard));
  const changed = new Map([...files, ...guards.map(({ name }) => [name, undefined] as const)]);
  return changed.size > 0 ? withChartFiles(tree, changed) : tree;
}

/** Probes a rendering of a chart, without the files that guard its values. Only `objects` are looked for. */
export function chartProbe(rendering: RenderedChart, context: RenderContext, objects?: RenderedObject[]): ChartProbe {
  const { release, target, resources } = rendering;
  const tree = release.chart;
  const templates = objects && new Set(objects.map(({ template }) => template));
  const render = ({ files, values }: ProbeChange) => {
    const chart = withoutGuards(tree, files);
    return orElse('a probe', undefined, async () => {
      const trial = { ...(values ? withValues(release, values) : release), chart };
      const originals = resources.map(({ rendered }) => rendered);
      return pairObjects(originals, await renderChart(trial, target, context, templates));
    });
  };
  return { tree, values: release.values, render };
}

/** Text that no chart holds, and that is valid wherever a name is. */
export const probeToken = (index: number) => `zq${index}q`;

export function halves<Item>(batch: Item[]): Item[][] {
  const middle = Math.ceil(batch.length / 2);
  return [batch.slice(0, middle), batch.slice(middle)];
}
