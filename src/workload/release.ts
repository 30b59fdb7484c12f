import type { RenderedObject, Scenario } from '../source/types.ts';
import { hookOf } from './hooks.ts';
import { kindTable } from './kinds.ts';
import { workloadsOf } from './pods.ts';
import { qualifiedKindOf } from './read.ts';
import { indexRelease } from './release-index.ts';
import { scalingsOf } from './replicas.ts';
import type { Release, WorkloadSettings } from './types.ts';

/** Finds the workloads in a render, and indexes what their rules look up. */
export function normaliseRelease(objects: RenderedObject[], scenario: Scenario, settings: WorkloadSettings): Release {
  const kinds = kindTable(settings.kinds);
  const scalings = scalingsOf(objects);
  const members = objects.map((rendered) => {
    const hook = hookOf(rendered.object);
    const rows = kinds.get(qualifiedKindOf(rendered.reference)) ?? [];
    return { rendered, hook, workloads: rows.flatMap((row) => workloadsOf(rendered, row, hook, scalings)) };
  });
  return { members, index: indexRelease(members, scenario) };
}
