import { ARCH, expression, place, pool, requesting, requiring, saying } from './support.js';

const daemon = (pod, name = 'app') => ({ kind: 'DaemonSet', name, pod });
const selecting = (labels, name) => daemon({ nodeSelector: labels }, name);
const ARM = [pool('arm', { arch: 'arm64' })];
const withExtra = (fields) => [pool('main'), pool('extra', { taints: ['extra:NoSchedule'], ...fields })];
const gap = (text) => ({ rules: ['daemonset-gap'], message: saying(text) });
const quiet = { rules: [] };

test.each([
  ['a taint leaves a gap', withExtra(), [daemon()], { ...gap('tolerate {key: extra,'), verdict: 'fits' }],
  ['a reserved pool need not be covered', withExtra({ reserved: true }), [daemon()], quiet],
  ['nor one that it does not select', withExtra({ arch: 'arm64' }), [selecting({ [ARCH]: 'amd64' })], quiet],
  [
    'nor one that it selects only by an open label',
    withExtra({ otherLabels: 'any' }).map((each) => ({ ...each, otherLabels: 'any' })),
    [selecting({ gpu: 'yes' })],
    quiet,
  ],
  [
    'excluding an open label still selects',
    withExtra({ otherLabels: 'any' }),
    [daemon(requiring([expression('type', 'NotIn', 'virtual')]))],
    gap('extra'),
  ],
  [
    'small nodes leave a gap',
    withExtra({ taints: [], allocatable: { cpu: 1 } }),
    [daemon(requesting({ cpu: 2 }))],
    gap('a node has 1 cpu'),
  ],
  [
    'a wildcard reaches nodes that run no DaemonSet',
    withExtra({ daemonSets: false }),
    [daemon({ tolerations: [{ operator: 'Exists' }] })],
    gap('lands on the pool extra'),
  ],
  ['staying off such nodes is right', withExtra({ daemonSets: false }), [daemon()], quiet],
  [
    'selecting no pool is only a warning',
    ARM,
    [selecting({ gpu: 'yes' })],
    { ...gap('gpu is not set'), verdict: 'unschedulable' },
  ],
  ['tolerating no pool is an error', withExtra().slice(1), [daemon()], { rules: ['untolerated-taint'] }],
  ['one for another OS is idle', ARM, [selecting({ 'kubernetes.io/os': 'windows' })], { ...quiet, verdict: 'idle' }],
  [
    'one for another arch is idle beside one for this arch',
    ARM,
    [selecting({ [ARCH]: 'amd64' }), selecting({ [`beta.${ARCH}`]: 'arm64' }, 'twin')],
    { ...quiet, verdict: 'idle' },
  ],
  [
    'but not beside one that ignores the arch',
    ARM,
    [selecting({ [ARCH]: 'amd64' }), daemon({}, 'logs')],
    { rules: ['arch-mismatch'], verdict: 'unschedulable' },
  ],
])('%s', async (_, pools, workloads, expected) => {
  expect(await place(pools, ...workloads)).toMatchObject(expected);
});

test.each([
  ['hangs if it surges', { rollingUpdate: { maxSurge: 1, maxUnavailable: 0 } }, ['rollout-deadlock']],
  ['proceeds by default', undefined, []],
])('the update of a DaemonSet with a host port %s', async (_, updateStrategy, rules) => {
  const pod = { containers: [{ ports: [{ containerPort: 53, hostPort: 53 }] }] };
  expect(await place(ARM, { ...daemon(pod), updateStrategy })).toMatchObject({ rules });
});
