import type { Detected, RenderedRelease } from '../../model/analysis.ts';
import type { Blamed } from '../../model/cluster-input.ts';
import { objectKey } from './footprint.ts';

/** Gives the cluster's results their objects among a source's renders, so that they find a level and a line. */
export function withObjects(results: Blamed[], renderings: RenderedRelease[]): Detected[] {
  return results.map(({ object, ...result }) => {
    const key = objectKey({ ...object, part: undefined });
    for (const rendering of renderings) {
      const resource = rendering.resources.find(({ rendered }) => objectKey(rendered.reference) === key);
      const workload = resource?.workloads.find(({ part }) => part === object.part);
      if (resource) return { ...result, rendering, resource, workload };
    }
    // Its name differs from render to render.
    return { ...result, rendering: renderings[0] };
  });
}
