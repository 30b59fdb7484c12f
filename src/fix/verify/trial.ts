import { analyze, type Context } from '../../analysis/analyze.ts';
import { isProblem, type Analysis, type Diagnostic, type RenderedRelease } from '../../model/analysis.ts';
import { compareLevels } from '../../model/levels.ts';
import type { RenderedObject } from '../../model/object.ts';
import { formatPlatform } from '../../model/platform.ts';
import type { Remedy } from '../../model/rule.ts';
import type { OpenSource } from '../../model/release.ts';
import type { Resource, Workload } from '../../model/workload.ts';
import { pairObjects } from '../../probe/counterparts.ts';
import { openSource } from '../../sources/open.ts';
import { groupBy } from '../../support/data.ts';
import type { Texts } from '../../support/files.ts';
import { constraintsOf, liftsPin } from '../proposals/constraints.ts';
import type { NoFixReason } from '../proposals/types.ts';

/** Something that a change would make worse. */
export interface Regression extends NoFixReason {
  /** The object that suffers; absent when it is the source as a whole. */
  subject?: string;
  /** Where it is a new finding: what would clear that. */
  remedies?: Remedy[];
}

export interface Trial {
  regressions: Regression[];
  clears: (diagnostic: Diagnostic) => boolean;
}

/** Names an object of the original render, in one scenario. */
export function subjectOf(rendering?: RenderedRelease, object?: RenderedObject): string | undefined {
  if (!rendering || !object) return undefined;
  const { kind, namespace, name } = object.reference;
  return JSON.stringify([rendering.release.scenario, kind, namespace, name]);
}

function identityOf({ rule, key, profile, rendering, workload }: Diagnostic, object?: RenderedObject): string {
  return JSON.stringify([rule, key, profile, subjectOf(rendering, object), workload?.part]);
}

function regressionOfPod(before: Workload, after: Workload | undefined, mayLose: Set<string>): string | undefined {
  const name = `${before.kind} ${before.name}`;
  if (!after || (after.replicas === 0 && before.replicas !== 0)) return `the change would turn ${name} off`;
  const kept = new Set(constraintsOf(after).map(({ id }) => id));
  const lost = constraintsOf(before).find(({ id }) => !kept.has(id) && !mayLose.has(id));
  if (lost) return `the change would cost ${name} its ${lost.id}`;
  const images = [...after.images, ...after.spawned.map(({ image }) => image)];
  const unknown = images.find(({ status }) => status !== 'known');
  if (unknown && liftsPin(before, after))
    return `the pin may be needed: the platforms of ${unknown.reference} are unknown`;
  return undefined;
}

function regressionOfObject(before: Resource, after: Resource | undefined, mayLose: Set<string>): string | undefined {
  const { kind, name } = before.rendered.reference;
  if (!after) return `the change would turn ${kind} ${name} off`;
  return before.workloads.map((pod, index) => regressionOfPod(pod, after.workloads[index], mayLose)).find(Boolean);
}

function explain({ rule, profile, message, image, workload }: Diagnostic, removesAny: boolean): string {
  const use = removesAny ? workload?.images.find(({ reference }) => reference === image) : undefined;
  if (use?.platforms?.length)
    return `the pin is needed: ${image} has only ${use.platforms.map(formatPlatform).join(', ')}`;
  return `the change would bring ${rule} on ${profile} (${message.replace(/\.$/, '')})`;
}

function compare(before: Analysis, after: Analysis, removedConstraints: Set<string>): Trial {
  const regressions: Regression[] = [];
  const originals = new Map<RenderedObject | undefined, RenderedObject>();
  const nameOf = ({ release, target }: RenderedRelease) => JSON.stringify([release.scenario, target]);
  const renderings = groupBy(after.renderings, nameOf);
  for (const rendering of before.renderings) {
    const changed = renderings.get(nameOf(rendering))?.[0];
    if (!changed) {
      const fault = [...after.failures, ...after.notes][0]?.message.split('\n')[0] ?? '';
      return { regressions: [{ reason: `the source would no longer render (${fault})` }], clears: () => false };
    }
    const resources = new Map<RenderedObject | undefined, Resource>(
      changed.resources.map((resource) => [resource.rendered, resource]),
    );
    const objectsOf = ({ resources: own }: RenderedRelease) => own.map(({ rendered }) => rendered);
    const counterparts = pairObjects(objectsOf(rendering), objectsOf(changed));
    for (const resource of rendering.resources) {
      const counterpart = counterparts.get(resource.rendered);
      if (counterpart) originals.set(counterpart, resource.rendered);
      const reason = regressionOfObject(resource, resources.get(counterpart), removedConstraints);
      if (reason) regressions.push({ subject: subjectOf(rendering, resource.rendered), reason });
    }
  }

  const earlier = new Map(before.diagnostics.map((old) => [identityOf(old, old.resource?.rendered), old.level]));
  const remaining = new Set<string>();
  for (const diagnostic of after.diagnostics) {
    const object = originals.get(diagnostic.resource?.rendered) ?? diagnostic.resource?.rendered;
    const identity = identityOf(diagnostic, object);
    remaining.add(identity);
    if (isProblem(diagnostic) && compareLevels(diagnostic.level, earlier.get(identity) ?? 'notice') < 0) {
      const reason = explain(diagnostic, removedConstraints.size > 0);
      regressions.push({
        subject: subjectOf(diagnostic.rendering, object),
        reason,
        isHarmful: !!diagnostic.image || !!diagnostic.rejects,
        profile: diagnostic.profile,
        remedies: diagnostic.remedies,
      });
    }
  }
  return { regressions, clears: (diagnostic) => !remaining.has(identityOf(diagnostic, diagnostic.resource?.rendered)) };
}

/** Analyzes the source as it would be with these files written. */
export async function analyzeWith(source: OpenSource, texts: Texts, context: Context): Promise<Analysis> {
  return analyze(await openSource(source, context.settings, source.files.with(texts)), context);
}

/** Tries these files on every profile and scenario. Of their constraints, pods may lose only those named. */
export async function tryTexts(before: Analysis, texts: Texts, removedConstraints: string[], context: Context) {
  return compare(before, await analyzeWith(before.source, texts, context), new Set(removedConstraints));
}
