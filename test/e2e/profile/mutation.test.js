import { checkObjects, workload } from '../../support/project.js';

async function verdictOf(profile, description) {
  return (await checkObjects(profile, [workload(description)])).placements[0].verdict;
}

describe("fit is judged on what AKS Automatic's Safeguards make of the requests", () => {
  const pools = [{ name: 'default', nodes: 1, allocatable: { cpu: '250m', memory: '2014Mi' } }];
  const profile = { extends: 'aks-automatic', pools };
  const sized = (resources, count = 1) => ({ pod: { containers: Array(count).fill({ resources }) } });

  test.each([
    ['no requests become 500m and 2048Mi', {}, 'unschedulable'],
    ['so do null ones', sized({ requests: null }), 'unschedulable'],
    ['a limit stands in for its request', sized({ limits: { cpu: '200m', memory: '1Gi' } }), 'fits'],
    ['two small containers are raised to 100m each', sized({ requests: { cpu: '1m', memory: '1Mi' } }, 2), 'fits'],
    ['so three are too many', sized({ requests: { cpu: '1m', memory: '1Mi' } }, 3), 'unschedulable'],
    ['a bare Pod is left alone', { kind: 'Pod' }, 'fits'],
    ['so is an excluded namespace', { metadata: { namespace: 'azure-arc' } }, 'fits'],
  ])('%s', async (_, description, verdict) => expect(await verdictOf(profile, description)).toBe(verdict));

  test('a request above its limit is lowered to it', async () => {
    const description = sized({ requests: { cpu: 2, memory: '1Gi' }, limits: { cpu: '200m' } });
    expect(await verdictOf(profile, description)).toBe('fits');
  });
});

test.each([
  [{ mutation: { extendedResourceTolerations: true } }, 'fits'],
  [{ mutation: { extendedResourceTolerations: false } }, 'unschedulable'],
  [{ extends: 'eks-auto-mode' }, 'fits'],
])('with %j, a GPU pod on tainted GPU nodes: %s', async (profile, verdict) => {
  const pools = [{ name: 'gpu', arch: 'amd64', taints: ['nvidia.com/gpu=present:NoSchedule'] }];
  const pod = { containers: [{ resources: { limits: { 'nvidia.com/gpu': 1 } } }] };
  expect(await verdictOf({ ...profile, pools }, { pod })).toBe(verdict);
});

test.each([
  [['arm64'], ['arm']],
  [['arm', 'arm64'], ['arm']],
  [['amd64', 'arm64'], ['default']],
])('on gke-arm, a required affinity for %j reaches %j', async (values, pools) => {
  const nodeSelectorTerms = [{ matchExpressions: [{ key: 'kubernetes.io/arch', operator: 'In', values }] }];
  const affinity = { nodeAffinity: { requiredDuringSchedulingIgnoredDuringExecution: { nodeSelectorTerms } } };
  expect((await checkObjects('gke-arm', [workload({ pod: { affinity } })])).placements[0].pools).toEqual(pools);
});
