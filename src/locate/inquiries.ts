import type { RenderedObject } from '../source/types.ts';
import { groupBy, type KeyPath, memoize } from '../support/data.ts';
import type { Detection, Rendering } from '../types.ts';
import { imageHolderOf } from './spawned.ts';
import type { Target } from './types.ts';

/** What is looked for on a detection's behalf. Detections about one field share its target. */
export interface Inquiry {
  detection: Detection;
  rendering: Rendering;
  target: Target;
  /** The fields that its remedies change. */
  remedied: Target[];
  /** For a pod or sidecar that is created later, another object's field that holds its image. */
  imageHolder?: Target;
}

/** Checksums of random secrets differ from render to render. */
function identityOf({ text, pathInDocument }: RenderedObject): string {
  return pathInDocument.join() + text.replace(/\b[0-9a-f]{40,}\b/g, '');
}

/** Profiles with different Kubernetes versions mostly render the same objects, which are then sought in one render. */
export function inquiriesOf(detections: Detection[]): Inquiry[] {
  const busiestFirst = [...groupBy(detections, ({ rendering }) => rendering)]
    .sort(([, a], [, b]) => b.length - a.length)
    .flatMap(([rendering]) => rendering ?? []);
  const objectsOf = memoize(
    ({ members }: Rendering) => new Map(members.map(({ rendered }) => [identityOf(rendered), rendered])),
  );
  const targetsOf = memoize((rendered: RenderedObject) =>
    memoize((path: string): Target => ({ rendered, path: JSON.parse(path) as KeyPath })),
  );

  return detections.flatMap((detection) => {
    const { member, rendering: own, path, remedies } = detection;
    if (!member || !own) return [];
    const twinIn = (other: Rendering) => {
      if (other === own) return member.rendered;
      return other.scenario === own.scenario ? objectsOf(other).get(identityOf(member.rendered)) : undefined;
    };
    const rendering = busiestFirst.find(twinIn) ?? own;
    const targetAt = (keys: KeyPath) => targetsOf(twinIn(rendering) ?? member.rendered)(JSON.stringify(keys));
    const remedied = remedies.flatMap((remedy) => ('path' in remedy ? targetAt(remedy.path) : []));
    const named = imageHolderOf(detection, rendering);
    const imageHolder = named && targetsOf(named.rendered)(JSON.stringify(named.path));
    return { detection, rendering, target: targetAt(path), remedied, imageHolder };
  });
}
