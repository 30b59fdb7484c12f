// The presets, held to what their vendors document. Each platform's objects are checked in one run.
import { checkObjects, workload } from '../../support/project.js';
import { apart, claimSpec, claimTemplates, core, HOSTNAME, sized } from '../install/support.js';

const RULES = /^(invalid-field|missing-class|platform-|pod-security|protected-namespace|quota-|selector-mismatch)/;
const RESTRICTED = 'error platform-restriction';
const ADVISED = 'notice platform-advisory';
const INSECURE = 'error pod-security';
const OVER_QUOTA = 'error quota-refusal';

const app = (pod, more) => (name) => workload({ name, pod, metadata: { namespace: name }, ...more });
const inside =
  (kind, body, apiVersion = 'v1') =>
  (name, namespace = name) => ({ ...core(kind, name, body, { namespace }), apiVersion });
const quota = (hard) => inside('ResourceQuota', { spec: { hard } });
const range = (item) => inside('LimitRange', { spec: { limits: [{ type: 'Container', ...item }] } });
const enforcing =
  (standard, version = 'latest') =>
  (name) =>
    core(
      'Namespace',
      name,
      {},
      {
        labels: {
          'pod-security.kubernetes.io/enforce': standard,
          'pod-security.kubernetes.io/enforce-version': version,
        },
      },
    );

/** Each row is `[title, objects, findings]`. Its objects get a name and a namespace of their own. */
function on(profile, rows, options) {
  let findings;
  beforeAll(async () => {
    const objects = rows.flatMap(([, makers], index) => [makers].flat().map((make) => make(`row${index}`)));
    const report = await checkObjects(profile, JSON.parse(JSON.stringify(objects)), options);
    expect(report.failures).toEqual([]);
    findings = report.findings.filter(({ rule }) => RULES.test(rule));
  });
  test.each(rows.map(([title, , expected], index) => [title, `row${index}`, expected]))('%s', (_, name, expected) => {
    const own = findings.filter(({ object }) => object.name === name);
    expect(own.map(({ level, rule }) => `${level} ${rule}`).sort()).toEqual([expected].flat());
  });
}

const adding = (capability) => ({ containers: [{ securityContext: { capabilities: { add: [capability] } } }] });
const HARDENED = {
  securityContext: { runAsNonRoot: true },
  containers: [{ securityContext: { allowPrivilegeEscalation: false, capabilities: { drop: ['ALL'] } } }],
};

describe("a Namespace's Pod Security label", () => {
  const hostNetwork = [enforcing('baseline'), app({ hostNetwork: true })];
  describe('where the profile has no policy', () => {
    on('amd64', [
      ['is enforced', hostNetwork, INSECURE],
      ['may be privileged', [enforcing('privileged'), app({ hostNetwork: true })], []],
      ['may demand a seccomp profile', [enforcing('restricted'), app(HARDENED)], INSECURE],
      ['goes by its pinned version', [enforcing('restricted', 'v1.18'), app(HARDENED)], []],
      ['does not reach other namespaces', app({ hostNetwork: true }), []],
    ]);
  });
  describe('before 1.23', () => on('amd64', [['means nothing', hostNetwork, []]], { kubeVersion: '1.22' }));
  describe("beside Autopilot's policy", () => {
    on('gke-autopilot', [
      ['makes none of its exceptions', [enforcing('baseline'), app(adding('NET_RAW'))], INSECURE],
      ['does not lift it', [enforcing('privileged'), app({ hostNetwork: true })], INSECURE],
      ['does not repeat it', hostNetwork, INSECURE],
      ['sees the seccomp profile that Autopilot adds', [enforcing('restricted'), app(HARDENED)], []],
    ]);
  });
  describe('for an extension', () => on('aks-automatic-extension', [['exempts no installer', hostNetwork, INSECURE]]));
  describe('on OpenShift', () => on('openshift', [['sees a completed pod', [enforcing('restricted'), app({})], []]]));
});

