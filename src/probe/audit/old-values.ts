import type { Context } from '../../analysis/context.ts';
import { type Collected, isDeclared, isRenderedChart, type RenderedRelease } from '../../model/analysis.ts';
import type { ReuseFailure } from '../../model/policy-input.ts';
import type { ChartRelease } from '../../model/release.ts';
import { withChartFiles } from '../../render/helm/tree.ts';
import { render } from '../../render/render.ts';
import { orElse } from '../../support/debug.ts';
import { InputError } from '../../support/errors.ts';
import { shortCause } from './broken.ts';
import { droppedValues } from './dropped.ts';
import { EvidenceList } from './evidence.ts';

const defaultsOf = ({ chart }: ChartRelease) => chart.charts[0].files.get('values.yaml')?.text() ?? '';

/** Renders today's templates over the previous values.yaml, once, as `helm upgrade --reuse-values` would. */
async function reuseFailureOf(all: RenderedRelease[], context: Context): Promise<ReuseFailure | undefined> {
  const rendering = all.filter(isRenderedChart).find((own) => isDeclared(own) && own.previous);
  const { release, target, previous } = rendering ?? {};
  if (!release || !target || release.controller || previous?.release.kind !== 'chart') return undefined;
  const old = defaultsOf(previous.release);
  if (old === defaultsOf(release)) return undefined;
  const chart = withChartFiles(release.chart, new Map([['values.yaml', old]]));
  try {
    await render({ ...release, chart }, target, context);
    return undefined;
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    if (typeof error.cause !== 'string') return undefined;
    return { from: previous.from, cause: shortCause(error.cause), ...error.location };
  }
}

/** Adds what becomes of the values that the previous version's users have. A fix is tried without `reuses`. */
export async function withOldValues(collected: Collected, context: Context, reuses = true): Promise<Collected> {
  const { source, renderings } = collected;
  if (!renderings.some(({ previous }) => previous)) return collected;
  const evidence = new EvidenceList(source.files, [...collected.evidence]);
  const [{ dropped, notes }, reuseFailure] = await Promise.all([
    orElse('dropped values', { dropped: [], notes: [] }, () => droppedValues(collected, evidence, context)),
    reuses ? reuseFailureOf(renderings, context) : undefined,
  ]);
  const facts = { ...collected.facts, droppedValues: dropped, reuseFailure };
  return { ...collected, facts, evidence: evidence.items, notes: [...collected.notes, ...notes] };
}
