// Holds pod-security against the API server's own admission. CONFORMANCE_COUNT and CONFORMANCE_SEED choose another run.
import fc from 'fast-check';
import { loadProfiles } from '../../src/config/profile-files/load.ts';
import { APP_IMAGE, checkObjects } from '../support/project.js';
import { startControlPlane } from './control-plane.js';

const COUNT = Number(process.env.CONFORMANCE_COUNT ?? 300);
const SEED = Number(process.env.CONFORMANCE_SEED ?? 1);

// The pinned server's own version, and one that lacks some of its controls.
const VERSIONS = ['1.34', '1.30'];

const profileOf = (type) => ({ type, ...(type === 'Localhost' && { localhostProfile: 'own' }) });
const CONFINEMENTS = ['RuntimeDefault', 'Localhost', 'Unconfined'].map(profileOf);
const SELINUX = [
  ...['container_t', 'container_init_t', 'container_kvm_t', 'container_engine_t', 'spc_t', ''].map((type) => ({
    type,
  })),
  ...[{ user: 'system_u' }, { role: 'system_r' }, { level: 's0:c1' }],
];
const SHARED_CONTEXT = {
  runAsNonRoot: [true, false, null],
  runAsUser: [0, 1000],
  seccompProfile: [...CONFINEMENTS, null],
  appArmorProfile: CONFINEMENTS,
  seLinuxOptions: SELINUX,
  windowsOptions: [{ hostProcess: false }, { hostProcess: true }],
};
const CONTAINER_CONTEXT = {
  ...SHARED_CONTEXT,
  privileged: [true, false],
  allowPrivilegeEscalation: [true, false, null],
  procMount: ['Default', 'Unmasked'],
  capabilities: [
    ...['NET_BIND_SERVICE', 'CHOWN', 'SYS_CHROOT', 'NET_RAW', 'SYS_ADMIN', 'CAP_CHOWN', 'chown'].map((name) => ({
      add: [name],
      drop: ['ALL'],
    })),
    ...[{ drop: ['all'] }, { drop: ['NET_RAW'] }, { drop: ['KILL', 'ALL'] }, null],
  ],
};
const SYSCTLS = `ip_local_port_range ip_unprivileged_port_start ping_group_range tcp_syncookies ip_local_reserved_ports
  tcp_fin_timeout tcp_keepalive_time tcp_keepalive_intvl tcp_keepalive_probes tcp_rmem tcp_wmem tcp_notsent_lowat
  tcp_slow_start_after_idle ip_forward`
  .split(/\s+/)
  .map((name) => `net.ipv4.${name}`)
  .concat('kernel.shm_rmid_forced', 'kernel.msgmax', 'net/ipv4/tcp_syncookies');
const VOLUMES = [
  {},
  { emptyDir: {} },
  { configMap: { name: 'a' } },
  { secret: { secretName: 'a' } },
  { persistentVolumeClaim: { claimName: 'a' } },
  { projected: { sources: [] } },
  { downwardAPI: {} },
  { csi: { driver: 'example.com' } },
  { image: { reference: APP_IMAGE } },
  { hostPath: { path: '/var/log' } },
  { hostPath: null, emptyDir: {} },
  { nfs: { server: 'files', path: '/' } },
];
const HANDLERS = ['', 'example.com'].flatMap((host) => [
  { httpGet: { host, port: 80 } },
  { tcpSocket: { host, port: 80 } },
]);

const under = (path, fields) => Object.entries(fields).map(([field, values]) => [[...path, field], values]);
const containerFields = (path) => [
  ...under([...path, 'securityContext'], CONTAINER_CONTEXT),
  ...under(path, { securityContext: [null], ports: [0, 8080].map((hostPort) => [{ containerPort: 8080, hostPort }]) }),
];

/** Each is a place in a pod, and the values that may be put there. */
const PLACES = [
  ...under(['spec'], { hostNetwork: [true, false], hostPID: [true], hostIPC: [true], securityContext: [null] }),
  ...under(['spec', 'securityContext'], SHARED_CONTEXT),
  ...containerFields(['spec', 'containers', 0]),
  ...containerFields(['spec', 'initContainers', 0]),
  ...under(['spec', 'containers', 0], { livenessProbe: HANDLERS, readinessProbe: HANDLERS, startupProbe: HANDLERS }),
  ...under(['spec', 'containers', 0, 'lifecycle'], { postStart: HANDLERS, preStop: HANDLERS }),
  ...under(['metadata', 'annotations'], {
    'container.apparmor.security.beta.kubernetes.io/main': ['runtime/default', 'localhost/own', 'unconfined'],
    'seccomp.security.alpha.kubernetes.io/pod': ['unconfined'],
  }),
  ...Array(3).fill([['spec', 'securityContext', 'sysctls'], SYSCTLS.map((name) => [{ name, value: '1' }])]),
  ...Array(3).fill([['spec', 'volumes'], VOLUMES.map((volume) => [{ name: 'data', ...volume }])]),
];

