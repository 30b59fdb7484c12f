// Holds missing-reference against `helm install`. The API server refuses a pod without its account. There is no
// kubelet, so this test ends each hook's pod itself: it fails if what it mounts is absent at that moment.
import { execFile } from 'node:child_process';
import fc from 'fast-check';
import { claimSpec, core, hook } from '../e2e/install/support.js';
import { chartYaml, project, workload } from '../support/project.js';
import { startControlPlane } from './control-plane.js';
import { COUNT, expectAgreement, hasError, maybe, oneOf, sample } from './generated.js';

const VOLUMES = {
  ConfigMap: (name) => ({ configMap: { name } }),
  Secret: (secretName) => ({ secret: { secretName } }),
  PersistentVolumeClaim: (claimName) => ({ persistentVolumeClaim: { claimName } }),
};

const weight = maybe(oneOf(-5, 0, 5));
const recipe = fc.record({
  kind: oneOf('ServiceAccount', 'ServiceAccount', ...Object.keys(VOLUMES)),
  // Hooks of one weight run by name, and the pod's is "m".
  name: oneOf('a', 'z'),
  made: maybe(
    fc.tuple(
      oneOf('pre-install', 'pre-install', 'post-install', 'pre-install,post-install', 'pre-upgrade'),
      weight,
      oneOf('before-hook-creation', 'hook-succeeded'),
    ),
  ),
  runs: fc.tuple(oneOf('pre-install', 'post-install'), weight),
});

function chartOf({ kind, name, made, runs: [event, ownWeight] }) {
  const mounted = {
    containers: [{ volumeMounts: [{ name: 'v', mountPath: '/v' }] }],
    volumes: [{ name: 'v', ...VOLUMES[kind]?.(name) }],
  };
  const pod = kind === 'ServiceAccount' ? { serviceAccountName: name } : mounted;
  const body = kind === 'PersistentVolumeClaim' ? { spec: claimSpec() } : {};
  return project({
    'chart/Chart.yaml': chartYaml(),
    'chart/templates/needed.yaml': core(kind, name, body, made && hook(made[0], made[1] ?? undefined, made[2])),
    'chart/templates/pod.yaml': workload({
      kind: 'Pod',
      name: 'm',
      metadata: hook(event, ownWeight ?? undefined),
      pod: { ...pod, restartPolicy: 'Never' },
    }),
  });
}

let api;
beforeAll(
  async () =>
    (api = await startControlPlane({
      needsAccounts: true,
      controllers: 'persistentvolumeclaim-protection-controller',
    })),
);
afterAll(() => api?.stop());

test(
  "missing-reference is an error exactly when a hook's pod fails the install",
  async () => {
    const recipes = sample(recipe, Math.ceil(COUNT / 6));
    await api.watch('/api/v1/pods', async ({ type, object }) => {
      if (type !== 'ADDED') return;
      const base = `/api/v1/namespaces/${object.metadata.namespace}`;
      const { kind, name } = recipes[Number(object.metadata.namespace.slice('case-'.length))];
      const { ok, body } = await api.request('GET', `${base}/${kind.toLowerCase()}s/${name}`);
      const phase = ok && !body.metadata.deletionTimestamp ? 'Succeeded' : 'Failed';
      await api.call('PUT', `${base}/pods/m/status`, { ...object, status: { ...object.status, phase } });
    });
    const answers = [];
    for (const [index, own] of recipes.entries()) {
      const [folder, namespace] = [chartOf(own), `case-${index}`];
      await api.call('POST', '/api/v1/namespaces', { metadata: { name: namespace } });
      await api.call('POST', `/api/v1/namespaces/${namespace}/serviceaccounts`, { metadata: { name: 'default' } });
      const args = [
        'install',
        'demo',
        folder.path('chart'),
        '-n',
        namespace,
        '--kubeconfig',
        api.kubeconfig,
        '--timeout',
        '20s',
      ];
      const [reason, report] = await Promise.all([
        new Promise((resolve) => execFile('helm', args, (error, _, stderr) => resolve(error && stderr))),
        folder.check('chart', '-p', 'amd64', '--no-fixes'),
      ]);
      answers.push({ ...own, stops: Boolean(reason), reason, flagged: hasError(report, 'missing-reference', 'm') });
    }
    expectAgreement('references', answers);
  },
  COUNT * 1000 + 60_000,
);