describe.each(['aks-automatic', 'aks-automatic-classic'])('%s', (profile) => {
  const lone = app(sized({ cpu: '200m', memory: '1Gi' }));
  const small = { cpu: '50m', memory: '50Mi' };
  const mountedBy = (...images) =>
    app({
      volumes: [{ name: 'host', hostPath: { path: '/etc/machine-id' } }],
      containers: images.map((image) => ({ image, volumeMounts: [{ name: 'host', mountPath: '/id' }] })),
    });
  const fluentBit = 'mcr.microsoft.com/oss/v2/fluent/fluent-bit';
  const service = (spec) => inside('Service', { spec: { type: 'LoadBalancer', ports: [{ port: 80 }], ...spec } });
  on(profile, [
    ['adds no memory limit to a request', [lone, quota({ 'limits.memory': '8Gi' })], OVER_QUOTA],
    ['so a LimitRange may give too low a one', [lone, range({ default: { memory: '512Mi' } })], OVER_QUOTA],
    ['may add a CPU limit', [lone, quota({ 'limits.cpu': 8 })], []],
    ['gives its default as the limit too', [app({}), quota({ 'limits.memory': '8Gi' })], []],
    ['raises small limits', [app(sized(small, small)), range({ min: { cpu: '100m', memory: '100Mi' } })], []],
    ["sizes a CronJob's Jobs", [app({}, { kind: 'CronJob' }), quota({ 'requests.cpu': 8 })], []],
    ['but not the CronJob', app(sized({ cpu: 2 }, { cpu: 1 }), { kind: 'CronJob' }), 'error invalid-field'],
    ['names the node class', app({ nodeSelector: { 'karpenter.azure.com/aksnodeclass': 'default' } }), []],
    ['lets a listed image mount a host path', mountedBy(`${fluentBit}:4`), []],
    ['but no other beside it', mountedBy(`${fluentBit}:4`, 'example.com/app:1'), INSECURE],
    ['may list others of its own', mountedBy(`${fluentBit}-plus:4`), ADVISED],
    ["refuses a Service at WireServer's address", service({ loadBalancerIP: '168.63.129.16' }), RESTRICTED],
    ['admits one at another', service({ loadBalancerIP: '192.0.2.1' }), []],
  ]);
});

describe('gke-autopilot', () => {
  const CLASS = 'cloud.google.com/compute-class';
  const of = (name, requests, more) => app(sized(requests, undefined, { nodeSelector: { [CLASS]: name }, ...more }));
  const onFamily = (family, cpu) => of('', { cpu }, { nodeSelector: { 'cloud.google.com/machine-family': family } });
  const APART = apart(HOSTNAME);
  const onArm = (requests) =>
    of('', requests, { nodeSelector: { [CLASS]: 'Scale-Out', 'kubernetes.io/arch': 'arm64' } });
  const tpu = { 'cloud.google.com/gke-tpu-accelerator': 'tpu-v5p-slice', 'cloud.google.com/gke-tpu-topology': '2x2x1' };
  const nodeSelectorTerms = [{ matchExpressions: [{ key: CLASS, operator: 'In', values: ['autopilot', 'Balanced'] }] }];
  const either = {
    affinity: { nodeAffinity: { requiredDuringSchedulingIgnoredDuringExecution: { nodeSelectorTerms } } },
  };
  const withInit = (resources) => app(sized({ cpu: 1, memory: '1Gi' }, undefined, { initContainers: [{ resources }] }));
  const managed = (kind, namespace, body, apiVersion) => (name) => inside(kind, body, apiVersion)(name, namespace);
  const hostPort = (kind, annotations) => (name) => {
    const made = app({ containers: [{ ports: [{ containerPort: 80, hostPort: 7001 }] }] }, { kind })(name);
    (made.spec.template ?? made).metadata.annotations = annotations;
    return made;
  };
  const ASSIGNED = { 'autopilot.gke.io/host-port-assignment': '{"min":7000,"max":8000}' };
  const lowDefault = range({ default: { memory: '256Mi' } });
  on('gke-autopilot', [
    ['refuses a Secret in kube-system', managed('Secret', 'kube-system'), 'error protected-namespace'],
    [
      'and a ServiceAccount in gke-gmp-system',
      managed('ServiceAccount', 'gke-gmp-system'),
      'error protected-namespace',
    ],
    ['may refuse other kinds there', managed('LimitRange', 'kube-system', { spec: { limits: [] } }), ADVISED],
    ['keeps its maximum for the Arm class', of('autopilot-arm', { cpu: 31 }), RESTRICTED],
    ['gives Balanced more CPUs', of('Balanced', { cpu: 222 }), []],
    ['but not any number', of('Balanced', { cpu: 223 }), RESTRICTED],
    ['and no more storage', of('Balanced', { 'ephemeral-storage': '11Gi' }), RESTRICTED],
    ['gives Scale-Out 54 CPUs', of('Scale-Out', { cpu: 54 }), []],
    ['but fewer on Arm', onArm({ cpu: 44 }), RESTRICTED],
    ['holds a machine family to its largest machine', onFamily('c2', 59), RESTRICTED],
    ['which may be far larger', onFamily('c3d', 358), []],
    ['leaves a custom class unjudged', of('own', { cpu: 300 }), []],
    ['and a choice of classes', app(sized({ cpu: 40 }, undefined, either)), []],
    [
      'lets a TPU pod be large',
      app(sized({ cpu: 100, 'ephemeral-storage': '40Gi' }, undefined, { nodeSelector: tpu })),
      [],
    ],
    [
      'wants 1 CPU of a Balanced pod that must be apart',
      of('Balanced', { cpu: '500m', memory: '4Gi' }, APART),
      RESTRICTED,
    ],
    ['and gives it enough by default', of('Balanced', undefined, APART), []],
    ['wants 500m in the Arm class', of('autopilot-arm', { cpu: '250m' }, APART), RESTRICTED],
    ['and nothing in Performance', of('Performance', { cpu: '250m', memory: '256Mi' }, APART), []],
    ['to which it gives no default', [of('Performance'), quota({ 'requests.cpu': 8 })], OVER_QUOTA],
    ['lowers a request to its limit', app(sized({ cpu: '450m' }, { cpu: '400m' })), []],
    ["gives an init container the pod's requests", [withInit(), quota({ cpu: 8 })], []],
    ['also for a request of 0', [withInit({ requests: { cpu: 0 } }), range({ min: { cpu: 1 } })], []],
    ['but keeps its own', [withInit({ requests: { cpu: '10m' } }), range({ min: { cpu: 1 } })], OVER_QUOTA],
    ['sets no memory limit', [app({}), quota({ 'limits.memory': '8Gi' })], OVER_QUOTA],
    ["sizes a template before a LimitRange's default limit", [app({}), lowDefault], OVER_QUOTA],
    ['and a bare Pod after it', [app({}, { kind: 'Pod' }), lowDefault], []],
    ['assigns a host port to a Pod that asks', hostPort('Pod', ASSIGNED), []],
    ['but not to one that does not', hostPort('Pod'), INSECURE],
    ['nor to a Deployment', hostPort('Deployment', ASSIGNED), INSECURE],
  ]);
});

