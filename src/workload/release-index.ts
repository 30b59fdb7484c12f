import { wholeObject } from '../source/objects.ts';
import type { Scenario } from '../source/types.ts';
import { distinct, groupBy, type Mapping, unique, valueAt } from '../support/data.ts';
import { ciWordsOf } from './ci-words.ts';
import { isAcmeIssuer, SOLVER_ADVICE, solversOf } from './issuers.ts';
import { labelsAt, listAt, mappingAt, qualifiedKindOf, textAt } from './read.ts';
import type { Member } from './types.ts';

const DEFAULT_CLASS_ANNOTATIONS = [
  'storageclass.kubernetes.io/is-default-class',
  'storageclass.beta.kubernetes.io/is-default-class',
];

function byName(members: Member[], describe: (object: Mapping, member: Member) => Mapping): Mapping {
  return Object.fromEntries(
    members.map((member) => [member.rendered.reference.name, describe(wholeObject(member.rendered), member)]),
  );
}

function grouped<Item>(items: Item[], keyOf: (item: Item) => string, describe: (items: Item[]) => unknown): Mapping {
  return Object.fromEntries([...groupBy(items, keyOf)].map(([key, group]) => [key, describe(group)]));
}

/** namespace → `key=value` pairs, sorted and joined by commas → the Services with that selector. */
function serviceIndex(members: Member[]): Mapping {
  const services = members.flatMap(({ rendered }) => {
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
  return grouped(
    services,
    ({ namespace }) => namespace,
    (neighbours) =>
      grouped(
        neighbours,
        ({ selector }) => selector,
        (alike) => alike.map(({ service }) => service),
      ),
  );
}

/** namespace → name → claim. */
function claimIndex(members: Member[]): Mapping {
  return grouped(
    members,
    ({ rendered }) => rendered.reference.namespace,
    (neighbours) => byName(neighbours, (claim) => claim),
  );
}

/** The distinct node selections of the release's daemons, each in the shape of a pod spec. */
function daemonSelections(members: Member[]): Mapping[] {
  const selections = members
    .flatMap(({ workloads }) => workloads)
    .filter(({ controller }) => controller === 'daemon')
    .map(({ pod: { spec } }) => {
      const nodeAffinity = mappingAt(spec, ['affinity', 'nodeAffinity']);
      return { nodeSelector: mappingAt(spec, ['nodeSelector']), affinity: nodeAffinity && { nodeAffinity } };
    });
  return distinct(selections);
}

/** When Helm creates a class, and whether it deletes it again once the other hooks of that event have run. */
function timingOf({ hook, rendered }: Member): Mapping {
  const policy = textAt(rendered.object, ['metadata', 'annotations', 'helm.sh/hook-delete-policy']);
  return { hook, transient: hook && policy?.includes('hook-succeeded') };
}

/** The solvers of each ACME Issuer. A controller in the release answers for them itself, since it knows their image. */
function issuerIndex(members: Member[]): Mapping {
  const answered = members.some(({ workloads }) =>
    workloads.some(({ spawned }) => spawned.some(({ advice }) => advice === SOLVER_ADVICE)),
  );
  return Object.fromEntries(
    (answered ? [] : members.filter(isAcmeIssuer)).map((issuer) => {
      const { kind, namespace, name } = issuer.rendered.reference;
      return [`${kind}/${namespace}/${name}`, solversOf(issuer)];
    }),
  );
}

function isDefaultClass({ rendered }: Member): boolean {
  const annotations = labelsAt(rendered.object, ['metadata', 'annotations']);
  return DEFAULT_CLASS_ANNOTATIONS.some((key) => annotations[key] === 'true');
}

/** What policies see as `data.release`: look-up tables, so that no call has to search the release. */
export function indexRelease(members: Member[], scenario: Scenario): Mapping {
  const kinds = groupBy(members, ({ rendered }) => qualifiedKindOf(rendered.reference));
  const all = (kind: string): Member[] => kinds.get(kind) ?? [];
  const storageClasses = all('StorageClass.storage.k8s.io');
  const volumeClasses = all('PersistentVolume').map(
    ({ rendered }) => textAt(wholeObject(rendered), ['spec', 'storageClassName']) ?? '',
  );
  return {
    namespace: scenario.namespace,
    ciWords: ciWordsOf(scenario),
    helm: members.some(({ rendered }) => rendered.template !== undefined),
    namespaces: byName(all('Namespace'), (object) => ({ labels: labelsAt(object, ['metadata', 'labels']) })),
    priorityClasses: byName(all('PriorityClass.scheduling.k8s.io'), (_, member) => timingOf(member)),
    runtimeClasses: byName(all('RuntimeClass.node.k8s.io'), (object, member) => ({
      ...timingOf(member),
      scheduling: mappingAt(object, ['scheduling']),
      overhead: mappingAt(object, ['overhead']),
    })),
    storageClasses: byName(storageClasses, (_, member) => timingOf(member)),
    defaultStorageClass: storageClasses.find(isDefaultClass)?.rendered.reference.name,
    volumeClasses: Object.fromEntries(unique(volumeClasses).map((name) => [name, true])),
    claims: claimIndex(all('PersistentVolumeClaim')),
    services: serviceIndex(all('Service')),
    issuers: issuerIndex(members),
    daemonSets: daemonSelections(members),
  };
}
