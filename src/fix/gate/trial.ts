import { type Context, judged } from '../../analysis/context.ts';
import { violationId } from '../../analysis/explored.ts';
import { type Analysis, isProblem, objectsOf, type RenderedRelease, type Violation } from '../../model/analysis.ts';
import type { Level } from '../../model/api.ts';
import type { Footprint } from '../../model/cluster.ts';
import { compareLevels } from '../../model/levels.ts';
import { objectName, type RenderedObject } from '../../model/object.ts';
import { formatPlatform } from '../../model/platform.ts';
import type { Remedy } from '../../model/rule.ts';
import { type OpenSource, variantOf } from '../../model/release.ts';
import { allImagesOf, type Resource, type Workload } from '../../model/workload.ts';
import { collectAgain } from '../../probe/collect.ts';
import { pairObjects } from '../../analysis/identity.ts';
import { openSource } from '../../sources/open.ts';
import { asText, groupBy, valueAt } from '../../support/data.ts';
import type { Texts } from '../../support/files.ts';
import { firstLine } from '../../support/words.ts';
import { constraintsOf, liftsPin } from '../proposals/constraints.ts';
import type { FixGroup, Intent, NoFixReason } from '../proposals/types.ts';
import { sideEffectsOf } from './side-effects.ts';
import { harmOfLosing } from './turned-off.ts';

/** Something that a change would make worse. */
export interface Regression extends NoFixReason {
  /** The object that suffers; absent when it is the source as a whole. */
  subject?: string;
  /** Where it is a new finding: what would clear that. */
  remedies?: Remedy[];
  /** Where it is known whose doing it is. */
  group?: FixGroup;
}

export interface Trial {
  regressions: Regression[];
  /** New findings that only delay a start. */
  waits: Regression[];
  clears: (violation: Violation) => boolean;
  /** Whether its object still has a finding that is as bad, on its profile. */
  staysBroken: (violation: Violation) => boolean;
  /** What a change that turns a part off has taken from each render. */
  lost?: Map<RenderedRelease | undefined, Resource[]>;
  /** Of the changed source. */
  footprints?: Footprint[];
}

export interface TrialOptions {
  /** The audit of placement values is run again too. */
  audits?: boolean;
  /** The change is for another source's sake, so this one's pods may gain only what that one needs. */
  isBystander?: boolean;
}

export const failedTrial = (reason: string): Trial => ({
  regressions: [{ reason }],
  waits: [],
  clears: () => false,
  staysBroken: () => true,
});

/** Names an object of the original render, in one scenario. */
export function subjectOf(rendering?: RenderedRelease, object?: RenderedObject): string | undefined {
  if (!rendering || !object) return undefined;
  const { kind, namespace, name } = object.reference;
  const variant = variantOf(rendering.release);
  // The audit's samples are laid over a scenario, and count as that one.
  return JSON.stringify([
    variant && !variant.findings ? variant.of : rendering.release.scenario,
    kind,
    namespace,
    name,
  ]);
}

export const subjectOfViolation = ({ rendering, resource }: Violation) => subjectOf(rendering, resource?.rendered);
export const subjectsOf = ({ violations }: FixGroup) => violations.map(subjectOfViolation);

function identityOf(violation: Violation, object?: RenderedObject): string {
  const { rule, key, profile, rendering, workload, evidence } = violation;
  // The audit's samples make each of its renders a scenario of its own.
  if (evidence !== undefined) return violationId(violation);
  return JSON.stringify([rule, key, profile, subjectOf(rendering, object), workload?.part]);
}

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

function explain({ rule, profile, message, image, workload }: Violation, removesAny: boolean): string {
  const use = removesAny ? workload?.images.find(({ reference }) => reference === image) : undefined;
  if (use?.platforms?.length)
    return `the pin is needed: ${image} has only ${use.platforms.map(formatPlatform).join(', ')}`;
  return `the change would bring ${rule} on ${profile} (${message.replace(/\.$/, '')})`;
}

