// Placement values that reached a pod in the previous version, and no longer do.
import { countBy, uniq } from 'es-toolkit';
import type { Context } from '../../analysis/context.ts';
import { type PodFinder, podFinderOf } from '../../analysis/facts/pod-finder.ts';
import { pairObjects } from '../../analysis/identity.ts';
import { isRenderedChart, objectsOf, type Rendered, type RenderedChart } from '../../model/analysis.ts';
import type { ChartTree } from '../../model/chart.ts';
import { objectName, type RenderedObject } from '../../model/object.ts';
import { AUDITED_FIELDS, type AuditedField, auditedPathsOf, pathOfField } from '../../model/placement-fields.ts';
import type { DroppedValue } from '../../model/policy-input.ts';
import type { ChartRelease, RenderContext } from '../../model/release.ts';
import type { Comparison } from '../../model/upgrade.ts';
import type { Resource } from '../../model/workload.ts';
import { outlineOf } from '../../render/helm/outline/outline.ts';
import { placeIn, winnerOf, withValues } from '../../render/helm/values.ts';
import { render } from '../../render/render.ts';
import { distinct, isEmpty, memoizeWeakly, valueAt } from '../../support/data.ts';
import { orElse } from '../../support/debug.ts';
import { dotted, overlay, samePath } from '../../support/keys.ts';
import { cutShortNote } from '../explore/trials.ts';
import { type CandidatePath, namedIn } from '../placement/candidates.ts';
import { canBeSet, type OfferedValue, withShapes } from '../placement/offered.ts';
import { podOutlinesIn } from '../placement/prints.ts';
import { firstLost, holds, sampleChange } from '../placement/samples.ts';
import { contextOfPrevious } from '../upgrade/history.ts';
import type { EvidenceList } from './evidence.ts';

/** A pod in both versions, and a value that only the previous one seems to print for it. */
interface Suspect {
  resource: Resource;
  twin: RenderedObject;
  value: OfferedValue;
  instead: string[];
}

/** Whether every line of the previous templates that holds an action is still in its file. Most changes only add. */
const keepsEveryAction = memoizeWeakly((then: ChartTree) =>
  memoizeWeakly((now: ChartTree) =>
    then.charts.every(({ id, files }) => {
      const own = now.charts.find((chart) => chart.id === id)?.files;
      return [...files].every(([name, file]) => {
        if (!name.startsWith('templates/')) return true;
        const [old, text] = [file.text(), own?.get(name)?.text() ?? ''];
        if (old === text) return true;
        const left = countBy(text.split('\n'), (line): string => `:${line}`);
        return Object.entries(countBy(old.split('\n'), (line) => `:${line}`)).every(
          ([line, count]) => !line.includes('{{') || (left[line] ?? 0) >= count,
        );
      });
    }),
  ),
);

/** Whoever deploys a chart is hurt only by a value that they give, and only if its pod loses by it. */
const deploys = ({ controller, chart }: ChartRelease) => controller !== undefined || chart.home === undefined;

function isGiven({ values }: ChartRelease, { path }: CandidatePath<AuditedField>): boolean {
  const role = winnerOf(values(), path)?.role;
  return (role === 'user' || role === 'set') && !isEmpty(valueAt(values().merged, path));
}

