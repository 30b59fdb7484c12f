import { uniq } from 'es-toolkit';
import { annotationsOf, qualifiedKindOf } from '../../model/fields.ts';
import { helmEventsOf, type RenderedObject } from '../../model/object.ts';
import type { Release } from '../../model/release.ts';
import type { Hook } from '../../model/release-data.ts';
import type { Inventory, Resource, WorkloadSettings } from '../../model/workload.ts';
import { configMapsOf } from './containers.ts';
import { downloadsOf } from './downloads.ts';
import { kindTable } from './kinds.ts';
import { workloadsOf } from './pods.ts';
import { indexRelease } from './release-index.ts';
import { scalingsOf } from './replicas.ts';
import { injectedBy, isSidecarSet } from './sidecars.ts';
import { spawnedPodsOf } from './spawned.ts';
import { settleNodePools } from './strimzi.ts';

function hookOf(rendered: RenderedObject): Hook | undefined {
  const { object, synced } = rendered;
  const events = helmEventsOf(rendered).map((event) => (event === 'test-success' ? 'test' : event));
  if (events.length === 0) return undefined;
  const weight = annotationsOf(object)['helm.sh/hook-weight'] ?? '';
  return {
    events: uniq(events),
    weight: /^[+-]?\d+$/.test(weight) ? Number(weight) : 0,
    ...(synced && { argo: true }),
  };
}

function resourcesOf(objects: RenderedObject[], settings: WorkloadSettings): Resource[] {
  const kinds = kindTable(settings.kinds);
  const scalings = scalingsOf(objects);
  return objects.map((rendered) => {
    const hook = hookOf(rendered);
    const rows = kinds.get(qualifiedKindOf(rendered.reference)) ?? [];
    return { rendered, hook, workloads: rows.flatMap((row) => workloadsOf({ rendered, hook }, row, scalings)) };
  });
}

/** Finds the workloads in a render, with what they create and fetch, and indexes what their rules look up. */
export function inventoryOf(objects: RenderedObject[], release: Release, settings: WorkloadSettings): Inventory {
  const configMaps = configMapsOf(objects);
  const rendered = settleNodePools(resourcesOf(objects, settings));
  const spawned = spawnedPodsOf(rendered, settings.spawned, configMaps);
  const sidecarSets = rendered.filter(isSidecarSet);
  const resources = rendered.map((resource) => ({
    ...resource,
    workloads: resource.workloads.map((workload) => ({
      ...workload,
      spawned: [...(spawned.get(workload) ?? []), ...injectedBy(sidecarSets, workload)],
      downloads: downloadsOf(workload, configMaps),
    })),
  }));
  return { resources, index: indexRelease(resources, release) };
}
