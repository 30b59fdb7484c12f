import { uniq } from 'es-toolkit';
import { labelsAt, listAt, mappingAt, qualifiedKindOf, textAt } from '../../model/fields.ts';
import { wholeObject } from '../../model/object.ts';
import type { Release } from '../../model/release.ts';
import type { Resource } from '../../model/workload.ts';
import { distinct, groupBy, type Mapping, valueAt } from '../../support/data.ts';
import { ciImagesOf } from './ci-images.ts';
import { isAcmeIssuer, solversOf } from './issuers.ts';
import { sccGrantsOf } from './scc-grants.ts';

const DEFAULT_CLASS_ANNOTATIONS = [
  'storageclass.kubernetes.io/is-default-class',
  'storageclass.beta.kubernetes.io/is-default-class',
];

function byName(resources: Resource[], describe: (object: Mapping, resource: Resource) => Mapping): Mapping {
  return Object.fromEntries(
    resources.map((resource) => [resource.rendered.reference.name, describe(wholeObject(resource.rendered), resource)]),
  );
}

function grouped<Item>(items: Item[], field: keyof Item, describe: (items: Item[]) => unknown): Mapping {
  const groups = groupBy(items, (item) => String(item[field]));
  return Object.fromEntries([...groups].map(([key, group]) => [key, describe(group)]));
}

/** namespace → `key=value` pairs, sorted and joined by commas → the Services with that selector. */
function serviceIndex(resources: Resource[]): Mapping {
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
    grouped(neighbours, 'selector', (alike) => alike.map(({ service }) => service));
  return grouped(services, 'namespace', bySelector);
}

/** namespace → name → claim. */
function claimIndex(resources: Resource[]): Mapping {
  const claims = resources.map((resource) => ({ ...resource, namespace: resource.rendered.reference.namespace }));
  return grouped(claims, 'namespace', (neighbours) => byName(neighbours, (claim) => claim));
}

/** The distinct node selections of the release's daemons, each in the shape of a pod spec. */
function daemonSelections(resources: Resource[]): Mapping[] {
  const selections = resources
    .flatMap(({ workloads }) => workloads)
    .filter(({ controller }) => controller === 'daemon')
    .map(({ pod: { spec } }) => {
      const nodeAffinity = mappingAt(spec, ['affinity', 'nodeAffinity']);
      return { nodeSelector: mappingAt(spec, ['nodeSelector']), affinity: nodeAffinity && { nodeAffinity } };
    });
  return distinct(selections);
}

/** When Helm creates a class, and whether it deletes it again once the other hooks of that event have run. */
function timingOf({ hook, rendered }: Resource): Mapping {
  const policy = textAt(rendered.object, ['metadata', 'annotations', 'helm.sh/hook-delete-policy']);
  return { hook, transient: hook && policy?.includes('hook-succeeded') };
}

/** The solvers of each ACME Issuer. A controller in the release answers for them itself, since it knows their image. */
function issuerIndex(resources: Resource[]): Mapping {
  const answered = resources.some(({ workloads }) =>
    workloads.some(({ spawned }) => spawned.some(({ placedByIssuers }) => placedByIssuers)),
  );
  return Object.fromEntries(
    (answered ? [] : resources.filter(isAcmeIssuer)).map((issuer) => {
      const { kind, namespace, name } = issuer.rendered.reference;
      return [`${kind}/${namespace}/${name}`, solversOf(issuer)];
    }),
  );
}

function isDefaultClass({ rendered }: Resource): boolean {
  const annotations = labelsAt(rendered.object, ['metadata', 'annotations']);
  return DEFAULT_CLASS_ANNOTATIONS.some((key) => annotations[key] === 'true');
}

/** What policies see as `data.release`: look-up tables, so that no call has to search the release. */
export function indexRelease(resources: Resource[], release: Release): Mapping {
  const kinds = groupBy(resources, ({ rendered }) => qualifiedKindOf(rendered.reference));
  const all = (kind: string): Resource[] => kinds.get(kind) ?? [];
  const storageClasses = all('StorageClass.storage.k8s.io');
  const volumeClasses = all('PersistentVolume').map(
    ({ rendered }) => textAt(wholeObject(rendered), ['spec', 'storageClassName']) ?? '',
  );
  return {
    namespace: release.namespace,
    ciImages: ciImagesOf(release),
    helm: resources.some(({ rendered }) => rendered.template !== undefined),
    namespaces: byName(all('Namespace'), (object) => ({ labels: labelsAt(object, ['metadata', 'labels']) })),
    priorityClasses: byName(all('PriorityClass.scheduling.k8s.io'), (_, resource) => timingOf(resource)),
    runtimeClasses: byName(all('RuntimeClass.node.k8s.io'), (object, resource) => ({
      ...timingOf(resource),
      scheduling: mappingAt(object, ['scheduling']),
      overhead: mappingAt(object, ['overhead']),
    })),
    storageClasses: byName(storageClasses, (_, resource) => timingOf(resource)),
    defaultStorageClass: storageClasses.find(isDefaultClass)?.rendered.reference.name,
    volumeClasses: Object.fromEntries(uniq(volumeClasses).map((name) => [name, true])),
    claims: claimIndex(all('PersistentVolumeClaim')),
    services: serviceIndex(all('Service')),
    issuers: issuerIndex(resources),
    sccGrants: sccGrantsOf(all),
    daemonSets: daemonSelections(resources),
  };
}