describe('a profile that does not say which limits its platform sets', () => {
  on({ extends: 'amd64', mutation: { requests: [{ default: { memory: '1Gi' } }] } }, [
    ['is not taken to set none', [app(sized({ memory: '2Gi' })), quota({ 'limits.memory': '8Gi' })], []],
  ]);
});

describe('EKS', () => {
  const MISSING = 'error missing-class';
  const stateful = (spec) => (name) => app({}, { kind: 'StatefulSet', ...claimTemplates(spec) })(name);
  const csi = (driver) => ({ csi: { driver, volumeHandle: 'id' } });
  const bound = (source) => [
    (name) =>
      core('PersistentVolume', name, {
        spec: { accessModes: ['ReadWriteOnce'], capacity: { storage: '2Gi' }, ...source },
      }),
    (name) => inside('PersistentVolumeClaim', { spec: claimSpec({ volumeName: name, storageClassName: '' }) })(name),
    (name) => app({ volumes: [{ name: 'data', persistentVolumeClaim: { claimName: name } }] })(name),
  ];
  const gp2 = stateful({ storageClassName: 'gp2' });
  describe('Fargate', () => {
    on('eks-fargate', [
      ['cannot mount gp2', gp2, MISSING],
      [
        'nor a claim of its own on gp3',
        inside('PersistentVolumeClaim', { spec: claimSpec({ storageClassName: 'gp3' }) }),
        MISSING,
      ],
      ['may have a class for EFS', stateful({ storageClassName: 'efs-sc' }), []],
      ['cannot mount an EBS disk that exists', bound(csi('ebs.csi.aws.com')), MISSING],
      ['under its former name either', bound({ awsElasticBlockStore: { volumeID: 'vol-1' } }), MISSING],
      ['can mount an EFS share', bound(csi('efs.csi.aws.com')), []],
      ['refuses an inline CSI volume', app({ volumes: [{ name: 'keys', csi: { driver: 'keys.test' } }] }), RESTRICTED],
    ]);
  });
  describe('Auto Mode', () => {
    const nodeSelector = {
      'eks.amazonaws.com/nodeclass': 'default',
      'eks.amazonaws.com/instance-capability-flex': 'false',
    };
    on('eks-auto-mode', [
      ['has the labels of a real node', app({ nodeSelector }), []],
      ['has no driver for gp2', gp2, MISSING],
    ]);
  });
  describe('a cluster with a gp2 of its own', () => {
    const storageClasses = [{ name: 'gp2', provisioner: 'ebs.csi.eks.amazonaws.com' }];
    on({ extends: 'eks-auto-mode', storageClasses }, [['can use it', gp2, []]]);
  });
});
