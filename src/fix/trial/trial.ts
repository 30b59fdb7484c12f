import { assess } from '../../assess.ts';
import { pairObjects } from '../../chart/counterparts.ts';
import { loadChartTree } from '../../chart/tree.ts';
import { withWorkbench } from '../../chart/workbench.ts';
import { formatPlatform } from '../../image/platform.ts';
import { compareLevels } from '../../policy/levels.ts';
import type { Remedy } from '../../policy/types.ts';
import type { OpenSource, RenderedObject } from '../../source/types.ts';
import { groupBy } from '../../support/data.ts';
import type { Assessment, Detection, Rendering, Run } from '../../types.ts';
import type { Member, Workload } from '../../workload/types.ts';
import type { Texts } from '../patch/documents.ts';
import type { Refusal } from '../types.ts';
import { isProblem } from '../wanted.ts';
import { constraintsOf, liftsPin } from './constraints.ts';

/** Something that a change would make worse. */
export interface Harm extends Refusal {
  /** The object that suffers; absent when it is the source as a whole. */
  subject?: string;
  /** Where it is a new finding: what would clear that. */
  remedies?: Remedy[];
}

export interface Trial {
  harms: Harm[];
  clears: (detection: Detection) => boolean;
}

/** Names an object of the original render, in one scenario. */
export function subjectOf(rendering: Rendering | undefined, object: RenderedObject | undefined): string | undefined {
  if (!rendering || !object) return undefined;
  const { kind, namespace, name } = object.reference;
  return JSON.stringify([rendering.scenario.name, kind, namespace, name]);
}

function identityOf({ rule, key, profile, rendering, workload }: Detection, object?: RenderedObject): string {
  return JSON.stringify([rule, key, profile, subjectOf(rendering, object), workload?.part]);
}

/** Lends `use` the source as it would be with these files written. */
export async function withTexts<Result>(
  source: OpenSource,
  texts: Texts,
  run: Run,
  use: (changed: OpenSource) => Promise<Result>,
): Promise<Result> {
  if (source.kind !== 'chart') return use({ ...source, text: texts.get(source.path) ?? source.text });
  if (texts.size === 0) return use(source);
  return withWorkbench(await loadChartTree(source), run.settings, (bench) => bench.withCopy(texts, use));
}

function harmToPod(before: Workload, after: Workload | undefined, released: Set<string>): string | undefined {
  const name = `${before.kind} ${before.name}`;
  if (!after || (after.replicas === 0 && before.replicas !== 0)) return `the change would turn ${name} off`;
  const kept = new Set(constraintsOf(after).map(({ id }) => id));
  const lost = constraintsOf(before).find(({ id }) => !kept.has(id) && !released.has(id));
  if (lost) return `the change would cost ${name} its ${lost.id}`;
  const unknown = [...after.images, ...after.spawned.map(({ image }) => image)].find(
    ({ status }) => status !== 'known',
  );
  if (unknown && liftsPin(before, after))
    return `the pin may be needed: the platforms of ${unknown.reference} are unknown`;
  return undefined;
}

function harmToObject(before: Member, after: Member | undefined, released: Set<string>): string | undefined {
  const { kind, name } = before.rendered.reference;
  if (!after) return `the change would turn ${kind} ${name} off`;
  return before.workloads.map((pod, index) => harmToPod(pod, after.workloads[index], released)).find(Boolean);
}

function explain({ rule, profile, message, image, workload }: Detection, releasesAny: boolean): string {
  const use = releasesAny ? workload?.images.find(({ reference }) => reference === image) : undefined;
  if (use?.platforms?.length)
    return `the pin is needed: ${image} has only ${use.platforms.map(formatPlatform).join(', ')}`;
  return `the change would bring ${rule} on ${profile} (${message.replace(/\.$/, '')})`;
}

function compare(before: Assessment, after: Assessment, released: Set<string>): Trial {
  const harms: Harm[] = [];
  const originals = new Map<RenderedObject | undefined, RenderedObject>();
  const nameOf = ({ scenario, target }: Rendering) => JSON.stringify([scenario.name, target]);
  const renderings = groupBy(after.renderings, nameOf);
  for (const rendering of before.renderings) {
    const changed = renderings.get(nameOf(rendering))?.[0];
    if (!changed) {
      const fault = [...after.failures, ...after.notes][0]?.message.split('\n')[0] ?? '';
      return { harms: [{ reason: `the source would no longer render (${fault})` }], clears: () => false };
    }
    const members = new Map<RenderedObject | undefined, Member>(
      changed.members.map((member) => [member.rendered, member]),
    );
    const objectsOf = ({ members: own }: Rendering) => own.map(({ rendered }) => rendered);
    const counterparts = pairObjects(objectsOf(rendering), objectsOf(changed));
    for (const member of rendering.members) {
      const counterpart = counterparts.get(member.rendered);
      if (counterpart) originals.set(counterpart, member.rendered);
      const reason = harmToObject(member, members.get(counterpart), released);
      if (reason) harms.push({ subject: subjectOf(rendering, member.rendered), reason });
    }
  }

  const earlier = new Map(before.detections.map((old) => [identityOf(old, old.member?.rendered), old.level]));
  const remaining = new Set<string>();
  for (const detection of after.detections) {
    const object = originals.get(detection.member?.rendered) ?? detection.member?.rendered;
    const identity = identityOf(detection, object);
    remaining.add(identity);
    if (isProblem(detection) && compareLevels(detection.level, earlier.get(identity) ?? 'notice') < 0) {
      const reason = explain(detection, released.size > 0);
      harms.push({
        subject: subjectOf(detection.rendering, object),
        reason,
        isHarmful: !!detection.image || !!detection.rejects,
        profile: detection.profile,
        remedies: detection.remedies,
      });
    }
  }
  return { harms, clears: (detection) => !remaining.has(identityOf(detection, detection.member?.rendered)) };
}

/**
 * Assesses the source with these files, on every profile and scenario. Pods may lose only the
 * `released` constraints.
 */
export function tryTexts(before: Assessment, texts: Texts, released: string[], run: Run): Promise<Trial> {
  return withTexts(before.source, texts, run, async (changed) =>
    compare(before, await assess(changed, run), new Set(released)),
  );
}
