import {
  apart,
  cases,
  claim,
  core,
  hook,
  HOSTNAME,
  mounting,
  nodes,
  QUIET,
  RECREATE,
  saying,
  sized,
} from './support.js';

const THREE = nodes(3);

describe('what a pod needs', () => {
  const secret = (metadata, name = 'keys') => core('Secret', name, {}, metadata);
  const from = (more, name = 'keys') => ({ containers: [{ envFrom: [{ secretRef: { name, ...more } }] }] });
  const job = (metadata, pod = from()) => ({ kind: 'Job', name: 'job', metadata, pod });
  const early = (pod) => job(hook('pre-install'), pod);
  const late = (text, verdict = 'cannot-start') => ({
    found: ['error missing-reference job'],
    text: saying(text),
    verdict,
  });
  const warned = (name) => ({ found: [`warning missing-reference ${name}`], verdict: 'fits' });
  const volumes = [{ name: 'v', projected: { sources: [{ secret: { name: 'keys' } }] } }];
  const variable = { name: 'A', valueFrom: { configMapKeyRef: { name: 'keys', key: 'a' } } };
  const GONE = hook('pre-install', -1, 'before-hook-creation,hook-succeeded');
  cases([
    ['comes after a pre-install hook', THREE, [early(), secret()], { ...late('Secret keys'), line: 'name: keys' }],
    [
      'may be an account',
      THREE,
      [early({ serviceAccountName: 'a' }), core('ServiceAccount', 'a')],
      late('gets no pod', 'rejected'),
    ],
    ['may be a claim', THREE, [early(mounting()), claim()], late('stays Pending', 'unschedulable')],
    [
      'may be a key',
      THREE,
      [early({ initContainers: [{ env: [variable] }] }), core('ConfigMap', 'keys')],
      late('ConfigMap'),
    ],
    [
      'may be a volume',
      THREE,
      [early({ volumes, containers: [{ volumeMounts: [{ name: 'v', mountPath: '/v' }] }] }), secret()],
      late('Secret keys'),
    ],
    ['is no volume that nothing mounts', THREE, [early({ volumes }), secret()], QUIET],
    ['is nothing optional', THREE, [early(from({ optional: true })), secret()], QUIET],
    [
      'is not the default account',
      THREE,
      [early({ serviceAccountName: 'default' }), core('ServiceAccount', 'default')],
      QUIET,
    ],
    ['is not a namesake in another namespace', THREE, [early(), secret({ namespace: 'b' })], QUIET],
    ['may be a pull secret', THREE, [early({ imagePullSecrets: [{ name: 'keys' }] }), secret()], warned('job')],
    ['is there for a pre-upgrade hook', THREE, [job(hook('pre-upgrade')), secret()], QUIET],
    [
      'fails only the install',
      THREE,
      [job(hook('pre-install,pre-upgrade')), secret()],
      late('every install times out'),
    ],
    ['may be a lighter hook', THREE, [early(), secret(GONE)], QUIET],
    ['but not a heavier one', THREE, [early(), secret(hook('pre-install', 1))], late('weight 1')],
    ['at one weight, goes by name', THREE, [early(), secret(hook('pre-install'))], late('order of their names')],
    ['and with one name, by kind', THREE, [early(from({}, 'job')), secret(hook('pre-install'), 'job')], QUIET],
    ['may be a hook and an ordinary object', THREE, [early(), secret(GONE), secret()], QUIET],
    ['may be gone by the upgrade', THREE, [job(hook('pre-install,pre-upgrade')), secret(GONE)], late('every upgrade')],
    [
      "may be gone before the release's pods",
      THREE,
      [{ name: 'job', pod: from() }, secret(GONE)],
      late('deletes again'),
    ],
    ['may stay for them', THREE, [{ pod: from() }, secret(hook('pre-install'))], QUIET],
    ['may come after them', THREE, [{ pod: from() }, secret(hook('post-install'))], warned('app')],
    ['is gone for a post-delete hook', THREE, [job(hook('post-delete')), secret()], late('every uninstall')],
    [
      'unless it is kept',
      THREE,
      [job(hook('post-delete')), secret({ annotations: { 'helm.sh/resource-policy': 'keep' } })],
      QUIET,
    ],
    [
      'may follow a hook that Helm does not wait for',
      THREE,
      [{ metadata: hook('pre-install'), pod: from() }, secret()],
      QUIET,
    ],
  ]);
});

describe("a hook beside the release's pods", () => {
  const shunning = apart(HOSTNAME);
  const servers = (pod = shunning, replicas = 3) => ({ ...RECREATE, replicas, pod });
  const job = (pod, app = 'job', events = 'pre-upgrade') => {
    const spec = { restartPolicy: 'Never', containers: [{ name: 'job', image: 'example.com/app:1' }], ...pod };
    const template = { metadata: { labels: { app } }, spec };
    return { apiVersion: 'batch/v1', kind: 'Job', metadata: { name: 'job', ...hook(events) }, spec: { template } };
  };
  const crowded = {
    found: ['error release-does-not-fit job'],
    text: saying('beside Deployment app, so every upgrade'),
  };
  const running = (container) => ({ containers: [{ name: 'job', image: 'example.com/app:1', ...container }] });
  const port = running({ ports: [{ containerPort: 80, hostPort: 80 }] });
  const SMALL = { pools: [{ name: 'work', arch: 'amd64', nodes: 3, allocatable: { cpu: '2' } }] };
  const asking = (cpu) => running({ resources: { requests: { cpu } } });
  cases([
    ['may share their anti-affinity and labels', THREE, [servers(), job(shunning, 'app')], crowded],
    ['or only their anti-affinity', THREE, [servers(), job(shunning)], crowded],
    ['or only their labels', THREE, [servers(), job({}, 'app')], crowded],
    ['or shun a DaemonSet', THREE, [{ kind: 'DaemonSet' }, job(shunning)], { found: crowded.found }],
    ['or the one server of one node', nodes(1), [servers({}, 1), job(shunning)], crowded],
    ['fits where they may gather', THREE, [servers({}), job(shunning)], QUIET],
    ['fits with neither', THREE, [servers(), job({})], QUIET],
    ['fits on a spare node', nodes(4), [servers(), job(shunning, 'app')], QUIET],
    ['fits where a node may be added', nodes({ min: 3 }), [servers(), job(shunning, 'app')], QUIET],
    ['fits before the install', THREE, [servers(), job(shunning, 'app', 'pre-install')], QUIET],
    ['may want their host port', THREE, [servers(port), job(port)], crowded],
    ['may want more than they leave', SMALL, [servers(sized({ cpu: '1500m' })), job(asking('1500m'))], crowded],
    ['fits into what they leave', SMALL, [servers(sized({ cpu: '1500m' })), job(asking('500m'))], QUIET],
  ]);
});
