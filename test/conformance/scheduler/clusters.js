// Generated clusters: as a profile, as the nodes that it stands for, and as a vaguer profile of the same nodes.
import fc from 'fast-check';

export const ARCH = 'kubernetes.io/arch';
export const HOSTNAME = 'kubernetes.io/hostname';
export const ZONE = 'topology.kubernetes.io/zone';
export const GPU = 'example.com/gpu';
export const ARCHES = ['amd64', 'arm64'];
export const ZONES = ['z1', 'z2', 'z3'];
export const LABELS = { tier: ['web', 'db', ''], rack: ['r1', 'r2'], cores: ['4', '08', '16', 'many'] };
export const TAINT_KEYS = ['dedicated', 'spot'];
export const TAINT_VALUES = ['', 'yes'];
export const EFFECTS = ['NoSchedule', 'NoExecute', 'PreferNoSchedule'];

/** `arbitrary` in `percent` of all cases, else undefined. */
export const sometimes = (percent, arbitrary) =>
  fc.oneof({ weight: percent, arbitrary }, { weight: 100 - percent, arbitrary: fc.constant(undefined) });

export const anyOf = (values) => fc.constantFrom(...values);

export const upTo = (maxLength, arbitrary) => fc.array(arbitrary, { minLength: 1, maxLength });

/** Draws plain JSON values, the same for the same seed. */
export const draw = (arbitrary, seed, numRuns) =>
  JSON.parse(JSON.stringify(fc.sample(arbitrary, { seed, numRuns, unbiased: true })));

const taint = fc.oneof(
  { weight: 6, arbitrary: fc.record({ key: anyOf(TAINT_KEYS), value: anyOf(TAINT_VALUES), effect: anyOf(EFFECTS) }) },
  fc.constant({ key: 'node.kubernetes.io/not-ready', value: '', effect: 'NoExecute' }),
);

const pool = fc.record({
  arch: anyOf(ARCHES),
  os: anyOf(['linux', 'linux', 'linux', 'linux', 'windows']),
  nodes: anyOf([1, 1, 2, 2, 3, 4]),
  zones: sometimes(60, fc.shuffledSubarray(ZONES, { minLength: 1 })),
  labels: fc.record({
    ...Object.fromEntries(Object.entries(LABELS).map(([key, values]) => [key, sometimes(65, anyOf(values))])),
    sandbox: sometimes(60, fc.constant('true')),
  }),
  taints: sometimes(55, fc.uniqueArray(taint, { minLength: 1, maxLength: 2, selector: (t) => t.key + t.effect })),
  allocatable: fc.record({
    cpu: anyOf(['1', '1500m', '2', '4']),
    memory: anyOf(['1Gi', '2G', '3221225472', '4Gi']),
    pods: anyOf(['2', '110', '110', '110']),
    'ephemeral-storage': anyOf(['9007199254740992', '10Gi']),
    'hugepages-2Mi': sometimes(50, fc.constant('8Mi')),
    [GPU]: sometimes(50, anyOf(['1', '2'])),
  }),
});

/** Only a pool of one node can state that node's name. */
function named(declared, index) {
  const name = `pool${index}`;
  const hostname = declared.nodes === 1 && { [HOSTNAME]: `${name}-0` };
  return { name, ...declared, labels: { ...declared.labels, ...hostname } };
}

export const clusters = upTo(4, pool).map((pools) => ({ pools: pools.map(named) }));

export function nodesOf({ pools }) {
  return pools.flatMap(({ name, arch, os, nodes, zones, labels, taints, allocatable }) =>
    Array.from({ length: nodes }, (_, index) => ({
      metadata: {
        name: `${name}-${index}`,
        labels: {
          ...labels,
          [ARCH]: arch,
          [`beta.${ARCH}`]: arch,
          'kubernetes.io/os': os,
          'beta.kubernetes.io/os': os,
          [HOSTNAME]: `${name}-${index}`,
          [ZONE]: zones?.[index % zones.length],
        },
      },
      spec: { taints },
      status: { capacity: allocatable, allocatable },
    })),
  );
}

export const poolOf = (nodeName) => nodeName.split('-')[0];

const withoutLabel = (declared, key) => ({ ...declared, labels: { ...declared.labels, [key]: undefined } });

/** States a label, if the pool has it, only by a requirement that its value meets. */
const requiring = (key, requirementFor) => (declared) => {
  const requirement = key in declared.labels && requirementFor(declared.labels[key]);
  return requirement ? { ...withoutLabel(declared, key), requirements: [{ key, ...requirement }] } : declared;
};

const bounded = (operator, bound) => (value) => value !== 'many' && { operator, values: [bound] };

const OMISSIONS = [
  (declared) => ({ ...declared, arch: ARCHES }),
  (declared) => ({ ...declared, nodes: undefined }),
  (declared) => ({ ...declared, nodes: { min: 0, max: declared.nodes } }),
  (declared) => ({ ...declared, nodes: { min: 1 } }),
  (declared) => ({ ...declared, allocatable: undefined }),
  (declared) => ({ ...declared, zones: undefined, labels: undefined, otherLabels: 'any' }),
  (declared) => withoutLabel(declared, HOSTNAME),
  requiring('rack', () => ({ operator: 'In', values: LABELS.rack })),
  requiring('tier', () => ({ operator: 'Exists' })),
  requiring('tier', () => ({ operator: 'NotIn', values: ['batch'] })),
  requiring('cores', bounded('Gte', '4')),
  requiring('cores', bounded('Lte', '16')),
];

/** Profiles that leave something unsaid about each pool, yet are true of the cluster. */
export const vagueProfiles = ({ pools }) =>
  fc.record({ pools: fc.tuple(...pools.map((declared) => anyOf(OMISSIONS).map((omit) => omit(declared)))) });