function suspectsIn({ release, resources }: RenderedChart, previous: Comparison, finder: PodFinder): Suspect[] {
  const { release: then, twins, removed } = previous;
  if (then.kind !== 'chart') return [];
  const [old, own] = [then.values().merged, release.values().merged];
  // A library may print what no outline can follow, so a value that is no longer offered is suspected too.
  const unread = deploys(release)
    ? namedIn(own, AUDITED_FIELDS).filter((value) => isGiven(release, value))
    : namedIn(old, AUDITED_FIELDS).filter(({ path }) => valueAt(own, path) === undefined);
  if (unread.length === 0 && (deploys(release) || keepsEveryAction(then.chart)(release.chart))) return [];

  return resources.flatMap((resource) => {
    const { rendered, workloads, hook } = resource;
    const ofTemplate = previous.objects.filter(({ template }) => hook && template === rendered.template);
    const twin =
      twins.get(rendered) ??
      removed.find(({ renamed }) => renamed === rendered)?.rendered ??
      pairObjects([rendered], ofTemplate).get(rendered);
    if (!twin || workloads.length === 0) return [];
    const hasLost = ({ field }: CandidatePath<AuditedField>) =>
      workloads.some((workload) => {
        const [was, is] = [twin, rendered].map(({ object }) => valueAt(object, pathOfField(workload, field)));
        return !isEmpty(was) && firstLost(was, is) !== undefined;
      });
    if (deploys(release) && !unread.some(hasLost)) return [];

    const pods = podOutlinesIn(then, twin.template, finder);
    const was = pods.flatMap(({ prints }) => prints);
    const is = podOutlinesIn(release, rendered.template, finder).flatMap(({ prints }) => prints);
    const isAmong = (prints: typeof was, { path }: CandidatePath<AuditedField>) =>
      prints.some((print) => samePath(print.path, path));
    const candidates = deploys(release)
      ? unread.filter(hasLost)
      : [...was, ...unread].filter((value) => !isAmong(is, value));
    const values = withShapes(candidates, outlineOf(then), pods).filter((value) => canBeSet(value, old));
    return values.map((value) => {
      const all = is.filter(({ field, path }) => field === value.field && !samePath(path, value.path));
      const fresh = all.filter((print) => !isAmong(was, print));
      return { resource, twin, value, instead: uniq((fresh.length > 0 ? fresh : all).map(({ path }) => dotted(path))) };
    });
  });
}

/** Whether the value, once it is set, reaches the previous version's pod and not today's. Both have to render. */
async function isDropped(
  { resource, twin, value }: Suspect,
  rendering: RenderedChart,
  previous: Comparison,
  context: Context,
) {
  const takes = async (object: RenderedObject, among: RenderedObject[], release: ChartRelease, own: RenderContext) => {
    const sampled = withValues(release, overlay(release.values().merged, [sampleChange(value)]));
    const changed = await orElse('a sample', [], () => render(sampled, rendering.target, own));
    const counterpart = pairObjects(among, changed).get(object);
    return (
      counterpart && auditedPathsOf(resource).some((path) => holds(valueAt(counterpart.object, path), value.token))
    );
  };
  return (
    (await takes(twin, previous.objects, previous.release as ChartRelease, contextOfPrevious(context))) === true &&
    (await takes(resource.rendered, objectsOf(rendering), rendering.release, context)) === false
  );
}

/** The outlines say which values to suspect, and a render of each version with a sample decides. */
export async function droppedValues({ source, renderings }: Rendered, evidence: EvidenceList, context: Context) {
  const finder = podFinderOf(context.settings.workloads);
  const all = renderings.filter(isRenderedChart).flatMap((rendering) => {
    const { previous } = rendering;
    return previous ? suspectsIn(rendering, previous, finder).map((suspect) => ({ suspect, rendering, previous })) : [];
  });
  const suspects = distinct(all, ({ suspect: { resource, value }, rendering }) => {
    const { template, reference } = resource.rendered;
    return [template, reference.kind, value.path, deploys(rendering.release) && reference.name];
  });
  const most = context.settings.limits['explore-renders'];
  const dropped: DroppedValue[] = [];
  for (const { suspect, rendering, previous } of suspects.slice(0, most)) {
    if (!(await isDropped(suspect, rendering, previous, context))) continue;
    const { resource, value, instead } = suspect;
    const { release } = rendering;
    const given = deploys(release) ? placeIn(winnerOf(release.values(), value.path), value.path) : undefined;
    dropped.push({
      upgrade: { from: previous.from, announced: previous.announced },
      name: dotted(value.path),
      field: value.field,
      object: objectName(resource.rendered.reference),
      path: resource.workloads.map((workload) => pathOfField(workload, value.field))[0] ?? [],
      instead,
      isGiven: deploys(release) || undefined,
      ...evidence.location(given?.place()),
      evidence: evidence.add({ rendering, resource, shownBy: release.variant }),
    });
  }
  const isCutShort = suspects.length > most;
  return { dropped, notes: isCutShort ? [cutShortNote(source.name, 'The search for dropped values', context)] : [] };
}
