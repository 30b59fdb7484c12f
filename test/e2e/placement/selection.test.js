import { X86_IMAGE } from '../../support/project.js';
import { ARCH, expression, HOSTNAME, place, pool, requiring, saying } from './support.js';

const ARM = pool('arm', { arch: 'arm64' });
const MIXED = [pool('x86'), ARM];
const labelled = (labels) => [pool('main', { labels })];
const provisioned = (...requirements) => [pool('main', { requirements })];
const taken = { pools: ['main'], rules: [] };
const refused = { pools: [], verdict: 'unschedulable', rules: ['selector-mismatch'] };

test.each([
  [
    'a pin to an absent arch is blamed on its line, with both arches',
    [ARM],
    { nodeSelector: { 'kubernetes.io/os': 'linux', [ARCH]: 'amd64' } },
    { rules: ['arch-mismatch'], fit: 0, message: saying('is arm64, and the pod selects amd64'), line: saying(ARCH) },
  ],
  ['a null selector value is empty', MIXED, { nodeSelector: { [ARCH]: null } }, { rules: ['arch-mismatch'] }],
  [
    'the beta arch label and the stable one must agree',
    [pool('any', { arch: ['amd64', 'arm64'] })],
    { nodeSelector: { [ARCH]: 'amd64', [`beta.${ARCH}`]: 'arm64' } },
    { rules: ['arch-mismatch'] },
  ],
  [
    'a pin that an image needs is not to be lifted',
    [ARM],
    { nodeSelector: { [ARCH]: 'amd64' }, containers: [{ image: X86_IMAGE }] },
    { message: saying(`The pin is needed: ${X86_IMAGE} has only linux/amd64`) },
  ],
  [
    'an arch that exists, but not with the other labels, is a selector mismatch',
    [pool('x86', { labels: { disk: 'ssd' } }), ARM],
    { nodeSelector: { [ARCH]: 'arm64', disk: 'ssd' } },
    { ...refused, line: saying('disk') },
  ],
  [
    'any one term is enough',
    MIXED,
    requiring([expression(ARCH, 'In', 's390x')], [expression(ARCH, 'NotIn', 'amd64')]),
    { pools: ['arm'] },
  ],
  [
    'a preference rules nothing out',
    [ARM],
    {
      affinity: {
        nodeAffinity: {
          preferredDuringSchedulingIgnoredDuringExecution: [
            { weight: 1, preference: { matchExpressions: [expression(ARCH, 'In', 'amd64')] } },
          ],
        },
      },
    },
    { verdict: 'fits', rules: [] },
  ],
  ['an empty term matches no node', MIXED, requiring([]), { ...refused, message: saying('empty term') }],
  ['Gt compares numbers, not text', labelled({ cores: '16' }), requiring([expression('cores', 'Gt', '8')]), taken],
  ['Lt leaves out its bound', labelled({ cores: '08' }), requiring([expression('cores', 'Lt', '8')]), refused],
  ['NotIn accepts an absent label', labelled({}), requiring([expression('disk', 'NotIn', 'hdd')]), taken],
  [
    'an empty value does not match "true"',
    labelled({ role: 'true' }),
    { nodeSelector: { role: '' } },
    { ...refused, message: saying('select role: "true"') },
  ],
  [
    "the role label's old name is pointed out",
    labelled({ 'node-role.kubernetes.io/control-plane': '' }),
    { nodeSelector: { 'node-role.kubernetes.io/master': '' } },
    { ...refused, message: saying('the label on main is node-role.kubernetes.io/control-plane') },
  ],
  ['an open label may be anything', [pool('main', { otherLabels: 'any' })], { nodeSelector: { disk: 'ssd' } }, taken],
  [
    'an open label cannot be two things',
    [pool('main', { otherLabels: 'any' })],
    { nodeSelector: { disk: 'ssd' }, ...requiring([expression('disk', 'NotIn', 'ssd')]) },
    refused,
  ],
  [
    'no whole number lies between 4 and 5',
    provisioned(expression('cores', 'Exists')),
    requiring([expression('cores', 'Gt', '4'), expression('cores', 'Lt', '5')]),
    refused,
  ],
  [
    'a requirement includes its Gte bound',
    provisioned(expression('cpu', 'Gte', '8')),
    { nodeSelector: { cpu: '8' } },
    taken,
  ],
  [
    'a requirement bounds the choice',
    provisioned(expression('sku', 'In', 'D', 'E')),
    { nodeSelector: { sku: 'N' } },
    refused,
  ],
  [
    'a well-known label may be absent',
    provisioned(expression('gpu', 'Exists')),
    requiring([expression('gpu', 'DoesNotExist')]),
    taken,
  ],
  [
    'a provisioner understands the beta zone label',
    provisioned(expression('topology.kubernetes.io/zone', 'In', 'z1')),
    { nodeSelector: { 'failure-domain.beta.kubernetes.io/zone': 'z1' } },
    taken,
  ],
  [
    'host names that the profile leaves unsaid are unchecked',
    labelled({}),
    { nodeSelector: { [HOSTNAME]: 'n7' } },
    taken,
  ],
  [
    'a host name belongs to the pool that states it',
    [pool('main', { nodes: 1, labels: { [HOSTNAME]: 'n7' } }), pool('other')],
    { nodeName: 'n7' },
    taken,
  ],
  [
    'a zone that no node is dealt to does not exist',
    [pool('main', { zones: ['z1', 'z2', 'z3'] })],
    { nodeSelector: { 'topology.kubernetes.io/zone': 'z3' } },
    refused,
  ],
  ['a pool with no nodes takes nothing', [pool('main'), pool('off', { nodes: 0 })], {}, taken],
  [
    'an opt-in pool ignores other pods',
    'gke-autopilot',
    { tolerations: [{ operator: 'Exists' }] },
    { pools: ['default'] },
  ],
  ['an opt-in pool takes those that ask', 'gke-autopilot', { nodeSelector: { [ARCH]: 'arm64' } }, { pools: ['arm'] }],
  [
    'an invalid field is not also a mismatch',
    MIXED,
    requiring([expression(ARCH, 'in', 'amd64')]),
    { rules: ['invalid-field'] },
  ],
])('%s', async (_, pools, pod, expected) => {
  expect(await place(pools, { pod })).toMatchObject(expected);
});

test('a workload scaled to zero is idle, wherever it points', async () => {
  const result = await place([ARM], { replicas: 0, pod: { nodeSelector: { [ARCH]: 'amd64' } } });
  expect(result).toMatchObject({ verdict: 'idle', rules: [], replicas: { wanted: 0, fit: 0 } });
});