/** The regressions in the objects themselves, and the original of each object of the changed render. */
async function compareObjects(
  pairs: [RenderedRelease, RenderedRelease][],
  intent: Intent,
  context: Context,
  { isBystander }: TrialOptions,
) {
  const regressions: Regression[] = [];
  const originals = new Map<RenderedObject | undefined, RenderedObject>();
  const removedConstraints = new Set(intent.removedConstraints);
  const turnsOff = intent.turnsOff && !isBystander;
  const lost: Trial['lost'] = new Map();
  for (const [rendering, changed] of pairs) {
    const resources = new Map<RenderedObject | undefined, Resource>(
      changed.resources.map((resource) => [resource.rendered, resource]),
    );
    const counterparts = pairObjects(objectsOf(rendering), objectsOf(changed));
    const sideEffects = turnsOff ? undefined : await sideEffectsOf(rendering, counterparts, intent, context);
    const gone = turnsOff ? rendering.resources.filter(({ rendered }) => !counterparts.has(rendered)) : [];
    const harm = harmOfLosing(gone, changed);
    if (harm) regressions.push({ reason: harm });
    lost.set(rendering, gone);
    for (const resource of rendering.resources.filter((own) => !gone.includes(own))) {
      const counterpart = counterparts.get(resource.rendered);
      if (counterpart) originals.set(counterpart, resource.rendered);
      const reason =
        regressionOfObject(resource, resources.get(counterpart), removedConstraints) ??
        sideEffects?.get(resource.rendered) ??
        (isBystander ? strayToleration(resource, resources.get(counterpart), intent) : undefined);
      if (reason) regressions.push({ subject: subjectOf(rendering, resource.rendered), reason });
    }
    const added = objectsOf(changed).find((object) => !originals.has(object))?.reference;
    if (added) regressions.push({ reason: `the change would also add ${objectName(added)}` });
  }
  return { regressions, originals, lost };
}

/** Collects and judges the source as it would be with these files written. */
export async function retry(source: OpenSource, texts: Texts, context: Context, audits = false): Promise<Analysis> {
  const edited = await openSource(source, context.settings, source.files.with(texts));
  return judged(await collectAgain(edited, context, audits), context);
}

/** Tries these files on every profile and scenario. The render may differ only as intended. */
export async function tryTexts(
  before: Analysis,
  texts: Texts,
  intent: Intent,
  context: Context,
  options: TrialOptions = {},
): Promise<Trial> {
  const after = await retry(before.source, texts, context, options.audits);
  const nameOf = ({ release, target }: RenderedRelease) => JSON.stringify([release.scenario, target]);
  const renderings = groupBy(after.renderings, nameOf);
  const pairs: [RenderedRelease, RenderedRelease][] = [];
  for (const rendering of before.renderings) {
    const changed = renderings.get(nameOf(rendering))?.shift();
    const fault = firstLine([...after.failures, ...after.notes][0]?.message ?? '');
    if (!changed) return failedTrial(`the source would no longer render (${fault})`);
    pairs.push([rendering, changed]);
  }
  const { regressions, originals, lost } = await compareObjects(pairs, intent, context, options);

  const earlier = new Map(before.violations.map((old) => [identityOf(old, old.resource?.rendered), old.level]));
  const stuck = before.violations.filter((old) => isProblem(old) && old.remedies.some((remedy) => !('path' in remedy)));
  const wasStuck = ({ profile }: Violation, object?: RenderedObject) =>
    stuck.some((old) => old.profile === profile && old.resource?.rendered.reference.name === object?.reference.name);
  const remaining = new Set<string>();
  const waits: Regression[] = [];
  const problems: { where: string; level: Level }[] = [];
  for (const violation of after.violations) {
    const object = originals.get(violation.resource?.rendered) ?? violation.resource?.rendered;
    const identity = identityOf(violation, object);
    remaining.add(identity);
    if (isProblem(violation) && violation.rule !== 'needs-scale-up')
      problems.push({ where: violation.profile + subjectOf(violation.rendering, object), level: violation.level });
    const cameToLight =
      violation.traits.includes('once-placed') && violation.level !== 'error' && wasStuck(violation, object);
    if (!cameToLight && isProblem(violation) && compareLevels(violation.level, earlier.get(identity) ?? 'notice') < 0) {
      const isWait = violation.rule === 'needs-scale-up' && violation.level !== 'error';
      (isWait ? waits : regressions).push({
        subject: subjectOf(violation.rendering, object),
        reason: explain(violation, intent.removedConstraints.length > 0),
        isHarmful: !!violation.image || !!violation.rejects,
        profile: violation.profile,
        remedies: violation.remedies,
      });
    }
  }
  const clears = (violation: Violation) => !remaining.has(identityOf(violation, violation.resource?.rendered));
  const left = groupBy(problems, ({ where }) => where);
  const staysBroken = (old: Violation) =>
    left.get(old.profile + subjectOfViolation(old))?.some(({ level }) => compareLevels(level, old.level) <= 0) ?? false;
  return { regressions, waits, clears, staysBroken, lost, footprints: after.footprints };
}
