import { APP_IMAGE, checkObjects, workload } from '../../support/project.js';
import { ARCH, ARM_ONLY, findingsOf, requiredNodes, resource, X86_ONLY } from './support.js';

const nodeSelector = { [ARCH]: 'amd64' };
const container = (fields) => ({ containers: [fields] });
const limits = (amounts) => container({ resources: { limits: amounts } });

async function judge(object, profile = X86_ONLY) {
  const { findings, placements, lineAt } = await checkObjects(profile, object);
  const found = findings.map(({ rule, location, message }) => ({ rule, line: lineAt(location).trim(), message }));
  return { found, isRejected: placements[0].verdict === 'rejected' };
}

const oneFinding = (line, says) => [
  { rule: 'invalid-field', line: expect.stringContaining(line), message: expect.stringContaining(says) },
];

test.each([
  [
    'a boolean toleration value',
    { tolerations: [{ key: 'a', operator: 'Equal', value: true }] },
    'value: true',
    'in quotes',
  ],
  ['a selector written as a list', { nodeSelector: ['amd64'] }, 'nodeSelector', 'wants a mapping'],
  ['an effect in the wrong case', { tolerations: [{ key: 'a', effect: 'noSchedule' }] }, 'effect', 'NoSchedule'],
  ['a value beside Exists', { tolerations: [{ key: 'a', operator: 'Exists', value: 'b' }] }, 'value: b', 'Exists'],
  [
    'In with no values',
    { affinity: requiredNodes({ key: ARCH, operator: 'In', values: [] }) },
    'values',
    'at least one',
  ],
  [
    'values that are no list',
    { affinity: requiredNodes({ key: ARCH, operator: 'In', values: 'amd64' }) },
    'values',
    'a list',
  ],
  ['a quantity in GB', limits({ memory: '2GB' }), '2GB', 'not a quantity'],
  [
    'a request above its limit',
    container({ resources: { requests: { cpu: 2 }, limits: { cpu: '500m' } } }),
    'cpu: 2',
    '500m',
  ],
  ['a GPU request with no limit', container({ resources: { requests: { 'nvidia.com/gpu': 1 } } }), 'gpu', 'limit'],
  ['pull secrets as strings', { imagePullSecrets: ['pull'] }, '- pull', 'a mapping'],
  ['an empty image', container({ image: '' }), 'image', 'missing or empty'],
  ['an image with a space at its end', container({ image: `${APP_IMAGE} ` }), 'image', 'white space'],
])('%s is refused', async (_, pod, line, says) => {
  expect(await judge(workload({ pod }))).toEqual({ found: oneFinding(line, says), isRejected: true });
});

test.each([
  ['a selector inside the container', container({ nodeSelector }), 'nodeSelector', "the pod's spec"],
  ['a selector inside the security context', { securityContext: { nodeSelector } }, 'nodeSelector', "the pod's spec"],
  [
    'resources inside the last variable',
    container({ env: [{ name: 'A', resources: { limits: { cpu: 1 } } }] }),
    'resources',
    'a container',
  ],
  ['limits without resources', container({ limits: { cpu: 1 } }), 'limits', 'resources'],
  ['node affinity without affinity', requiredNodes({ key: ARCH, operator: 'Exists' }), 'nodeAffinity', 'affinity'],
  ['a selector in lower case', { nodeselector: nodeSelector }, 'nodeselector', 'Did you mean nodeSelector?'],
  ['a single toleration', { toleration: [{ operator: 'Exists' }] }, 'toleration', 'Did you mean tolerations?'],
])('%s is refused as an unknown field', async (_, pod, line, says) => {
  expect(await judge(workload({ pod }))).toEqual({ found: oneFinding(line, says), isRejected: true });
});

test.each([
  ['1.34', 'error'],
  ['1.36', 'error'],
  ['1.37', 'warning'],
])('on Kubernetes %s a field that the table lacks has the level %s', async (kubernetesVersion, level) => {
  const object = workload({ pod: container({ stopGracefully: true }) });
  const { findings } = await checkObjects({ ...X86_ONLY, kubernetesVersion }, object);
  expect(findings).toMatchObject([{ rule: 'invalid-field', level }]);
});

test.each([
  ['a memory limit in thousandths', limits({ memory: '3500m' }), '3500m', '3500Mi'],
  ['an image with an empty tag', container({ image: 'example.com/app:' }), 'image', 'InvalidImageName'],
])('%s is an error that the server accepts', async (_, pod, line, says) => {
  expect(await judge(workload({ pod }))).toEqual({ found: oneFinding(line, says), isRejected: false });
});

