import fc from 'fast-check';
import { APP_IMAGE } from '../support/project.js';

export const RUNTIME_CLASS = 'sandbox';

const oneOf = (...values) => fc.constantFrom(...values);
const weighted = (...pairs) => fc.oneof(...pairs.map(([weight, arbitrary]) => ({ weight, arbitrary })));

/** Faults are rare, so that most pods have none or one, and one fault does not hide another. */
const mostly = (good, bad) => weighted([24, oneOf(...good)], [1, oneOf(...bad)]);
const seldom = (arbitrary) => weighted([4, fc.constant(undefined)], [1, arbitrary]);
const often = (arbitrary) => weighted([1, fc.constant(undefined)], [2, arbitrary]);
const few = (arbitrary) => fc.array(arbitrary, { minLength: 1, maxLength: 2 });
const mapOf = (key, value) => few(fc.tuple(key, value)).map(Object.fromEntries);

const labelKey = mostly(
  ['app', 'tier', 'kubernetes.io/os', 'example.com/A_b.c', 'k'.repeat(63)],
  ['', 'a b', 'a/b/c', '/a', 'Example.com/a', 'a..b/c', '-a', 'a:b', 'é', 'k'.repeat(64)],
);
const labelValue = mostly(['linux', 'a.b_C-1', '', '7', 'v'.repeat(63)], ['arm/v7', 'a b', '_a', '-1', 'v'.repeat(64)]);
const weight = mostly([1, 50, 100], [0, 101, -1, undefined]);

/** Operators with the number of values that each takes, and seldom another number. */
function expression(key, value, counts) {
  const operator = mostly(Object.keys(counts), ['in', 'Equal', 'Gt', 'Exists', '', undefined]);
  return fc
    .tuple(key, operator, fc.array(value, { minLength: 2, maxLength: 2 }), mostly([undefined], [0, 1, 2]))
    .map(([key, operator, values, count]) => ({ key, operator, values: values.slice(0, count ?? counts[operator]) }));
}

const SET_OPERATORS = { In: 2, NotIn: 1, Exists: 0, DoesNotExist: 0 };
const nodeName = mostly(['node-1', 'a.b'], ['Node', 'a_b', '', 'n'.repeat(254)]);

const nodeTerm = fc.record({
  matchExpressions: often(few(expression(labelKey, labelValue, { ...SET_OPERATORS, Gt: 1, Lt: 1 }))),
  matchFields: seldom(
    few(expression(mostly(['metadata.name'], ['spec.unschedulable', '']), nodeName, { In: 1, NotIn: 1 })),
  ),
});

const labelSelector = fc.record({
  matchLabels: often(mapOf(labelKey, labelValue)),
  matchExpressions: seldom(few(expression(labelKey, labelValue, SET_OPERATORS))),
});

const podTerm = fc.record({
  labelSelector: often(labelSelector),
  topologyKey: labelKey,
  namespaces: seldom(few(mostly(['default'], ['a.b', 'Default', '']))),
  namespaceSelector: seldom(labelSelector),
  matchLabelKeys: seldom(labelKey.map((key) => [key])),
  mismatchLabelKeys: seldom(oneOf(['tenant'], ['tier'], ['a b'])),
});

const podAffinity = fc.record({
  requiredDuringSchedulingIgnoredDuringExecution: often(podTerm.map((term) => [term])),
  preferredDuringSchedulingIgnoredDuringExecution: seldom(few(fc.record({ weight, podAffinityTerm: podTerm }))),
});

const nodeAffinity = fc.record({
  requiredDuringSchedulingIgnoredDuringExecution: often(fc.record({ nodeSelectorTerms: few(nodeTerm) })),
  preferredDuringSchedulingIgnoredDuringExecution: often(few(fc.record({ weight, preference: nodeTerm }))),
});

const toleration = fc.record({
  key: weighted([5, labelKey], [1, fc.constant(undefined)]),
  operator: mostly(['Equal', 'Exists', '', undefined], ['exists', 'In', 'Gt']),
  value: seldom(labelValue),
  effect: mostly(['NoSchedule', 'PreferNoSchedule', 'NoExecute', 'NoExecute', '', undefined], ['noSchedule', 'Never']),
  tolerationSeconds: seldom(oneOf(0, 300, -1)),
});

const policy = seldom(mostly(['Honor', 'Ignore'], ['Honour', '']));
const spread = fc.record({
  maxSkew: mostly([1, 3], [0, -1, undefined]),
  topologyKey: labelKey,
  whenUnsatisfiable: mostly(['DoNotSchedule', 'ScheduleAnyway'], ['Never', '', undefined]),
  labelSelector: often(labelSelector),
  minDomains: seldom(mostly([1, 3], [0, -2])),
  nodeAffinityPolicy: policy,
  nodeTaintsPolicy: policy,
  matchLabelKeys: seldom(labelKey.map((key) => [key])),
});

