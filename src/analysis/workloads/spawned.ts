import { labelsAt, labelsOf } from '../../model/fields.ts';
import type { Resource, SpawnedPod, SpawnedPodKind, Workload } from '../../model/workload.ts';
import { distinct, groupBy } from '../../support/data.ts';
import { matchesPattern } from '../../support/words.ts';
import type { ConfigMaps } from './containers.ts';
import { isAcmeIssuer, solversOf } from './issuers.ts';
import { followsConvention, isEvidentlyImage, istioProxyImage, type ImageMention, mentionsIn } from './mentions.ts';
import { sidecarOf } from './sidecars.ts';
import { ISTIO_SIDECAR, SPAWNED_KINDS, type SpawnedRow } from './spawned-kinds.ts';
import { byKind, byName } from './tables.ts';

/** An image that an operator is told to use, with the row that describes its pod, if any does. */
interface Naming extends ImageMention {
  operator: Workload;
  row?: SpawnedRow;
}

const isSidecar = (row: SpawnedRow) => row.sidecarOf !== undefined || row.sidecarOfGroup !== undefined;

/** For an image that no field of the workload holds. */
function builtInto(operator: Workload, row: SpawnedRow, reference: string): Naming {
  return { operator, row, setting: row.name, image: { reference, container: row.name, path: operator.path } };
}

function namingsIn(operator: Workload, table: SpawnedRow[], configMaps: ConfigMaps): Naming[] {
  const rows = table.filter((row) => matchesPattern(row.operator ?? '*', operator.name));
  const rowOf = (setting: string) => rows.find(({ flag, env }) => setting === flag || setting === env);
  const mentions = mentionsIn(operator, configMaps, (setting) => followsConvention(setting) || !!rowOf(setting));
  return [
    ...mentions
      .map((mention) => ({ ...mention, operator, row: rowOf(mention.setting) }))
      .filter((naming) => naming.row ?? isEvidentlyImage(naming)),
    ...rows.flatMap((row) => (row.image ? builtInto(operator, row, row.image) : [])),
  ];
}

function podsFor({ row, setting, image }: Naming, issuers: Resource[]): SpawnedPod[] {
  if (!row) return [{ name: `a container from ${setting}`, runs: 'unknown', image, setting }];
  // The pods that will get a sidecar are in other releases, and may be anywhere.
  if (isSidecar(row)) {
    const name = setting === row.name ? `the ${row.name}` : `a sidecar from ${setting}`;
    return [{ name, runs: 'unknown', image, setting, advice: row.advice }];
  }
  const { placedByIssuers } = row;
  if (placedByIssuers && issuers.length > 0) {
    const solvers = distinct(issuers.flatMap(solversOf), ({ spec }) => spec);
    return solvers.map(({ name, spec, advice }) => ({ name, runs: 'apart', spec, advice, image, placedByIssuers }));
  }
  const { nodeSelector, tolerations, affinity, advice } = row;
  const name = `the ${row.name}`;
  if (row.inherits) return [{ name, runs: 'alike', advice, image }];
  return [{ name, runs: 'apart', spec: { nodeSelector, tolerations, affinity }, advice, image, placedByIssuers }];
}

/** The pods and sidecars that each workload creates or is given. A user's row comes before ours. */
export function spawnedPodsOf(resources: Resource[], own: SpawnedPodKind[], configMaps: ConfigMaps) {
  const table: SpawnedRow[] = [...own, ...SPAWNED_KINDS];
  const workloads = resources.flatMap((resource) => resource.workloads);
  const namings = workloads.flatMap((workload) => namingsIn(workload, table, configMaps));
  const [proxy] = resources.flatMap((resource) => istioProxyImage(resource, configMaps) ?? []);
  const istiod = workloads.find(({ name }) => name.startsWith('istiod'));
  if (proxy && istiod) namings.push(builtInto(istiod, ISTIO_SIDECAR, proxy));

  const namespaces = byName(byKind(resources)('Namespace'), labelsOf);
  const sidecars = table.filter(isSidecar).flatMap((row) => {
    const naming = namings.find((own) => own.row === row);
    const injected = row === ISTIO_SIDECAR ? proxy : naming?.image.reference;
    return workloads.flatMap((workload) => {
      const pod = sidecarOf(row, workload, labelsAt(namespaces, [workload.namespace]), injected);
      if (!pod) return [];
      if (naming?.image.reference !== pod.image.reference) return { workload, pod, row };
      const { kind, name } = naming.operator;
      return { workload, pod: { ...pod, namedBy: { kind, name, path: naming.image.path } }, row };
    });
  });

  const placedRows = new Set<SpawnedRow | undefined>(sidecars.map(({ row }) => row));
  const issuers = resources.filter(isAcmeIssuer);
  const created = namings
    .filter(({ row }) => !placedRows.has(row))
    .flatMap((naming) => podsFor(naming, issuers).map((pod) => ({ workload: naming.operator, pod })));
  const byWorkload = groupBy([...created, ...sidecars], ({ workload }) => workload);
  return new Map([...byWorkload].map(([workload, found]) => [workload, found.map(({ pod }) => pod)]));
}
