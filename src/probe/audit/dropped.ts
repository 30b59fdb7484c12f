// Placement values that reached a pod in the previous version, and no longer do.
import { countBy, uniq } from 'es-toolkit';
import type { Context } from '../../analysis/context.ts';
import { PodFinder } from '../../analysis/facts/workload-templates.ts';
import { pairObjects } from '../../analysis/identity.ts';
import { isRenderedChart, objectsOf, type RenderedChart, type RenderedRelease } from '../../model/analysis.ts';
import type { ChartTree } from '../../model/chart.ts';
import type { RenderedObject } from '../../model/object.ts';
import { AUDITED_FIELDS, type AuditedField, pathOfField } from '../../model/placement-fields.ts';
import type { DroppedValue } from '../../model/policy-input.ts';
import type { ChartRelease, RenderContext, RenderTarget } from '../../model/release.ts';
import type { Comparison } from '../../model/upgrade.ts';
import type { Resource } from '../../model/workload.ts';
import { outlineOf } from '../../render/helm/outline/outline.ts';
import { placeIn, winnerOf, withValues } from '../../render/helm/values.ts';
import { render } from '../../render/render.ts';
import { isEmpty, memoizeWeakly, valueAt } from '../../support/data.ts';
import { orElse } from '../../support/debug.ts';
import { dotted, overlay, samePath } from '../../support/keys.ts';
import type { EvidenceList } from './evidence.ts';
import { type CandidatePath, namedIn } from '../placement/candidates.ts';
import { canBeSet, type OfferedValue, withShapes } from '../placement/offered.ts';
import { podOutlinesIn } from '../placement/prints.ts';
import { firstLost, holds, sampleChange } from '../placement/samples.ts';
import { contextOfPrevious } from '../upgrade/history.ts';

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
    const [was, is] = [pods, podOutlinesIn(release, rendered.template, finder)].map((all) =>
      all.flatMap(({ prints }) => prints),
    );
    const isAmong = (prints: typeof was, { path }: CandidatePath<AuditedField>) =>
      !!prints?.some((print) => samePath(print.path, path));
    const candidates = deploys(release)
      ? unread.filter(hasLost)
      : [...(was ?? []), ...unread].filter((value) => !isAmong(is, value));
    const values = withShapes(candidates, outlineOf(then), pods).filter((value) => canBeSet(value, old));
    return values.map((value) => {
      const all = is?.filter(({ field, path }) => field === value.field && !samePath(path, value.path)) ?? [];
      const fresh = all.filter((print) => !isAmong(was, print));
      return { resource, twin, value, instead: uniq((fresh.length > 0 ? fresh : all).map(({ path }) => dotted(path))) };
    });
  });
}

/** Whether an object takes the value once it is set. Nothing if Helm refuses it, or the object is gone. */
async function takes(
  { resource: { workloads }, value }: Suspect,
  object: RenderedObject,
  { release, objects, target }: { release: ChartRelease; objects: RenderedObject[]; target: RenderTarget },
  context: RenderContext,
): Promise<boolean | undefined> {
  const sampled = withValues(release, overlay(release.values().merged, [sampleChange(value)]));
  const changed = await orElse('a sample', undefined, () => render(sampled, target, context));
  const counterpart = changed && pairObjects(objects, changed).get(object);
  const fields = workloads.flatMap((workload) => AUDITED_FIELDS.map((field) => pathOfField(workload, field)));
  return counterpart && fields.some((path) => holds(valueAt(counterpart.object, path), value.token));
}

async function isDropped(suspect: Suspect, rendering: RenderedChart, previous: Comparison, context: Context) {
  const { release, target } = rendering;
  const then = { release: previous.release as ChartRelease, objects: previous.objects, target };
  const now = { release, objects: objectsOf(rendering), target };
  return (
    (await takes(suspect, suspect.twin, then, contextOfPrevious(context))) === true &&
    (await takes(suspect, suspect.resource.rendered, now, context)) === false
  );
}

/** The outlines say which values to suspect, and a render of each version with a sample decides. */
export async function droppedValues(
  renderings: RenderedRelease[],
  evidence: EvidenceList,
  context: Context,
): Promise<DroppedValue[]> {
  const finder = new PodFinder(context.settings.workloads);
  const tried = new Set<string>();
  const dropped: DroppedValue[] = [];
  for (const rendering of renderings.filter(isRenderedChart)) {
    const { release, previous } = rendering;
    for (const suspect of previous ? suspectsIn(rendering, previous, finder) : []) {
      const { resource, value, instead } = suspect;
      const { kind, name } = resource.rendered.reference;
      const id = JSON.stringify([resource.rendered.template, kind, value.path, deploys(release) && name]);
      if (!previous || tried.has(id) || tried.size >= context.settings.limits['explore-renders']) continue;
      tried.add(id);
      if (!(await isDropped(suspect, rendering, previous, context))) continue;
      const given = deploys(release) ? placeIn(winnerOf(release.values(), value.path), value.path) : undefined;
      dropped.push({
        upgrade: { from: previous.from, announced: previous.announced },
        name: dotted(value.path),
        field: value.field,
        object: `${kind} ${name}`,
        path: resource.workloads.map((workload) => pathOfField(workload, value.field))[0] ?? [],
        instead,
        isGiven: deploys(release) || undefined,
        ...evidence.location(given?.place()),
        evidence: evidence.add({ rendering, resource, shownBy: release.variant }),
      });
    }
  }
  return dropped;
}