const NOT_QUANTITIES = ['', '1GB', '1gi', '1 Gi', '1K', '1,5', 'one', '1e', '1.2.3', '-1', '1Kib', '0x10'];
const quantity = mostly(
  ['0', 1, 2, '2', 0.5, '100m', '.5', '2.', '+1', '4Mi', '1.5Gi', '2G', '1e3', '12E-1', '5u', ' 1 '],
  NOT_QUANTITIES,
);
const resourceName = weighted(
  [6, oneOf('cpu', 'memory')],
  [2, oneOf('ephemeral-storage', 'nvidia.com/gpu', 'hugepages-2Mi', 'kubernetes.io/batteries')],
  [1, oneOf('cpu', 'gpu', 'CPU', 'storage', 'a b/c', 'requests.example.com/a', 'hugepages-big')],
);
const amounts = mapOf(resourceName, quantity);
const resources = fc.oneof(
  fc.record({ requests: often(amounts), limits: often(amounts) }),
  amounts.map((same) => ({ requests: same, limits: same })),
);

const port = fc.record({
  containerPort: mostly([80, 443], [0, 65536]),
  hostPort: often(mostly([0, 80], [-1, 70000])),
  protocol: seldom(mostly(['TCP', 'UDP', ''], ['tcp'])),
});

const container = fc.record({
  image: mostly([APP_IMAGE], ['', undefined, ` ${APP_IMAGE}`]),
  imagePullPolicy: seldom(mostly(['Always', 'Never', 'IfNotPresent', ''], ['always', 'IfMissing'])),
  resources: seldom(resources),
});

const plainSpec = fc.record({ containers: few(container) });

/** Each part exercises a few fields, and is laid over a plain pod. */
const part = fc.oneof(
  fc.record({ nodeSelector: mapOf(labelKey, labelValue), nodeName: seldom(nodeName) }),
  fc.record({ tolerations: few(toleration) }),
  fc.record({ affinity: fc.record({ nodeAffinity }) }),
  fc.record({ affinity: fc.record({ podAffinity: seldom(podAffinity), podAntiAffinity: podAffinity }) }),
  fc.record({ topologySpreadConstraints: few(spread) }),
  fc.record({ initContainers: fc.tuple(fc.record({ resources })) }),
  fc.record({ resources, containers: few(fc.record({ resources: often(resources) })) }),
  fc.record({ hostNetwork: fc.boolean(), containers: few(fc.record({ ports: fc.tuple(port) })) }),
  fc.record({
    priorityClassName: often(oneOf('system-node-critical', '', 'Urgent')),
    runtimeClassName: often(oneOf(RUNTIME_CLASS, RUNTIME_CLASS, '', 'g_visor')),
    imagePullSecrets: often(oneOf([{ name: 'pull' }], [{}], ['pull'])),
    schedulerName: seldom(oneOf('other', '')),
  }),
);

function pathsIn(value, path = []) {
  if (typeof value !== 'object' || value === null) return [];
  return Object.entries(value).flatMap(([key, inner]) => [[...path, key], ...pathsIn(inner, [...path, key])]);
}

const WRONG_VALUES = [null, true, 7, 1.5, '', 'text', [], {}, ['text'], [null], [{}], 2 ** 31];
const STRAYS = {
  nodeSelector: { tier: 'a' },
  tolerations: [{ operator: 'Exists' }],
  limits: { cpu: 1 },
  podAffinity: { a: 1 },
};
const NAMED_CLASSES = ['priorityClassName', 'runtimeClassName'];

/** The slips of a template: another type, a key with a letter too many, or a field at the wrong depth. */
const slip = fc.oneof(
  oneOf(...WRONG_VALUES).map((value) => (parent, key) => {
    // A class that does not exist is refused too, but that is for missing-class.
    if (value !== 'text' || !NAMED_CLASSES.includes(key)) parent[key] = structuredClone(value);
  }),
  fc.constant((parent, key) => {
    if (Array.isArray(parent) || !parent[key] || Object.keys(parent[key]).length === 0) return;
    if (typeof parent[key] !== 'object') return;
    parent[`${key}s`] = parent[key];
    delete parent[key];
  }),
  oneOf(...Object.entries(STRAYS)).map(([field, value]) => (parent) => {
    if (!Array.isArray(parent)) parent[field] ??= value;
  }),
);

/** Pod specs, about half of them invalid. */
export const podSpecs = fc
  .tuple(plainSpec, part, weighted([2, fc.constant(undefined)], [1, slip]), fc.nat())
  .map(([plain, fields, change, choice]) => {
    const spec = JSON.parse(JSON.stringify({ ...plain, ...fields }));
    for (const list of ['initContainers', 'containers'])
      if (fields[list]) spec[list] = spec[list].map((own) => ({ image: APP_IMAGE, ...own }));
    const paths = pathsIn(spec);
    const path = paths[choice % paths.length];
    change?.(
      path.slice(0, -1).reduce((parent, key) => parent[key], spec),
      path.at(-1),
    );
    return withNames(spec);
  });

function withNames(spec) {
  for (const list of ['initContainers', 'containers']) {
    if (!Array.isArray(spec[list])) continue;
    spec[list].forEach((own, index) => {
      if (own?.constructor === Object) own.name = `${list.slice(0, 4)}${index}`;
    });
  }
  return spec;
}
