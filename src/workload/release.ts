import type { RenderedObject, Scenario } from '../source/types.ts';
import { configMapsOf } from './containers.ts';
import { downloadsOf } from './downloads.ts';
import { hookOf } from './hooks.ts';
import { kindTable } from './kinds.ts';
import { settleNodePools } from './node-pools.ts';
import { workloadsOf } from './pods.ts';
import { qualifiedKindOf } from './read.ts';
import { indexRelease } from './release-index.ts';
import { scalingsOf } from './replicas.ts';
import { injectedBy, isSidecarSet } from './sidecar-sets.ts';
import { spawnedPodsOf } from './spawned.ts';
import type { Member, Release, WorkloadSettings } from './types.ts';

function membersOf(objects: RenderedObject[], settings: WorkloadSettings): Member[] {
  const kinds = kindTable(settings.kinds);
  const scalings = scalingsOf(objects);
  return objects.map((rendered) => {
    const hook = hookOf(rendered.object);
    const rows = kinds.get(qualifiedKindOf(rendered.reference)) ?? [];
    return { rendered, hook, workloads: rows.flatMap((row) => workloadsOf(rendered, row, hook, scalings)) };
  });
}

/** Finds the workloads in a render, with what they create and fetch, and indexes what their rules look up. */
export function normaliseRelease(objects: RenderedObject[], scenario: Scenario, settings: WorkloadSettings): Release {
  const configMaps = configMapsOf(objects);
  const rendered = settleNodePools(membersOf(objects, settings));
  const spawned = spawnedPodsOf(rendered, settings.spawned, configMaps);
  const sidecarSets = rendered.filter(isSidecarSet);
  const members = rendered.map((member) => ({
    ...member,
    workloads: member.workloads.map((workload) => ({
      ...workload,
      spawned: [...(spawned.get(workload) ?? []), ...injectedBy(sidecarSets, workload)],
      downloads: downloadsOf(workload, configMaps),
    })),
  }));
  return { members, index: indexRelease(members, scenario) };
}
