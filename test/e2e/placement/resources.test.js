import { place, pool, requesting, saying } from './support.js';

const SMALL = [pool('small', { allocatable: { cpu: 2, memory: '4Gi' } })];
const cpu = (amount, more) => ({ resources: { requests: { cpu: amount } }, ...more });
const SIDECAR = { restartPolicy: 'Always' };
const tooLarge = (text) => ({ pools: [], rules: ['insufficient-resources'], message: saying(text) });
const fits = { pools: ['small'], rules: [] };

test.each([
  [
    'a limit stands in for a request',
    { containers: [{ resources: { limits: { memory: '5Gi' } } }] },
    { ...tooLarge('the limit is the request'), line: saying('5Gi') },
  ],
  ['but not beside one', { containers: [{ resources: { requests: { cpu: 0 }, limits: { cpu: 8 } } }] }, fits],
  ['containers add up', { containers: [cpu('1'), cpu('1001m')] }, tooLarge('requests 2001m')],
  ['init containers take turns', { initContainers: [cpu(2), cpu(2)], containers: [cpu(2)] }, fits],
  [
    'a sidecar runs beside the containers',
    { initContainers: [cpu(1.5, SIDECAR)], containers: [cpu(1)] },
    tooLarge('2500m'),
  ],
  ['and beside later init containers', { initContainers: [cpu(1, SIDECAR), cpu(1.5)] }, tooLarge('2500m')],
  ['but not beside earlier ones', { initContainers: [cpu(1.5), cpu(1, SIDECAR)] }, fits],
  ["the pod's own request replaces the sum", { ...cpu(3), containers: [cpu(1)] }, tooLarge('requests 3')],
  [
    "the pod's limit yields to its containers' requests",
    { resources: { limits: { cpu: 3 } }, containers: [cpu(1)] },
    fits,
  ],
  [
    'an unlisted extended resource is absent',
    { containers: [{ resources: { limits: { 'nvidia.com/gpu': 1 } } }] },
    tooLarge('0 nvidia.com/gpu'),
  ],
  ['unlisted storage is unchecked', requesting({ 'ephemeral-storage': '7Ei' }), fits],
])('%s', async (_, pod, expected) => {
  expect(await place(SMALL, { pod })).toMatchObject(expected);
});

test.each([
  ['4Gi', '4294967296', '4294967297'],
  ['4G', '4e9', '4000000000001m'],
  ['1500Mi', '1.46484375Gi', '1.46484376Gi'],
  ['8Pi', '9007199254740992', '9007199254740993'],
  ['4Ei', '4611686018427387904', '4611686018427387905'],
])('a node with %s takes %s, but not %s', async (memory, exact, more) => {
  const pools = [pool('main', { allocatable: { memory } })];
  const workloads = [exact, more].map((size, index) => ({ name: `w${index}`, pod: requesting({ memory: size }) }));
  const { report } = await place(pools, ...workloads);
  expect(report.placements.map(({ verdict }) => verdict)).toEqual(['fits', 'unschedulable']);
});

test('a pool that states no size takes any pod', async () => {
  expect(await place([pool('main')], { pod: requesting({ cpu: 999 }) })).toMatchObject({ verdict: 'fits' });
});

test('pod-level requests do not count on a version that drops them', async () => {
  expect(await place({ kubernetesVersion: '1.31', pools: SMALL }, { pod: cpu(3) })).toMatchObject({ pools: ['small'] });
});

test('what the platform requests by default counts', async () => {
  const profile = { pools: SMALL, mutation: { requests: [{ default: { memory: '3Gi' } }] } };
  expect(await place(profile, { pod: { containers: [{}, {}] } })).toMatchObject(tooLarge('what the platform adds'));
});
