// Generated pods, valid for the API server, whose fields draw on the vocabulary of the generated clusters.
import fc from 'fast-check';
import { anyOf, ARCH, ARCHES, EFFECTS, GPU, HOSTNAME, LABELS, sometimes } from './clusters.js';
import { TAINT_KEYS, TAINT_VALUES, upTo, ZONE, ZONES } from './clusters.js';

export const APP_LABELS = { app: 'subject' };
export const REVISION = 'pod-template-hash';

export const RUNTIME_CLASS = {
  apiVersion: 'node.k8s.io/v1',
  kind: 'RuntimeClass',
  metadata: { name: 'sandboxed' },
  handler: 'sandboxed',
  overhead: { podFixed: { cpu: '250m', memory: '128Mi' } },
  scheduling: { nodeSelector: { sandbox: 'true' }, tolerations: [{ key: 'dedicated', operator: 'Exists' }] },
};

const SELECTABLE = {
  ...LABELS,
  [ARCH]: [...ARCHES, 's390x'],
  [`beta.${ARCH}`]: ARCHES,
  'kubernetes.io/os': ['linux', 'windows'],
  [ZONE]: ZONES,
};

function nodeSelection(hosts) {
  const vocabulary = Object.entries({ ...SELECTABLE, ...(hosts.length > 0 && { [HOSTNAME]: hosts }) });
  const onAnyKey = (build) => anyOf(vocabulary).chain(([key, values]) => build(fc.constant(key), values));
  const expression = fc.oneof(
    {
      weight: 3,
      arbitrary: onAnyKey((key, values) =>
        fc.record({ key, operator: anyOf(['In', 'NotIn']), values: fc.subarray(values, { minLength: 1 }) }),
      ),
    },
    onAnyKey((key) => fc.record({ key, operator: anyOf(['Exists', 'Exists', 'DoesNotExist']) })),
    fc.record({ key: anyOf(['cores']), operator: anyOf(['Gt', 'Lt']), values: anyOf([['4'], ['8'], ['016']]) }),
  );
  const fields = hosts.flatMap((host) =>
    ['In', 'NotIn'].map((operator) => [{ key: 'metadata.name', operator, values: [host] }]),
  );
  const term = fc.record({
    matchExpressions: sometimes(85, upTo(2, expression)),
    matchFields: sometimes(25, anyOf([undefined, ...fields])),
  });
  const pair = onAnyKey((key, values) => fc.tuple(key, anyOf(values)));
  return {
    nodeSelector: sometimes(18, upTo(2, pair).map(Object.fromEntries)),
    nodeAffinity: sometimes(35, required(fc.record({ nodeSelectorTerms: upTo(2, term) }))),
  };
}

const required = (arbitrary) => fc.record({ requiredDuringSchedulingIgnoredDuringExecution: arbitrary });

const effect = sometimes(50, anyOf(EFFECTS));
const toleration = fc.oneof(
  fc.record({ operator: fc.constant('Exists'), key: sometimes(60, anyOf(TAINT_KEYS)), effect }),
  fc.record({
    operator: sometimes(50, fc.constant('Equal')),
    key: anyOf(TAINT_KEYS),
    value: sometimes(70, anyOf(TAINT_VALUES)),
    effect,
  }),
);

// Many of these lie on, or one unit beside, a node's size or an even share of it.
const CPU = ['0', '100m', 0.25, '.5', '500001u', '333333334n', '75e-2', 1, '1001m'];
const MEMORY = ['0.5Gi', '536870913', '536870912001m', '1G', '1e9', '256Mi', '1048576Ki', '0.001T', '500000k'];
const amounts = fc.record({ cpu: sometimes(60, anyOf(CPU)), memory: sometimes(50, anyOf(MEMORY)) });
const resources = fc.oneof(
  { weight: 5, arbitrary: fc.record({ requests: amounts }) },
  { weight: 3, arbitrary: fc.record({ limits: amounts }) },
  { weight: 2, arbitrary: fc.record({ requests: amounts, limits: fc.constant({ cpu: '1001m' }) }) },
  fc.constant({ limits: { [GPU]: 1 } }),
  fc.constant({ limits: { cpu: '100m', 'hugepages-2Mi': '4Mi' } }),
  anyOf(['6Gi', '8Pi', '9007199254740993']).map((size) => ({ requests: { 'ephemeral-storage': size } })),
);

const container = (more) => fc.record({ resources: sometimes(55, resources), ...more });

const podResources = anyOf([
  { requests: { cpu: '2' } },
  { requests: { memory: '2Gi' }, limits: { memory: '8Gi' } },
  { limits: { cpu: '4', memory: '4Gi' } },
  { limits: { cpu: '2' } },
]);

