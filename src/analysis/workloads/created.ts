// What a release creates that also bears on the pods of other releases.
import { annotationsOf, labelsOf, listAt, mappingAt, textAt } from '../../model/fields.ts';
import { type RenderedObject, wholeObject } from '../../model/object.ts';
import type { ClusterIndex } from '../../model/release-data.ts';
import type { Resource } from '../../model/workload.ts';
import type { Mapping } from '../../support/data.ts';
import { byKind, byName, byNamespace, flags, timingOf } from './tables.ts';

const DEFAULT_CLASS_ANNOTATIONS = [
  'storageclass.kubernetes.io/is-default-class',
  'storageclass.beta.kubernetes.io/is-default-class',
];

/** Kinds of volume that no controller attaches to a node. */
const UNATTACHED_SOURCES = ['azureFile', 'cephfs', 'glusterfs', 'hostPath', 'local', 'nfs'];

const isDefaultClass = ({ rendered }: Resource) =>
  DEFAULT_CLASS_ANNOTATIONS.some((key) => annotationsOf(rendered.object)[key] === 'true');

function describeVolume(object: Mapping) {
  const spec = mappingAt(object, ['spec']) ?? {};
  return {
    class: textAt(spec, ['storageClassName']) ?? '',
    labels: labelsOf(object),
    accessModes: listAt(spec, ['accessModes']),
    claim: mappingAt(spec, ['claimRef']),
    terms: listAt(spec, ['nodeAffinity', 'required', 'nodeSelectorTerms']),
    driver: mappingAt(spec, ['awsElasticBlockStore']) ? 'ebs.csi.aws.com' : textAt(spec, ['csi', 'driver']),
    unattached: UNATTACHED_SOURCES.some((source) => mappingAt(spec, [source])),
  };
}

/** As every provisioner's role does. */
function grantsMakingVolumes({ rendered }: Resource): boolean {
  return listAt(wholeObject(rendered), ['rules']).some(
    (rule) =>
      listAt(rule, ['resources']).includes('persistentvolumes') &&
      listAt(rule, ['verbs']).some((verb) => verb === 'create' || verb === '*'),
  );
}

/** Of its classes' provisioners, those that the release may run itself. One that is not CSI has no object to show it. */
function provisionersRun(classes: Resource[], roles: Resource[], resources: Resource[]): string[] {
  const named = classes.flatMap(({ rendered }) => textAt(wholeObject(rendered), ['provisioner']) ?? []);
  if (named.length === 0 || roles.some(grantsMakingVolumes)) return named;
  const containers = JSON.stringify(
    resources.flatMap(({ workloads }) => workloads.map(({ pod }) => pod.spec.containers)),
  );
  return named.filter((provisioner) => containers.includes(provisioner));
}

/** `neighbours` are objects of the cluster's other releases. */
export function createdBy(own: Resource[], neighbours: RenderedObject[]): ClusterIndex {
  const outside = new Set(neighbours);
  const resources = [...neighbours.map((rendered): Resource => ({ rendered, workloads: [] })), ...own];
  const when = (resource: Resource) => (outside.has(resource.rendered) ? { outside: true } : timingOf(resource));
  const all = byKind(resources);
  const storageClasses = all('StorageClass.storage.k8s.io');
  const volumes = byName(all('PersistentVolume'), describeVolume);
  const specOf = (object: Mapping, resource: Resource) => ({ ...mappingAt(object, ['spec']), ...when(resource) });
  return {
    namespaces: byName(all('Namespace'), (object) => ({ labels: labelsOf(object) })),
    priorityClasses: byName(all('PriorityClass.scheduling.k8s.io'), (_, resource) => when(resource)),
    runtimeClasses: byName(all('RuntimeClass.node.k8s.io'), (object, resource) => ({
      ...when(resource),
      scheduling: mappingAt(object, ['scheduling']),
      overhead: mappingAt(object, ['overhead']),
    })),
    storageClasses: byName(storageClasses, (object, resource) => ({
      ...when(resource),
      provisioner: textAt(object, ['provisioner']),
      topologies: listAt(object, ['allowedTopologies']),
    })),
    defaultStorageClass: storageClasses.find(isDefaultClass)?.rendered.reference.name,
    volumes,
    volumeClasses: flags(Object.values(volumes).map((volume) => volume.class)),
    volumeDrivers: flags([
      ...all('CSIDriver.storage.k8s.io').map(({ rendered }) => rendered.reference.name),
      ...provisionersRun(storageClasses, all('ClusterRole.rbac.authorization.k8s.io'), resources),
    ]),
    quotas: byNamespace(all('ResourceQuota'), specOf),
    limitRanges: byNamespace(all('LimitRange'), specOf),
  };
}