/** Pods that restricted admits, so that one change decides the answer. */
function compliantSpec(style) {
  const inheritable = { runAsNonRoot: true, seccompProfile: { type: 'RuntimeDefault' } };
  const own = { allowPrivilegeEscalation: false, capabilities: { drop: ['ALL'] } };
  const { container, ...spec } = {
    'set on the pod': { securityContext: inheritable, container: own },
    'set on each container': { container: { ...own, ...inheritable } },
    'user namespace': { hostUsers: false, securityContext: inheritable, container: own },
    windows: { os: { name: 'windows' }, securityContext: { runAsNonRoot: true }, container: {} },
  }[style];
  const named = (name) => [{ name, image: APP_IMAGE, securityContext: container }];
  return JSON.parse(JSON.stringify({ ...spec, containers: named('main'), initContainers: named('init') }));
}

function podOf([style, changes], index) {
  const pod = { apiVersion: 'v1', kind: 'Pod', metadata: { name: `pod-${index}` }, spec: compliantSpec(style) };
  for (const [path, value] of changes) {
    path.slice(0, -1).reduce((parent, key) => (parent[key] ??= {}), pod)[path.at(-1)] = structuredClone(value);
  }
  return pod;
}

const change = fc
  .constantFrom(...PLACES)
  .chain(([path, values]) => fc.tuple(fc.constant(path), fc.constantFrom(...values)));
const style = fc.constantFrom('set on the pod', 'set on each container', 'user namespace', 'windows');
const recipe = fc.tuple(style, fc.array(change, { minLength: 1, maxLength: 3 }));
const pods = fc.sample(recipe, { numRuns: COUNT, seed: SEED, unbiased: true }).map(podOf);

let api;
beforeAll(async () => (api = await startControlPlane()));
afterAll(() => api?.stop());

/** The server's answer for each pod that is valid at all. */
async function askServer(standard, version) {
  const name = `${standard}-${version.replace('.', '-')}`;
  const labels = {
    'pod-security.kubernetes.io/enforce': standard,
    'pod-security.kubernetes.io/enforce-version': `v${version}`,
  };
  await api.call('POST', '/api/v1/namespaces', { metadata: { name, labels } });
  const answers = [];
  for (const pod of pods) {
    const { status, ok, body } = await api.request('POST', `/api/v1/namespaces/${name}/pods?dryRun=All`, pod);
    if (!ok && status !== 422) expect(body.message).toContain('violates PodSecurity');
    if (status !== 422) answers.push({ pod, refused: !ok, reason: body.message });
  }
  return answers;
}

test.each(['baseline', 'restricted'].flatMap((standard) => VERSIONS.map((version) => [standard, version])))(
  'at %s on Kubernetes %s, a pod is refused exactly when the API server refuses it',
  async (standard, kubernetesVersion) => {
    const answers = await askServer(standard, kubernetesVersion);
    const profile = {
      kubernetesVersion,
      pools: [{ name: 'main', arch: 'amd64' }],
      admission: { podSecurity: standard },
    };
    const { findings } = await checkObjects(profile, pods);
    const flagged = new Set(findings.filter(({ rule }) => rule === 'pod-security').map(({ object }) => object.name));

    const disagreements = answers.filter(({ pod, refused }) => refused !== flagged.has(pod.metadata.name));
    expect(disagreements.map((answer) => JSON.stringify(answer))).toEqual([]);
    const refusals = answers.filter(({ refused }) => refused).length;
    expect(Math.min(refusals, answers.length - refusals)).toBeGreaterThan(COUNT / 10);
    process.stdout.write(`${standard} ${kubernetesVersion}: ${answers.length} valid pods agree, ${refusals} refused\n`);
  },
  COUNT * 100 + 60_000,
);

test("a profile of the server's version gives Helm exactly the APIs that the server serves", async () => {
  const { major, minor } = await api.call('GET', '/version');
  const { groups } = await api.call('GET', '/apis');
  const served = [];
  for (const groupVersion of ['v1', ...groups.flatMap(({ versions }) => versions.map((each) => each.groupVersion))]) {
    const { resources } = await api.call('GET', groupVersion === 'v1' ? '/api/v1' : `/apis/${groupVersion}`);
    const kinds = resources.filter(({ name }) => !name.includes('/')).map(({ kind }) => `${groupVersion}/${kind}`);
    served.push(groupVersion, ...kinds);
  }
  const choice = { profiles: ['amd64'], arches: [], taints: [], kubeVersion: `${major}.${minor}`, cwd: '.' };
  const [{ apiVersions }] = await loadProfiles(choice);
  expect(apiVersions.toSorted()).toEqual(served.sort());
});
