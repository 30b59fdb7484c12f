import { apart, beside, cases, claim, claimTemplates, core, hook, HOSTNAME, mounting } from './support.js';
import { nodes, pool, QUIET, RECREATE, saying, ZONE } from './support.js';

const THREE = nodes(3);
const ONE_POD = { accessModes: ['ReadWriteOncePod'] };
const MANY = { accessModes: ['ReadWriteMany'] };
const rolling = { pod: mounting() };
const keeper = (more, pod) => ({ ...RECREATE, pod: mounting(pod), ...more });

const storageClass = (provisioner, more) => ({
  apiVersion: 'storage.k8s.io/v1',
  kind: 'StorageClass',
  metadata: { name: 'fast' },
  provisioner,
  ...more,
});
const FAST = { storageClassName: 'fast' };

const DISK = { accessModes: ['ReadWriteOnce'], capacity: { storage: '1Gi' } };
const volume = (spec, metadata) =>
  core(
    'PersistentVolume',
    'disk',
    { spec: { ...DISK, ...(!spec.nfs && { local: { path: '/mnt' } }), ...spec } },
    metadata,
  );
const on = (key, ...values) => ({
  nodeAffinity: { required: { nodeSelectorTerms: [{ matchExpressions: [{ key, operator: 'In', values }] }] } },
});
const BOUND = { volumeName: 'disk' };

describe('a rolling update over a claim', () => {
  const hangs = { found: ['warning rollout-deadlock app'], verdict: 'fits' };
  const strategy = (rollingUpdate) => ({ ...rolling, strategy: { rollingUpdate } });
  cases([
    ['hangs on several nodes', THREE, [rolling, claim()], { ...hangs, text: saying('ReadWriteOnce claim data') }],
    ['hangs where the nodes are not counted', nodes(), [rolling, claim()], hangs],
    ['hangs on one node too, for ReadWriteOncePod', nodes(1), [rolling, claim(ONE_POD)], hangs],
    ['goes on with one node', nodes(1), [rolling, claim()], QUIET],
    ['goes on if a pod may be unavailable', THREE, [strategy({ maxUnavailable: 1 }), claim()], QUIET],
    ['goes on without a surge', THREE, [strategy({ maxSurge: 0 }), claim()], QUIET],
    ['goes on with ReadWriteMany', THREE, [rolling, claim(MANY)], QUIET],
    ['goes on in a StatefulSet', THREE, [{ ...rolling, kind: 'StatefulSet' }, claim()], QUIET],
    ['goes on when pinned', THREE, [{ pod: mounting({ nodeSelector: { [HOSTNAME]: 'a' } }) }, claim()], QUIET],
    ['goes on beside the old pod', THREE, [{ pod: mounting(beside(HOSTNAME)) }, claim()], QUIET],
    ['goes on with a local path', nodes(3, { defaultStorageClass: 'local-path' }), [rolling, claim()], QUIET],
    ['goes on over NFS', THREE, [rolling, claim(BOUND), volume({ nfs: { server: 'a', path: '/' } })], QUIET],
    ['goes on with a driver of file shares', THREE, [rolling, claim(FAST), storageClass('efs.csi.aws.com')], QUIET],
    ['is not judged for a claim from elsewhere', THREE, [rolling], QUIET],
    ['is not judged without pods', THREE, [{ ...rolling, replicas: 0 }, claim()], QUIET],
  ]);
});