test.each([
  [
    'null fields',
    { nodeSelector: null, tolerations: null, affinity: { nodeAffinity: null }, ...container({ resources: null }) },
  ],
  [
    'empty fields',
    {
      nodeSelector: {},
      tolerations: [],
      affinity: {},
      priorityClassName: '',
      ...container({ resources: { limits: {} } }),
    },
  ],
  ['a field of a later Kubernetes', { workloadRef: { name: 'a' } }],
  ['a variable that only a later Kubernetes takes', container({ env: [{ name: 'a:b', value: 'c' }] })],
  ['an image volume', { volumes: [{ name: 'data', image: { reference: APP_IMAGE } }] }],
  ['a memory limit that is large in thousandths', limits({ memory: '1288490188800m' })],
])('%s raise nothing', async (_, pod) => {
  expect(await judge(workload({ pod }))).toEqual({ found: [], isRejected: false });
});

test("a selector beside a Deployment's template is misplaced", async () => {
  expect((await judge(workload({ nodeSelector }))).found).toEqual(oneFinding('nodeSelector', 'spec.nodeSelector'));
});

test('quoted replicas are refused', async () => {
  expect(await judge(workload({ replicas: '3' }))).toEqual({
    found: oneFinding('replicas', 'Remove the quotes'),
    isRejected: true,
  });
});

test.each([
  ['1.33', 1],
  ['1.34', 0],
  [undefined, 0],
])("on Kubernetes %s a pod's own resources give %i findings", async (kubernetesVersion, count) => {
  const object = workload({ pod: { resources: { limits: { cpu: 1 } } } });
  expect(await findingsOf('invalid-field', { ...X86_ONLY, kubernetesVersion }, object)).toHaveLength(count);
});

test.each([
  ['1.35', { schedulingGroup: { podGroupName: 'a' } }, ['error']],
  ['1.36', { schedulingGroup: { podGroupName: 'a' } }, []],
  ['1.35', { workloadRef: { name: 'a' } }, []],
  ['1.36', { workloadRef: { name: 'a' } }, ['error']],
  ['1.36', { dnsPolicy: 'Cluster' }, ['error']],
  ['1.34', { tolerations: [{ key: 'a', operator: 'Gt', value: '1' }] }, ['error']],
  ['1.36', { tolerations: [{ key: 'a', operator: 'Gt', value: '1' }] }, ['warning']],
])('on Kubernetes %s, %j gives %j', async (kubernetesVersion, pod, levels) => {
  const { findings } = await checkObjects({ ...X86_ONLY, kubernetesVersion }, workload({ pod }));
  expect(findings.map(({ level }) => level)).toEqual(levels);
});

test('an invalid placement field stands in for the scheduling finding, and an invalid image does not', async () => {
  const rulesFor = async (pod) =>
    (await judge(workload({ pod: { nodeSelector, ...pod } }), ARM_ONLY)).found.map(({ rule }) => rule).sort();
  expect(await rulesFor({ tolerations: 'all' })).toEqual(['invalid-field']);
  expect(await rulesFor(container({ imagePullPolicy: 'Sometimes' }))).toEqual(['arch-mismatch', 'invalid-field']);
});

test.each([
  ['v1', 'POD', 'kind: POD', 'v1 has no kind POD'],
  ['apps/v1', 'Statefulset', 'kind: Statefulset', 'kind: StatefulSet'],
  ['v1', 'Deployment', 'apiVersion: v1', 'apiVersion: apps/v1'],
  ['apps/v1', 'Job', 'apiVersion: apps/v1', 'apiVersion: batch/v1'],
])('%s %s is refused, and not passed over', async (apiVersion, kind, line, says) => {
  const findings = await findingsOf('invalid-field', X86_ONLY, resource(apiVersion, kind, {}));
  expect(findings).toMatchObject(oneFinding(line, says));
});

test("a custom resource may share a workload's kind", async () => {
  expect(await findingsOf('invalid-field', X86_ONLY, resource('batch.volcano.sh/v1alpha1', 'Job', {}))).toEqual([]);
});

test("a selector that contradicts its RuntimeClass's is refused", async () => {
  const runtime = { ...resource('node.k8s.io/v1', 'RuntimeClass'), handler: 'runc', scheduling: { nodeSelector } };
  const object = workload({ pod: { runtimeClassName: 'app', nodeSelector: { [ARCH]: 'arm64' } } });
  expect(await judge([object, runtime])).toEqual({ found: oneFinding('arm64', 'RuntimeClass app'), isRejected: true });
});

test('a request above its limit is valid where the platform lowers it first', async () => {
  const object = workload({ pod: container({ resources: { requests: { cpu: 2 }, limits: { cpu: 1 } } }) });
  expect(await findingsOf('invalid-field', 'aks-automatic', object)).toEqual([]);
});