const ports = anyOf([
  { limiting: true, field: 'containers', port: { hostPort: 9000 } },
  { limiting: true, field: 'containers', port: { hostPort: 9000, protocol: 'UDP', hostIP: '127.0.0.1' } },
  { limiting: true, field: 'containers', hostNetwork: true },
  { limiting: true, field: 'initContainers', port: { hostPort: 9000 }, restartPolicy: 'Always' },
  { limiting: false, field: 'initContainers', port: { hostPort: 9000 } },
  { limiting: false, field: 'containers' },
]);

const own = { labelSelector: { matchLabels: APP_LABELS } };
const limiting = (fields) => ({ limiting: true, fields });
const harmless = (fields) => ({ limiting: false, fields });
const SCOPES = [
  ...Array(4).fill(limiting(own)),
  limiting({ labelSelector: { matchExpressions: [{ key: 'app', operator: 'In', values: ['subject', 'other'] }] } }),
  limiting({ ...own, matchLabelKeys: [REVISION] }),
  harmless({ labelSelector: { matchLabels: { app: 'other' } } }),
  harmless({}),
];
const SPREAD_SCOPES = [...SCOPES, harmless({ labelSelector: {} })];
const AFFINITY_SCOPES = [
  ...SCOPES,
  limiting({ labelSelector: {} }),
  limiting({ ...own, namespaces: ['default'] }),
  limiting({ ...own, namespaceSelector: {} }),
  limiting({ ...own, namespaceSelector: { matchLabels: { 'kubernetes.io/metadata.name': 'default' } } }),
  harmless({ ...own, namespaces: ['elsewhere'] }),
  harmless({ labelSelector: {}, mismatchLabelKeys: ['app'] }),
];

const topologyKey = anyOf([HOSTNAME, HOSTNAME, ZONE, ZONE, 'rack', ARCH]);
const scoped = (scopes, fields) =>
  fc.tuple(anyOf(scopes), fc.record({ topologyKey, ...fields })).map(([scope, rest]) => ({
    limiting: scope.limiting,
    fields: { ...rest, ...scope.fields },
  }));

const policy = sometimes(50, anyOf(['Honor', 'Ignore']));
const spread = fc.oneof(
  {
    weight: 9,
    arbitrary: scoped(SPREAD_SCOPES, {
      whenUnsatisfiable: fc.constant('DoNotSchedule'),
      maxSkew: anyOf([1, 1, 2]),
      minDomains: sometimes(25, anyOf([2, 3, 5])),
      nodeAffinityPolicy: policy,
      nodeTaintsPolicy: policy,
    }),
  },
  scoped([harmless(own)], { whenUnsatisfiable: fc.constant('ScheduleAnyway'), maxSkew: fc.constant(1) }),
);

const oneOrTwo = (arbitrary) =>
  anyOf([1, 1, 1, 2]).chain((length) =>
    fc.uniqueArray(arbitrary, { minLength: length, maxLength: length, selector: ({ fields }) => fields.topologyKey }),
  );

function assemble({ replicas, port, nodeAffinity, spreads, apart, together, ...pod }) {
  const fieldsOf = (terms) => terms?.map(({ fields }) => fields);
  const affinityOf = (terms) => terms && { requiredDuringSchedulingIgnoredDuringExecution: fieldsOf(terms) };
  pod.affinity = { nodeAffinity, podAntiAffinity: affinityOf(apart), podAffinity: affinityOf(together) };
  pod.topologySpreadConstraints = fieldsOf(spreads);
  if (port) {
    const listener = { restartPolicy: port.restartPolicy, ports: [{ containerPort: 9000, ...port.port }] };
    pod[port.field] = [...(pod[port.field] ?? []), listener];
    pod.hostNetwork = port.hostNetwork;
  }
  const limits = [port, spreads, apart, together].flat().filter((constraint) => constraint?.limiting).length;
  // Under affinity to its own pods, the count hangs on where the scheduler happens to put the first.
  return { replicas, pod, exact: limits <= 1 && !together };
}

/** `{replicas, pod, exact}`, where `exact` says that at most one constraint besides size limits the count. */
export const workloadsOn = ({ pools }) =>
  fc
    .record({
      replicas: anyOf([1, 2, 3, 3, 4, 5, 6]),
      ...nodeSelection(pools.flatMap(({ labels }) => labels[HOSTNAME] ?? [])),
      tolerations: sometimes(45, upTo(2, toleration)),
      runtimeClassName: sometimes(8, fc.constant(RUNTIME_CLASS.metadata.name)),
      containers: upTo(2, container()),
      initContainers: sometimes(25, upTo(3, container({ restartPolicy: sometimes(45, fc.constant('Always')) }))),
      resources: sometimes(8, podResources),
      port: sometimes(14, ports),
      spreads: sometimes(45, oneOrTwo(spread)),
      apart: sometimes(25, oneOrTwo(scoped(AFFINITY_SCOPES))),
      together: sometimes(5, upTo(1, scoped([limiting(own)]))),
    })
    .map(assemble);