describe('pods that share a claim', () => {
  const other = (more, pod) => ({ name: 'other', pod: mounting(pod), ...more });
  const apartFrom = { found: ['warning volume-conflict other'], text: saying('with Deployment app') };
  const job = (events) => other({ kind: 'Job', metadata: hook(events) });
  const pinned = (host) => ({ nodeSelector: { [HOSTNAME]: host } });
  const following = beside(HOSTNAME, { labelSelector: { matchLabels: { app: 'app' } } });
  cases([
    ['may be replicas', THREE, [keeper({ replicas: 2 }), claim()], { found: ['warning volume-conflict app'] }],
    ['may be a DaemonSet', THREE, [{ ...rolling, kind: 'DaemonSet' }, claim()], { line: 'claimName: data' }],
    ['are safe as replicas on one node', nodes(1), [keeper({ replicas: 2 }), claim()], QUIET],
    ['may be two workloads', THREE, [keeper(), other(RECREATE), claim()], apartFrom],
    ['may include a CronJob', THREE, [keeper(), other({ kind: 'CronJob' }), claim()], apartFrom],
    ['may include a pre-upgrade hook', THREE, [keeper(), job('pre-upgrade'), claim()], apartFrom],
    ['never meet a pre-install hook', THREE, [keeper(), job('pre-install'), claim({}, hook('pre-install', -1))], QUIET],
    ['take turns as Jobs', THREE, [{ ...rolling, kind: 'Job' }, other({ kind: 'Job' }), claim()], QUIET],
    ['are kept together by affinity', THREE, [keeper(), other(RECREATE, following), claim()], QUIET],
    ['are not by affinity in a zone', 'eks-graviton', [keeper(), other(RECREATE, beside(ZONE)), claim()], apartFrom],
    ['are by one host name', THREE, [keeper({}, pinned('a')), other(RECREATE, pinned('a')), claim()], QUIET],
    ['are not by two', THREE, [keeper({}, pinned('a')), other(RECREATE, pinned('b')), claim()], apartFrom],
    [
      'cannot be replicas with ReadWriteOncePod',
      nodes(1),
      [keeper({ replicas: 3 }), claim(ONE_POD)],
      { found: ['error volume-conflict app'], verdict: 'unschedulable', fit: 1 },
    ],
    [
      'nor two workloads',
      nodes(1),
      [keeper(), other(RECREATE), claim(ONE_POD)],
      { found: ['error volume-conflict other'] },
    ],
    [
      'have their own where a template replaces the volume',
      THREE,
      [{ ...rolling, kind: 'StatefulSet', replicas: 2, ...claimTemplates() }, claim()],
      QUIET,
    ],
  ]);
});

describe('an access mode', () => {
  const classes = [
    { name: 'disk', accessModes: ['ReadWriteOnce'] },
    { name: 'share', accessModes: ['ReadWriteOnce', 'ReadWriteMany'] },
  ];
  const DISKS = nodes(3, { storageClasses: classes, defaultStorageClass: 'disk' });
  const refused = (name) => ({ found: [`error volume-conflict ${name}`], verdict: 'unschedulable', fit: 0 });
  cases([
    ['must be one of the default class', DISKS, [keeper(), claim(MANY)], { ...refused('data'), text: saying('share') }],
    ['in a template too', DISKS, [{ kind: 'StatefulSet', ...claimTemplates(MANY) }], refused('app')],
    ['may be of a named class', DISKS, [keeper(), claim({ ...MANY, storageClassName: 'share' })], QUIET],
    ['may be ReadWriteOncePod on a disk', DISKS, [keeper(), claim(ONE_POD)], QUIET],
    ['is not judged for a raw device', DISKS, [keeper(), claim({ ...MANY, volumeMode: 'Block' })], QUIET],
    ['is not judged for a chosen volume', DISKS, [keeper(), claim({ ...MANY, ...BOUND })], QUIET],
    [
      "must suit the driver of the release's class",
      THREE,
      [keeper(), claim({ ...MANY, ...FAST }), storageClass('kubernetes.io/aws-ebs')],
      refused('data'),
    ],
  ]);
});

