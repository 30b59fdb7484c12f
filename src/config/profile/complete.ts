import { uniq } from 'es-toolkit';
import type { Pool, Profile, Requirement } from '../../model/profile.ts';
import type { WrittenLimitRange } from './quota-schema.ts';
import type { WrittenPool, WrittenProfile } from './schema.ts';
import { parseHostPort, parseTaint, platformOf, splitKubernetesVersion } from './spelling.ts';
import { wellKnownLabelsOf, ZONE_LABEL } from './well-known.ts';

function requirementsOf({ requirements = [], wellKnownLabels, labels = {}, zones = [] }: WrittenPool): Requirement[] {
  const stated = new Set([...Object.keys(labels), ...requirements.map(({ key }) => key)]);
  if (zones.length > 0) stated.add(ZONE_LABEL).add('failure-domain.beta.kubernetes.io/zone');
  const open = (wellKnownLabels ? wellKnownLabelsOf(wellKnownLabels) : []).filter((key) => !stated.has(key));
  return [
    ...requirements.map(({ key, operator, values = [] }) => ({ key, operator, values })),
    ...open.map((key) => ({ key, operator: 'Exists' as const, values: [] })),
  ];
}

function completePool(pool: WrittenPool): Pool {
  const { arch = [], os = 'linux', nodes } = pool;
  const build = pool.osVersion?.split('.').slice(0, 3).join('.');
  return {
    name: pool.name,
    platforms: uniq([os].flat()).flatMap((system) => uniq([arch].flat()).map((cpu) => platformOf(system, cpu, build))),
    nodes: typeof nodes === 'number' ? { min: nodes, max: nodes } : nodes && { min: nodes.min ?? 0, max: nodes.max },
    zones: uniq(pool.zones ?? []),
    labels: pool.labels ?? {},
    requirements: requirementsOf(pool),
    otherLabels: pool.otherLabels ?? 'none',
    taints: uniq(pool.taints ?? []).map(parseTaint),
    allocatable: pool.allocatable,
    hostPortsInUse: pool.hostPortsInUse && uniq(pool.hostPortsInUse).map(parseHostPort),
    reserved: pool.reserved ?? false,
    daemonSets: pool.daemonSets ?? true,
    onlyForPodsSelecting: pool.onlyForPodsSelecting,
  };
}

type Storage = Pick<Profile, 'storageClasses' | 'storageAccessModes' | 'storageProvisioners' | 'defaultStorageClass'>;

/** A cluster's own list of classes overrules what its platform is said to bring. */
function storageOf({ storageClasses, stockStorageClasses: stock = [], defaultStorageClass }: WrittenProfile): Storage {
  const listed = storageClasses?.map((each) => (typeof each === 'string' ? { name: each } : each));
  const modes = [...stock, ...(listed ?? [])].flatMap(({ name, accessModes }) =>
    accessModes ? [[name, accessModes] as const] : [],
  );
  const present = stock.filter(({ name }) => listed?.some((each) => each.name === name) ?? true);
  const provisioners = [...present, ...(listed ?? [])].flatMap(({ name, provisioner }) =>
    provisioner ? [[name, provisioner] as const] : [],
  );
  return {
    storageClasses: listed?.map(({ name }) => name),
    storageAccessModes: modes.length > 0 ? Object.fromEntries(modes) : undefined,
    storageProvisioners: provisioners.length > 0 ? Object.fromEntries(provisioners) : undefined,
    defaultStorageClass: defaultStorageClass ?? (listed ? undefined : stock.find((each) => each.default)?.name),
  };
}

function asLimitRange({ name, namespaces, limits = [], ...bounds }: WrittenLimitRange) {
  const forContainers = Object.keys(bounds).length > 0 ? [{ type: 'Container', ...bounds }] : [];
  return { name, namespaces, limits: [...forContainers, ...limits] };
}

/** Quotas and limit ranges become lists, each item in the shape of its object's spec. */
function admissionOf({ name, admission = {} }: WrittenProfile): Profile['admission'] {
  const { resourceQuota, limitRange } = admission;
  const named = (each: { name?: string }) => ({ ...each, name: each.name ?? name });
  return {
    ...admission,
    ...(resourceQuota && { resourceQuota: [resourceQuota].flat().map(named) }),
    ...(limitRange && { limitRange: [limitRange].flat().map(asLimitRange).map(named) }),
  };
}

/** Fills in the defaults of a profile whose `extends` has been applied. */
export function completeProfile(written: WrittenProfile & { name: string }): Profile {
  const { tolerations = [], requests = [], extendedResourceTolerations = false } = written.mutation ?? {};
  const { version, suffix } = splitKubernetesVersion(written.kubernetesVersion ?? '') ?? {};
  return {
    name: written.name,
    description: written.description,
    kubernetesVersion: version,
    kubernetesVersionSuffix: suffix ?? written.kubernetesVersionSuffix,
    apiVersions: written.apiVersions ?? [],
    otherApis: written.otherApis,
    nodePorts: written.nodePorts,
    provider: written.provider,
    argo: written.argo,
    pools: (written.pools ?? []).map(completePool),
    survive: written.survive && uniq([written.survive].flat()),
    priorityClasses: written.priorityClasses,
    runtimeClasses: written.runtimeClasses,
    ...storageOf(written),
    volumeDrivers: written.volumeDrivers,
    admission: admissionOf(written),
    mutation: {
      tolerations: tolerations.map((entry) => ({ ...entry, tolerate: parseTaint(entry.tolerate) })),
      extendedResourceTolerations,
      requests,
    },
    rules: written.rules ?? {},
  };
}
