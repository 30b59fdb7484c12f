import { labelsAt, listAt, mappingAt, qualifiedKindOf, textAt } from '../../model/fields.ts';
import { wholeObject } from '../../model/object.ts';
import type { Release } from '../../model/release.ts';
import type { ReleaseIndex } from '../../model/release-data.ts';
import type { Resource } from '../../model/workload.ts';
import { distinct, valueAt } from '../../support/data.ts';
import { ciImagesOf } from './ci-images.ts';
import { isAcmeIssuer, solversOf } from './issuers.ts';
import { sccGrantsOf } from './scc-grants.ts';
import { byKind, byNamespace, grouped, NEEDED_KINDS, tableKeyOf, timingOf } from './tables.ts';

function serviceIndex(resources: Resource[]): ReleaseIndex['services'] {
  const services = resources.flatMap(({ rendered }) => {
    const { spec } = wholeObject(rendered);
    const pairs = Object.entries(labelsAt(spec, ['selector'])).map(([key, value]) => `${key}=${value}`);
    const service = {
      name: rendered.reference.name,
      type: textAt(spec, ['type']) ?? 'ClusterIP',
      headless: valueAt(spec, ['clusterIP']) === 'None',
      ports: listAt(spec, ['ports']),
    };
    return pairs.length > 0 ? { namespace: rendered.reference.namespace, selector: pairs.sort().join(), service } : [];
  });
  const bySelector = (neighbours: typeof services) =>
    grouped(
      neighbours,
      ({ selector }) => selector,
      (alike) => alike.map(({ service }) => service),
    );
  return grouped(services, ({ namespace }) => namespace, bySelector);
}

/** The distinct node selections of the release's daemons, each in the shape of a pod spec. */
function daemonSelections(resources: Resource[]): ReleaseIndex['daemonSets'] {
  const selections = resources
    .flatMap(({ workloads }) => workloads)
    .filter(({ controller }) => controller === 'daemon')
    .map(({ pod: { spec } }) => {
      const nodeAffinity = mappingAt(spec, ['affinity', 'nodeAffinity']);
      return { nodeSelector: mappingAt(spec, ['nodeSelector']), affinity: nodeAffinity && { nodeAffinity } };
    });
  return distinct(selections);
}

/** The solvers of each ACME Issuer. A controller in the release answers for them itself, since it knows their image. */
function issuerIndex(resources: Resource[]): ReleaseIndex['issuers'] {
  const answered = resources.some(({ workloads }) =>
    workloads.some(({ spawned }) => spawned.some(({ placedByIssuers }) => placedByIssuers)),
  );
  const issuers = answered ? [] : resources.filter(isAcmeIssuer);
  return Object.fromEntries(issuers.map((issuer) => [tableKeyOf(issuer.rendered), solversOf(issuer)]));
}

/** When each object that a pod may need is created, and when each hook's pod runs. Without hooks or waves, all come in time. */
function orderIndex(resources: Resource[]): Pick<ReleaseIndex, 'timings' | 'hookPods'> {
  if (!resources.some(({ hook, rendered }) => hook ?? rendered.synced)) return {};
  return {
    timings: grouped(
      resources.filter(({ rendered }) => NEEDED_KINDS.has(qualifiedKindOf(rendered.reference))),
      ({ rendered }) => tableKeyOf(rendered),
      (namesakes) => namesakes.map(timingOf),
    ),
    hookPods: resources.flatMap(({ hook, workloads: [first] }) => (hook && first ? { hook, name: first.name } : [])),
  };
}

/** The classes from which the release's own claims want a new volume; null stands for the default. */
function claimedClasses(claims: Resource[], resources: Resource[]): unknown[] {
  const templates = resources.flatMap(({ rendered, workloads }) =>
    workloads.flatMap(({ pod }) => [
      ...listAt(rendered.object, ['spec', 'volumeClaimTemplates']),
      ...listAt(pod.spec, ['volumes']).map((volume) => valueAt(volume, ['ephemeral', 'volumeClaimTemplate'])),
    ]),
  );
  const specs = [...claims.map(({ rendered }) => rendered.object), ...templates].map((claim) =>
    mappingAt(claim, ['spec']),
  );
  return distinct(
    specs.flatMap((spec) => (spec && !spec.volumeName && !spec.selector ? [spec.storageClassName ?? null] : [])),
  );
}

export function indexRelease(resources: Resource[], release: Release): ReleaseIndex {
  const all = byKind(resources);
  return {
    namespace: release.namespace,
    ciImages: ciImagesOf(release),
    helm: resources.some(({ rendered }) => rendered.template !== undefined),
    upgrade: release.kind === 'chart' ? release.upgrade : undefined,
    ...orderIndex(resources),
    claims: byNamespace(all('PersistentVolumeClaim'), (claim) => claim),
    claimedClasses: claimedClasses(all('PersistentVolumeClaim'), resources),
    services: serviceIndex(all('Service')),
    issuers: issuerIndex(resources),
    sccGrants: sccGrantsOf(all),
    daemonSets: daemonSelections(resources),
  };
}