describe("a volume's node affinity", () => {
  const ZONES = { pools: [pool('east', { zones: ['a'] }), pool('west', { zones: ['b'] })] };
  const inB = keeper({}, { nodeSelector: { [ZONE]: 'b' } });
  const inA = on(ZONE, 'a');
  const conflict = { found: ['error volume-conflict app'], verdict: 'unschedulable', line: 'claimName: data' };
  const BY_CLASS = [claim(FAST), volume({ ...FAST, ...inA })];
  const topology = { allowedTopologies: [{ matchLabelExpressions: [{ key: ZONE, values: ['a'] }] }] };
  cases([
    ['narrows the pools', ZONES, [keeper(), claim(BOUND), volume(inA)], { ...QUIET, pools: ['east'] }],
    ['may leave none', ZONES, [inB, claim(BOUND), volume(inA)], { ...conflict, text: saying('PersistentVolume disk') }],
    [
      'binds by claimRef',
      ZONES,
      [inB, claim(), volume({ ...inA, claimRef: { namespace: 'default', name: 'data' } })],
      conflict,
    ],
    [
      'binds by a class with no provisioner',
      ZONES,
      [inB, ...BY_CLASS, storageClass('kubernetes.io/no-provisioner')],
      conflict,
    ],
    ['does not bind where the class can make another', ZONES, [inB, ...BY_CLASS, storageClass('example.com/x')], QUIET],
    [
      'may use the zone key of a driver',
      ZONES,
      [inB, claim(BOUND), volume(on('topology.ebs.csi.aws.com/zone', 'a'))],
      conflict,
    ],
    [
      'is not judged by other keys of a driver',
      ZONES,
      [inB, claim(BOUND), volume(on('topology.topolvm.io/node', 'a'))],
      QUIET,
    ],
    ['may come from the class', ZONES, [inB, claim(FAST), storageClass('example.com/x', topology)], conflict],
    [
      'may name another host than the pod',
      THREE,
      [keeper({}, { nodeSelector: { [HOSTNAME]: 'a' } }), claim(BOUND), volume(on(HOSTNAME, 'b'))],
      conflict,
    ],
    [
      'may name a node that the pod does not tolerate',
      { pools: [pool('east', { zones: ['a'], taints: ['db:NoSchedule'] }), pool('west', { zones: ['b'] })] },
      [keeper(), claim(BOUND), volume(inA)],
      { ...conflict, text: saying('tainted db:NoSchedule') },
    ],
    [
      'leaves replicas that shun each other one node',
      THREE,
      [keeper({ replicas: 2 }, apart(HOSTNAME)), claim(BOUND), volume(on(HOSTNAME, 'b'))],
      { found: ['error replicas-do-not-fit app'], fit: 1 },
    ],
  ]);
});

describe("the driver of the release's class", () => {
  const AUTO = nodes(3, { volumeDrivers: ['ebs.csi.aws.com'] });
  const using = (provisioner, ...more) => [keeper(), claim(FAST), storageClass(provisioner), ...more];
  const driver = { apiVersion: 'storage.k8s.io/v1', kind: 'CSIDriver', metadata: { name: 'disk.vendor.test' } };
  const provisioner = { name: 'maker', pod: { containers: [{ env: [{ name: 'NAME', value: 'disk.vendor.test' }] }] } };
  cases([
    [
      'must be on the cluster',
      AUTO,
      using('disk.vendor.test'),
      { found: ['error missing-class fast'], verdict: 'unschedulable', line: 'provisioner: disk.vendor.test' },
    ],
    ['may go by its former name', AUTO, using('kubernetes.io/aws-ebs'), QUIET],
    ['may come with the release', AUTO, using('disk.vendor.test', driver), QUIET],
    ['may be one of its pods', AUTO, using('disk.vendor.test', provisioner), QUIET],
    ['is not needed without a claim', AUTO, [{}, storageClass('disk.vendor.test')], QUIET],
    ['is not judged where the profile lists none', THREE, using('disk.vendor.test'), QUIET],
  ]);
});

describe('a mount', () => {
  const mount = { volumeMounts: [{ name: 'data', mountPath: '/data' }] };
  const volume = { name: 'data', emptyDir: {} };
  const refused = { found: ['error invalid-field app'], verdict: 'rejected', line: '- name: data' };
  cases([
    ['needs its volume', THREE, [{ pod: { containers: [mount] } }], refused],
    ['in an init container too', THREE, [{ kind: 'Job', pod: { initContainers: [mount] } }], refused],
    ['needs that volume once', THREE, [{ pod: { containers: [mount], volumes: [volume, volume] } }], refused],
    [
      'needs a path of its own',
      THREE,
      [
        {
          pod: { containers: [{ volumeMounts: [mount, mount].flatMap((own) => own.volumeMounts) }], volumes: [volume] },
        },
      ],
      { ...refused, line: 'mountPath: /data' },
    ],
    [
      'may name a claim template',
      THREE,
      [{ kind: 'StatefulSet', pod: { containers: [mount] }, ...claimTemplates() }],
      QUIET,
    ],
  ]);
});
