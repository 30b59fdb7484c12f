import { cases, claim, claimTemplates, core, hook, nodes, QUIET, quota, RECREATE, saying, sized } from './support.js';

const THREE = nodes(3);
const range = (item, name = 'bounds') =>
  core('LimitRange', name, { spec: { limits: [{ type: 'Container', ...item }] } });
const refused = (text, more) => ({
  found: ['error quota-refusal app'],
  verdict: 'rejected',
  text: saying(text),
  ...more,
});
const job = (events, pod) => ({ kind: 'Job', metadata: hook(events), pod });
const MEMORY = quota({ 'limits.memory': '4Gi' });
const GIGABYTE = sized(undefined, { memory: '1Gi' });

describe('a container that states no resources', () => {
  const stated = (entry) => nodes(3, { admission: { resourceQuota: { hard: { cpu: '4' }, ...entry } } });
  cases([
    ['is refused under a quota', THREE, [{}, MEMORY], refused('container main0 must state limits.memory')],
    ['may be an init container', THREE, [{ pod: { ...GIGABYTE, initContainers: [{}] } }, MEMORY], refused('init0')],
    ["is refused under the profile's quota", stated(), [{}], refused('requests.cpu')],
    ['is not in another namespace', stated({ namespaces: ['team'] }), [{}], QUIET],
    ['is not under a quota of other resources', THREE, [{}, quota({ 'ephemeral-storage': '1Gi', pods: 9 })], QUIET],
    ['takes its limit for its request', THREE, [{ pod: GIGABYTE }, quota({ memory: '4Gi' })], QUIET],
    ['takes the maximum of a range for its limit', THREE, [{}, MEMORY, range({ max: { memory: '1Gi' } })], QUIET],
    [
      'is covered by pod-level resources',
      THREE,
      [{ pod: { resources: { limits: { memory: '1Gi' } } } }, MEMORY],
      QUIET,
    ],
    ['is filled in by a platform', 'aks-automatic', [{}, quota({ 'limits.memory': '9Gi' })], QUIET],
    ["comes before the release's quota in a pre-install hook", THREE, [job('pre-install'), MEMORY], QUIET],
    ['but not at an upgrade', THREE, [job('pre-install,pre-upgrade'), MEMORY], refused('every upgrade times out')],
    [
      "comes before the release's defaults in a pre-install hook",
      stated(),
      [job('pre-install,pre-upgrade'), range({ default: { cpu: '1' } })],
      refused('every install times out'),
    ],
  ]);
});

describe('a scope', () => {
  const none = (more) => quota({ pods: 0 }, more);
  const priority = (operator, values) => ({
    scopeSelector: { matchExpressions: [{ scopeName: 'PriorityClass', operator, values }] },
  });
  const HIGH = { pod: { priorityClassName: 'high' } };
  cases([
    ['BestEffort counts a pod with no resources', THREE, [{}, none({ scopes: ['BestEffort'] })], refused('1 pods')],
    ['and no other', THREE, [{ pod: GIGABYTE }, none({ scopes: ['BestEffort'] })], QUIET],
    [
      "Terminating goes by the pod's deadline, not the Job's",
      THREE,
      [{ kind: 'Job', activeDeadlineSeconds: 9 }, none({ scopes: ['Terminating'] })],
      QUIET,
    ],
    ['PriorityClass counts the class named', THREE, [HIGH, none(priority('In', ['high']))], refused('budget')],
    ['and no other class', THREE, [HIGH, none(priority('NotIn', ['high']))], QUIET],
  ]);
});

describe('a LimitRange', () => {
  const asking = (requests, limits) => ({ pod: sized(requests, limits) });
  const DEFAULT = range({ default: { cpu: '500m' } });
  cases([
    [
      'may set a limit below the request',
      THREE,
      [asking({ cpu: 1 }), DEFAULT],
      refused('default limit of 500m', { line: 'cpu: 1' }),
    ],
    ["leaves a container's own limit", THREE, [asking({ cpu: 1 }, { cpu: 1 }), DEFAULT], QUIET],
    ['has a minimum', THREE, [asking({ cpu: '10m' }), range({ min: { cpu: '50m' } })], refused('at least 50m')],
    [
      'has a maximum',
      THREE,
      [asking({}, { cpu: 3 }), range({ max: { cpu: 2 } })],
      refused('at most 2', { line: 'cpu: 3' }),
    ],
    [
      'has a ratio',
      THREE,
      [asking({ cpu: 1 }, { cpu: 3 }), range({ maxLimitRequestRatio: { cpu: 2 } })],
      refused('2 times'),
    ],
    ['bounds the whole pod', THREE, [{}, range({ type: 'Pod', max: { cpu: 2 } })], refused('the pod states no limit')],
    [
      'bounds a claim',
      THREE,
      [{ kind: 'StatefulSet', ...claimTemplates() }, range({ type: 'PersistentVolumeClaim', max: { storage: '1Gi' } })],
      refused('2Gi of storage'),
    ],
    [
      'is only a warning where another has other defaults',
      THREE,
      [asking({ cpu: 1 }), DEFAULT, range({ default: { cpu: 2 } }, 'wide')],
      { found: ['warning quota-refusal app'], verdict: 'fits' },
    ],
    [
      'gives the scheduler its default request',
      { pools: [{ name: 'small', arch: 'amd64', allocatable: { cpu: '400m' } }] },
      [{}, DEFAULT],
      { found: ['error insufficient-resources app'] },
    ],
  ]);
});

