// What a change does to the objects of one render, whatever the rules make of it.
import { partition } from 'es-toolkit';
import type { Context } from '../../analysis/context.ts';
import { pairObjects } from '../../analysis/identity.ts';
import { objectsOf, type RenderedRelease } from '../../model/analysis.ts';
import { objectName, type RenderedObject } from '../../model/object.ts';
import { allImagesOf, type Resource, type Workload } from '../../model/workload.ts';
import { asText, valueAt } from '../../support/data.ts';
import { constraintsOf, liftsPin } from '../proposals/constraints.ts';
import type { Intent } from '../proposals/types.ts';
import { sideEffectsOf } from './side-effects.ts';
import { harmOfLosing } from './turned-off.ts';

function regressionOfPod(before: Workload, after: Workload | undefined, mayLose: Set<string>): string | undefined {
  const name = objectName(before);
  if (!after || (after.replicas === 0 && before.replicas !== 0)) return `the change would turn ${name} off`;
  const kept = new Set(constraintsOf(after).map(({ id }) => id));
  const lost = constraintsOf(before).find(({ id }) => !kept.has(id) && !mayLose.has(id));
  if (lost) return `the change would cost ${name} its ${lost.id}`;
  const unknown = allImagesOf(after).find(({ status }) => status !== 'known');
  if (unknown && liftsPin(before, after))
    return `the pin may be needed: the platforms of ${unknown.reference} are unknown`;
  return undefined;
}

function regressionOfObject(before: Resource, after: Resource | undefined, mayLose: Set<string>): string | undefined {
  if (!after) return `the change would turn ${objectName(before.rendered.reference)} off`;
  return before.workloads.map((pod, index) => regressionOfPod(pod, after.workloads[index], mayLose)).find(Boolean);
}

/** Helm replaces a list whole, so one chart's list in a shared file would become the other's too. */
function strayToleration(before: Resource, after: Resource | undefined, { taints }: Intent): string | undefined {
  const had = new Set(before.workloads.flatMap(constraintsOf).map(({ id }) => id));
  const stray = after?.workloads
    .flatMap(constraintsOf)
    .find(
      ({ path, id, value }) =>
        path[0] === 'tolerations' && !had.has(id) && !taints.includes(asText(valueAt(value, ['key']))),
    );
  const { kind, name } = before.rendered.reference;
  return stray && taints.length > 0 ? `the change would give ${kind} ${name} the ${stray.id}` : undefined;
}

/** The harm to each object or to the whole, what a switch has taken away, and the original of each changed object. */
export async function compareObjects(
  rendering: RenderedRelease,
  changed: RenderedRelease,
  intent: Intent,
  context: Context,
  isBystander = false,
) {
  const mayLose = new Set(intent.removedConstraints);
  const turnsOff = intent.turnsOff && !isBystander;
  const counterparts = pairObjects(objectsOf(rendering), objectsOf(changed));
  const originals = new Map([...counterparts].map(([before, after]) => [after, before]));
  const successors = new Map(changed.resources.map((resource) => [originals.get(resource.rendered), resource]));
  const sideEffects = turnsOff ? undefined : await sideEffectsOf(rendering, counterparts, intent, context);
  const [lost, kept] = partition(rendering.resources, ({ rendered }) => !!turnsOff && !counterparts.has(rendered));

  const harms: { object?: RenderedObject; reason: string }[] = [];
  const loss = harmOfLosing(lost, changed);
  if (loss) harms.push({ reason: loss });
  for (const before of kept) {
    const after = successors.get(before.rendered);
    const reason =
      regressionOfObject(before, after, mayLose) ??
      sideEffects?.get(before.rendered) ??
      (isBystander ? strayToleration(before, after, intent) : undefined);
    if (reason) harms.push({ object: before.rendered, reason });
  }
  const added = objectsOf(changed).find((object) => !originals.has(object));
  if (added) harms.push({ reason: `the change would also add ${objectName(added.reference)}` });
  return { rendering, harms, lost, originals };
}
