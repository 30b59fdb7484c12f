import { ARCH, CRITICAL, place, pool, saying } from './support.js';

const tainted = (...taints) => [pool('main', { taints })];
const KEY = 'CriticalAddonsOnly';
const EXISTS = { operator: 'Exists' };

test.each([
  ['no toleration', CRITICAL, undefined, `tolerate {key: ${KEY}, operator: Equal, value: "true", effect: NoSchedule}`],
  ['one without a value', CRITICAL, { key: KEY }, 'or operator: Exists'],
  ['one with another value', CRITICAL, { key: KEY, value: 'yes' }, 'has the value "yes", and the taint has "true"'],
  ['one for another effect', CRITICAL, { key: KEY, ...EXISTS, effect: 'NoExecute' }, 'covers only NoExecute'],
  ['one in another case', CRITICAL, { key: KEY.toLowerCase(), ...EXISTS }, `the taint's key is ${KEY}`],
  [
    'one for master',
    'node-role.kubernetes.io/control-plane:NoSchedule',
    { key: 'node-role.kubernetes.io/master', ...EXISTS },
    'tolerates node-role.kubernetes.io/master, but',
  ],
])('a pod with %s is told what is missing', async (_, taint, toleration, advice) => {
  const result = await place(tainted(taint), { pod: { tolerations: toleration && [toleration] } });
  expect(result).toMatchObject({ pools: [], rules: ['untolerated-taint'], message: saying(advice) });
});

test.each([
  ['PreferNoSchedule', 'spot:PreferNoSchedule', {}],
  ['a taint under a wildcard', CRITICAL, { pod: { tolerations: [EXISTS] } }],
  ['NoSchedule, to a pod with a nodeName,', CRITICAL, { pod: { nodeName: 'n1' } }],
  ['a cordon, to a DaemonSet,', 'node.kubernetes.io/unschedulable:NoSchedule', { kind: 'DaemonSet' }],
  [
    'a missing network, to a DaemonSet on the host network,',
    'node.kubernetes.io/network-unavailable:NoSchedule',
    { kind: 'DaemonSet', pod: { hostNetwork: true } },
  ],
])('%s is no obstacle', async (_, taint, workload) => {
  expect(await place(tainted(taint), workload)).toMatchObject({ pools: ['main'], rules: [] });
});

test('NoExecute stops even a pod with a nodeName', async () => {
  const { rules } = await place(tainted('spot:NoExecute'), { pod: { nodeName: 'n1' } });
  expect(rules).toEqual(['untolerated-taint']);
});

test('the pool that came closest names the finding, and every pool gives its reason', async () => {
  const pools = [pool('x86'), pool('arm', { arch: 'arm64', nodes: 1, taints: ['arch=arm64:NoSchedule'] })];
  const { rules, message } = await place(pools, { pod: { nodeSelector: { [ARCH]: 'arm64' } } });
  expect(rules).toEqual(['untolerated-taint']);
  expect(message).toContain(`x86 (2 nodes): ${ARCH} is amd64, and the pod selects arm64`);
  expect(message).toContain('arm (1 node): tainted arch=arm64:NoSchedule');
});

test('a hook says which operations it breaks', async () => {
  const metadata = { annotations: { 'helm.sh/hook': 'pre-upgrade,pre-delete' } };
  const { message } = await place(tainted(CRITICAL), { kind: 'Job', metadata });
  expect(message).toContain('so every uninstall and upgrade times out');
});

test("a RuntimeClass of the release adds its selector and its tolerations to the pod's", async () => {
  const scheduling = { nodeSelector: { sandbox: 'on' }, tolerations: [{ key: 'sandbox', ...EXISTS }] };
  const metadata = { name: 'safe' };
  const runtime = { apiVersion: 'node.k8s.io/v1', kind: 'RuntimeClass', metadata, handler: 'safe', scheduling };
  const pools = [pool('plain'), pool('safe', { labels: { sandbox: 'on' }, taints: ['sandbox:NoSchedule'] })];
  expect(await place(pools, { pod: { runtimeClassName: 'safe' } }, runtime)).toMatchObject({ pools: ['safe'] });
});

describe('needs-scale-up', () => {
  const pools = [pool('system', { reserved: true, taints: [CRITICAL] }), pool('user', { nodes: { min: 0 } })];

  test('names the taint that keeps the pod off the nodes that exist', async () => {
    const expected = { verdict: 'needs-scale-up', pools: ['user'], fit: 3, rules: ['needs-scale-up'] };
    expect(await place(pools, { replicas: 3 })).toMatchObject({ ...expected, message: saying(CRITICAL) });
  });

  test.each([
    ['a pod that tolerates it', { pod: { tolerations: [{ key: KEY, ...EXISTS }] } }],
    ['a DaemonSet', { kind: 'DaemonSet' }],
  ])('spares %s', async (_, workload) => {
    expect(await place(pools, workload)).toMatchObject({ verdict: 'fits', rules: [] });
  });

  test('advises a timeout, and no toleration, where the platform refuses it', async () => {
    const { report } = await place('aks-automatic', {});
    const { message } = report.findings.find(({ rule }) => rule === 'needs-scale-up');
    expect(message).toContain('--timeout');
    expect(message).not.toMatch(/tolerate/);
  });
});

test('a RuntimeClass from elsewhere may add the toleration, so its lack is only a warning', async () => {
  const pools = [pool('safe', { taints: ['sandbox:NoSchedule'] })];
  const { report } = await place(pools, { pod: { runtimeClassName: 'safe' } });
  expect(report.findings).toMatchObject([{ rule: 'untolerated-taint', level: 'warning' }]);
});