describe('the amounts of a quota', () => {
  const servers = (replicas, more) => ({ replicas, pod: GIGABYTE, ...more });
  const beside = (more) => ({ name: 'other', pod: GIGABYTE, ...more });
  const full = servers(4, RECREATE);
  const balancer = core('Service', 'app', { spec: { type: 'LoadBalancer', ports: [{ port: 80 }] } });
  cases([
    ['may be used up', THREE, [full, MEMORY], QUIET],
    ['bound the replicas', THREE, [servers(5), MEMORY], refused('gets only 4 of its 5 pods')],
    ['bound a DaemonSet by its nodes', nodes(5), [{ kind: 'DaemonSet', pod: GIGABYTE }, MEMORY], refused('4 of its 5')],
    [
      'bound the release',
      THREE,
      [full, beside(RECREATE), MEMORY],
      { found: ['error quota-refusal app'], text: saying('5Gi') },
    ],
    ['do not reach another namespace', THREE, [full, beside({ metadata: { namespace: 'b' } }), MEMORY], QUIET],
    [
      'must leave room for a hook',
      THREE,
      [full, beside(job('pre-upgrade', GIGABYTE)), MEMORY],
      { found: ['error quota-refusal other'], text: saying('every upgrade times out') },
    ],
    ['but not after the uninstall', THREE, [full, beside(job('post-delete', GIGABYTE)), MEMORY], QUIET],
    [
      'may leave none for a Job',
      THREE,
      [full, beside({ kind: 'Job' }), MEMORY],
      { found: ['warning quota-refusal other'] },
    ],
    [
      'must leave room for the surge pod',
      THREE,
      [servers(3), beside(RECREATE), MEMORY],
      { found: ['warning rollout-deadlock app'], text: saying('ResourceQuota budget') },
    ],
    ['unless an old pod goes first', THREE, [servers(4), MEMORY], QUIET],
    [
      "bound the claims of a StatefulSet's pods",
      THREE,
      [{ kind: 'StatefulSet', replicas: 3, ...claimTemplates() }, quota({ 'requests.storage': '5Gi' })],
      refused('2 of its 3'),
    ],
    [
      'bound the claims of one class',
      nodes(3, { defaultStorageClass: 'gold' }),
      [claim(), quota({ 'gold.storageclass.storage.k8s.io/requests.storage': '1Gi' })],
      { found: ['error quota-refusal data'], line: 'storage: 2Gi' },
    ],
    ['bound load balancers', THREE, [balancer, quota({ 'services.loadbalancers': 0 })], { line: 'type: LoadBalancer' }],
    ['count objects', THREE, [{}, { name: 'b' }, quota({ 'count/deployments.apps': 1 })], { text: saying('2 count/') }],
  ]);
});

describe('a priority class that the platform keeps under a quota', () => {
  const GUARDED = nodes(3, {
    admission: { priorityClassQuota: { names: ['system-node-critical'], exemptNamespaces: ['kube-system'] } },
  });
  const pod = { priorityClassName: 'system-node-critical' };
  const covering = (name) =>
    quota(
      { pods: 9 },
      { scopeSelector: { matchExpressions: [{ scopeName: 'PriorityClass', operator: 'In', values: [name] }] } },
    );
  cases([
    ['is refused without one', GUARDED, [{ pod }, quota({ pods: 9 })], refused('system-node-critical')],
    ['or with one for another class', GUARDED, [{ pod }, covering('system-cluster-critical')], refused('scope')],
    ['is admitted with one', GUARDED, [{ pod }, covering('system-node-critical')], QUIET],
    [
      'unless it comes too late',
      GUARDED,
      [job('pre-install', pod), covering('system-node-critical')],
      refused('scope'),
    ],
    ['is admitted in an exempt namespace', GUARDED, [{ pod, metadata: { namespace: 'kube-system' } }], QUIET],
  ]);
});
