import { parse } from 'yaml';
import { importProfile } from '../../../src/config/import/import.ts';
import { project, toYaml, workload } from '../../support/project.js';

const importText = (...inputs) =>
  importProfile(
    inputs.map((input) => ({ name: 'in', text: typeof input === 'string' ? input : JSON.stringify(input) })),
  );
const imported = (...inputs) => parse(importText(...inputs));
const list = (...items) => ({ apiVersion: 'v1', kind: 'List', items });

function node(name, { labels, taints, allocatable, arch = 'amd64', zone } = {}) {
  const own = { 'kubernetes.io/hostname': name, 'kubernetes.io/arch': arch, 'topology.kubernetes.io/zone': zone };
  return {
    apiVersion: 'v1',
    kind: 'Node',
    metadata: { name, labels: { ...own, 'kubernetes.io/os': 'linux', ...labels } },
    spec: { taints },
    status: {
      allocatable: { cpu: '4', memory: '8000000Ki', ...allocatable },
      nodeInfo: { kubeletVersion: 'v1.30.4+k3s1' },
    },
  };
}

function nodePool(name, spec, more) {
  const template = {
    metadata: { labels: { team: 'data' } },
    spec: { nodeClassRef: { kind: 'EC2NodeClass' }, ...spec },
  };
  return { apiVersion: 'karpenter.sh/v1', kind: 'NodePool', metadata: { name }, spec: { template, ...more } };
}

describe('nodes', () => {
  test('alike but for their own labels, passing taints and a little memory make one pool', () => {
    const taints = [
      { key: 'node.kubernetes.io/unschedulable', effect: 'NoSchedule' },
      { key: 'ToBeDeletedByClusterAutoscaler', value: '1700000000', effect: 'NoSchedule' },
    ];
    const nodes = list(
      node('a', { zone: 'west', labels: { tier: 'on', 'k3s.io/hostname': 'a' }, taints }),
      node('b', { zone: 'east', labels: { tier: 'on' }, allocatable: { memory: '8000100Ki', 'hugepages-1Gi': '0' } }),
      node('c', { zone: 'west', labels: { tier: 'on' } }),
    );
    const allocatable = { cpu: '4', memory: '8000100Ki' };
    expect(imported(nodes)).toEqual({
      version: 1,
      kubernetesVersion: '1.30',
      pools: [
        {
          name: 'amd64',
          arch: 'amd64',
          nodes: 3,
          requirements: [{ key: 'kubernetes.io/hostname', operator: 'In', values: ['a', 'b', 'c'] }],
          zones: ['west', 'east'],
          labels: { tier: 'on' },
          allocatable,
        },
      ],
    });
    expect(importText(toYaml(nodes.items))).toBe(importText(nodes));
  });

  test('that differ in arch, size, label or taint make pools with names of their own', () => {
    const key = 'node-role.kubernetes.io/control-plane';
    const { pools } = imported(
      list(
        node('a', { labels: { [key]: '' }, taints: [{ key, effect: 'NoSchedule' }] }),
        node('b', { arch: 'arm' }),
        node('c', { labels: { disk: 'ssd' } }),
        node('d', { labels: { disk: 'hdd' } }),
        node('e', { allocatable: { cpu: '16' } }),
      ),
    );
    expect(pools).toMatchObject([
      { name: 'control-plane', taints: [`${key}:NoSchedule`], reserved: true },
      { name: 'arm', arch: 'arm/v7' },
      { name: 'amd64-1', labels: { disk: 'ssd' } },
      { name: 'amd64-2', labels: { disk: 'hdd' } },
      { name: 'amd64-3', allocatable: { cpu: '16' } },
    ]);
  });

  test("of a provider's pool keep its name, and the labels that vary in it become requirements", () => {
    const gke = (index) => {
      const labels = {
        'cloud.google.com/gke-nodepool': 'web',
        'topology.gke.io/zone': `z${index % 2}`,
        asset: `n${index}`,
      };
      return node(`n${index}`, { labels });
    };
    const { pools, mutation } = imported(list(...[1, 2, 3, 4, 5].map(gke)));
    expect(pools).toMatchObject([{ name: 'web', nodes: { min: 5 } }]);
    expect(pools[0].requirements).toEqual([
      { key: 'asset', operator: 'Exists' },
      { key: 'topology.gke.io/zone', operator: 'In', values: ['z0', 'z1'] },
    ]);
    expect(mutation).toEqual({ extendedResourceTolerations: true });
  });

  test.each([
    ['aws:///eu-west-1a/i-1', { min: 1 }],
    ['k3s://a', 1],
  ])('with the provider id %s make a pool of %j', (providerID, nodes) => {
    expect(imported({ ...node('a'), spec: { providerID } }).pools[0].nodes).toEqual(nodes);
  });

  test.each([
    [['m7i.large'], '4'],
    [['m7i.xlarge'], undefined],
    [['m7i.large', 'm7i.xlarge'], undefined],
  ])('of m7i.large give a group of %j the cpu %s', (instanceTypes, cpu) => {
    const managedNodeGroups = [{ name: 'apps', instanceTypes, minSize: 1, maxSize: 6 }];
    const labels = { 'eks.amazonaws.com/nodegroup': 'apps', 'node.kubernetes.io/instance-type': 'm7i.large' };
    const config = { apiVersion: 'eksctl.io/v1alpha5', kind: 'ClusterConfig', managedNodeGroups };
    const [pool] = imported(config, node('a', { labels })).pools;
    expect([pool.nodes, pool.allocatable?.cpu]).toEqual([{ min: 1, max: 6 }, cpu]);
  });

  test('of Fargate make one pool of no count or size, which is tainted only beside others', () => {
    const key = 'eks.amazonaws.com/compute-type';
    const fargate = (cpu) =>
      node(`f${cpu}`, {
        labels: { [key]: 'fargate' },
        taints: [{ key, value: 'fargate', effect: 'NoSchedule' }],
        allocatable: { cpu },
      });
    expect(imported(list(fargate('1'), fargate('2'))).pools).toEqual([
      { name: 'fargate', arch: 'amd64', labels: { [key]: 'fargate' }, wellKnownLabels: 'eks', daemonSets: false },
    ]);
    expect(imported(list(node('a'), fargate('1'))).pools[1].taints).toEqual([`${key}=fargate:NoSchedule`]);
  });

  test.each(['node.kubernetes.io/not-ready', 'cni.istio.io/not-ready', 'node.cluster.x-k8s.io/outdated-revision'])(
    'lose the passing taint %s',
    (key) => expect(imported(node('a', { taints: [{ key, effect: 'NoSchedule' }] })).pools[0].taints).toBeUndefined(),
  );
});

describe('a Karpenter NodePool', () => {
  test('keeps its requirements, labels and taints, but not its start-up taints', () => {
    const generation = { key: 'karpenter.k8s.aws/instance-generation', operator: 'Gte', values: ['6'] };
    const pool = nodePool('data', {
      requirements: [
        { key: 'kubernetes.io/arch', operator: 'NotIn', values: ['amd64'] },
        { ...generation, minValues: 1 },
      ],
      taints: [{ key: 'team', value: 'data', effect: 'NoSchedule' }],
      startupTaints: [{ key: 'example.com/warming', effect: 'NoExecute' }],
    });
    expect(imported(pool).pools).toEqual([
      {
        name: 'data',
        arch: 'arm64',
        nodes: { min: 0 },
        labels: { 'karpenter.sh/nodepool': 'data', team: 'data' },
        requirements: [generation],
        wellKnownLabels: 'karpenter-aws',
        taints: ['team=data:NoSchedule'],
      },
    ]);
  });

  test('may be either arch unless it says, and has a fixed size where it has replicas', () => {
    expect(imported(nodePool('any', {}, { replicas: 2 })).pools).toMatchObject([
      { arch: ['amd64', 'arm64'], nodes: 2 },
    ]);
  });

  test.each([
    ['EC2NodeClass', 'karpenter.k8s.aws/instance-family', ['g4dn', 'g5'], 'amd64'],
    ['EC2NodeClass', 'node.kubernetes.io/instance-type', ['m7g.large'], 'arm64'],
    ['EC2NodeClass', 'node.kubernetes.io/instance-type', ['m7g.large', 'm7i.large'], ['amd64', 'arm64']],
    ['AKSNodeClass', 'karpenter.azure.com/sku-name', ['Standard_D4pds_v5'], 'arm64'],
    [undefined, 'karpenter.k8s.aws/instance-family', ['c7g'], 'arm64'],
  ])('of %s with %s in %j has the arch %j', (kind, key, values, arch) => {
    const pool = nodePool('it', { nodeClassRef: { kind }, requirements: [{ key, operator: 'In', values }] });
    expect(imported(pool).pools[0].arch).toEqual(arch);
  });

  test('labels its nodes with their node class', () => {
    const pool = nodePool('it', { nodeClassRef: { group: 'karpenter.azure.com', kind: 'AKSNodeClass', name: 'fast' } });
    expect(imported(pool).pools[0].labels).toMatchObject({ 'karpenter.azure.com/aksnodeclass': 'fast' });
  });

  test('has its beta keys translated', () => {
    const zone = { operator: 'In', values: ['a', 'b'] };
    const pool = nodePool('it', { requirements: [{ key: 'failure-domain.beta.kubernetes.io/zone', ...zone }] });
    expect(imported(pool).pools[0].requirements).toEqual([{ key: 'topology.kubernetes.io/zone', ...zone }]);
  });

  test('stands for the nodes that it has made, which give its minimum', () => {
    const made = node('a', { labels: { 'karpenter.sh/nodepool': 'data' } });
    expect(imported(nodePool('data'), list(made)).pools).toMatchObject([
      { arch: ['amd64', 'arm64'], nodes: { min: 1 } },
    ]);
  });
});

test('az aks nodepool list gives the arch of each size, the range, and what AKS adds to a spot pool', () => {
  const common = { osType: 'Linux', mode: 'User', count: 2, nodeLabels: null, currentOrchestratorVersion: '1.33.2' };
  const { pools, kubernetesVersion } = imported([
    {
      ...common,
      name: 'sys',
      mode: 'System',
      vmSize: 'Standard_DS2_v2',
      nodeTaints: ['CriticalAddonsOnly=true:NoSchedule'],
    },
    { ...common, name: 'arm', vmSize: 'Standard_D4plds_v5', enableAutoScaling: true, minCount: 0, maxCount: 5 },
    { ...common, name: 'win', vmSize: 'Standard_NP10s', osType: 'Windows', scaleSetPriority: 'Spot' },
  ]);
  expect(kubernetesVersion).toBe('1.33');
  expect(pools).toMatchObject([
    { arch: 'amd64', nodes: 2, reserved: true, labels: { 'kubernetes.azure.com/mode': 'system' } },
    { arch: 'arm64', nodes: { min: 0, max: 5 }, labels: { agentpool: 'arm' } },
    { arch: 'amd64', os: 'windows', taints: ['kubernetes.azure.com/scalesetpriority=spot:NoSchedule'] },
  ]);
});

describe('an AKS pool', () => {
  const system = { name: 'sys', vmSize: 'Standard_D4ds_v5', enableAutoScaling: true, minCount: 1, maxCount: 5 };

  test('of the type VirtualMachines has the arch of its listed sizes', () => {
    const manual = [{ count: 1, size: 'Standard_D2ps_v5' }];
    const pool = {
      name: 'vms',
      vmSize: '',
      count: null,
      virtualMachinesProfile: { scale: { manual, autoscale: null } },
    };
    expect(imported([pool]).pools).toMatchObject([{ arch: 'arm64' }]);
  });

  test('keeps its range and takes its size from its nodes', () => {
    expect(imported([system], node('a', { labels: { agentpool: 'sys' } })).pools).toMatchObject([
      { nodes: { min: 1, max: 5 }, allocatable: { cpu: '4' } },
    ]);
  });

  test.each([
    ['is the only one, and reserved', [{ ...system, nodeTaints: ['CriticalAddonsOnly=true:NoSchedule'] }]],
    [
      'lies in a cluster that provisions nodes',
      { agentPoolProfiles: [system], nodeProvisioningProfile: { mode: 'Auto' } },
    ],
  ])('that %s brings a hint to import the NodePools', (_, input) => {
    expect(importText(input)).toContain('kubectl get nodepools');
    expect(importText([system])).not.toContain('kubectl get nodepools');
  });
});

describe('terraform show -json', () => {
  const resource = (type, values) => ({ mode: 'managed', type, name: 'this', values });
  const state = (...resources) => ({
    format_version: '1.0',
    values: { root_module: { child_modules: [{ address: 'module.cluster', resources }] } },
  });

  test('of AKS', () => {
    const first = { name: 'sys', vm_size: 'Standard_D4ds_v5', node_count: 3, only_critical_addons_enabled: true };
    const second = {
      name: 'arm',
      vm_size: 'Standard_D2pds_v5',
      auto_scaling_enabled: true,
      min_count: 1,
      max_count: 4,
    };
    const { pools } = imported(
      state(
        resource('azurerm_kubernetes_cluster', { location: 'West US 2', default_node_pool: [first] }),
        resource('azurerm_kubernetes_cluster_node_pool', { ...second, zones: ['2', '1'] }),
      ),
    );
    expect(pools).toMatchObject([
      { name: 'sys', nodes: 3, taints: ['CriticalAddonsOnly=true:NoSchedule'] },
      { arch: 'arm64', nodes: { min: 1, max: 4 }, zones: ['westus2-1', 'westus2-2'] },
    ]);
  });

  test('of EKS', () => {
    const group = (name, values) =>
      resource('aws_eks_node_group', {
        node_group_name: name,
        scaling_config: [{ min_size: 1, max_size: 3 }],
        ...values,
      });
    const { pools, kubernetesVersion } = imported(
      state(
        resource('aws_eks_cluster', { version: '1.30' }),
        group('a', { ami_type: 'AL2023_ARM_64_STANDARD', taint: [{ key: 'arm', value: null, effect: 'NO_SCHEDULE' }] }),
        group('b', { ami_type: 'CUSTOM', instance_types: ['m7gd.large'] }),
        group('c', { instance_types: ['g4dn.xlarge'] }),
      ),
    );
    expect(kubernetesVersion).toBe('1.30');
    expect(pools).toMatchObject([
      { arch: 'arm64', taints: ['arm:NoSchedule'], nodes: { min: 1, max: 3 } },
      { arch: 'arm64' },
      { arch: 'amd64' },
    ]);
  });

  test('of GKE, whose counts are per zone and whose Arm nodes are tainted', () => {
    const arm = { name: 'arm', node_count: 2, node_config: [{ machine_type: 't2a-standard-4' }] };
    const cluster = { location: 'us-central1', node_locations: ['us-central1-a', 'us-central1-b'], node_pool: [arm] };
    const { pools } = imported(
      state(resource('google_container_cluster', cluster), resource('google_container_node_pool', arm)),
    );
    expect(pools).toMatchObject([{ arch: 'arm64', nodes: 4, taints: ['kubernetes.io/arch=arm64:NoSchedule'] }]);
  });

  test('of GKE, whose Windows nodes are tainted and whose Arm taint can be turned off', () => {
    const pool = (name, config) => resource('google_container_node_pool', { name, node_config: [config] });
    const { pools, mutation } = imported(
      state(
        pool('arm', { machine_type: 'c4a-standard-4', taint_config: [{ architecture_taint_behavior: 'NONE' }] }),
        pool('win', { image_type: 'WINDOWS_LTSC_CONTAINERD' }),
      ),
    );
    const taint = 'node.kubernetes.io/os=windows:NoSchedule';
    expect(pools.map(({ taints }) => taints)).toEqual([undefined, [taint]]);
    expect(mutation.tolerations).toEqual([{ whenSelecting: { 'kubernetes.io/os': 'windows' }, tolerate: taint }]);
  });

  test('of Autopilot, which is a preset', () => {
    expect(imported(state(resource('google_container_cluster', { enable_autopilot: true }))).extends).toBe(
      'gke-autopilot',
    );
  });

  test("of a Typhoon plan, from the modules' inputs", () => {
    const source = 'git::https://github.com/poseidon/typhoon//aws/fedora-coreos/kubernetes';
    const extra = { arch: { references: ['var.arch'] }, node_taints: { constant_value: ['arch=arm64:NoSchedule'] } };
    const calls = {
      cluster: { source: `${source}?ref=v1.36.1`, expressions: { worker_count: { constant_value: 2 } } },
      graviton: { source: `${source}/workers?ref=v1.36.1`, expressions: extra },
    };
    const plan = { format_version: '1.2', variables: { arch: { value: 'arm64' } } };
    expect(imported({ ...plan, configuration: { root_module: { module_calls: calls } } })).toMatchObject({
      kubernetesVersion: '1.36',
      pools: [
        { name: 'controllers', arch: 'amd64', reserved: true },
        { name: 'workers', arch: 'amd64', nodes: 2 },
        { name: 'graviton', arch: 'arm64', nodes: 1, taints: ['arch=arm64:NoSchedule'] },
      ],
    });
  });

  test("of a Typhoon state, from the kubelet's flags and the machine type", () => {
    const content = '--node-labels=node.kubernetes.io/node \\\n --register-with-taints=arch=arm64:NoSchedule \\\n';
    const { pools } = imported(
      state(
        { ...resource('ct_config', { content }), mode: 'data' },
        resource('aws_launch_template', { instance_type: 't4g.small' }),
        resource('aws_autoscaling_group', { desired_capacity: 2 }),
      ),
    );
    expect(pools).toMatchObject([{ name: 'cluster', arch: 'arm64', nodes: 2, taints: ['arch=arm64:NoSchedule'] }]);
  });
});

test.each([
  ['an empty list', list(), /holds no nodes/],
  ["kubectl's table", 'NAME   STATUS\na      Ready\n', /kubectl get nodes -o json/],
  ['Terraform output with no cluster', { format_version: '1.0' }, /no AKS, EKS, GKE or Typhoon pool/],
  ['a cut-off file', '{"kind": "List", "items": [', /JSON is cut off/],
  ['a node of no known arch', node('a', { arch: 'z80' }), /"z80".*arch/],
])('%s is refused', (_, input, expected) => expect(() => importText(input)).toThrow(expected));

describe('the command', () => {
  test('imports standard input into a commented profile that a check takes', async () => {
    const folder = project({ 'app.yaml': workload({ pod: { nodeSelector: { 'kubernetes.io/arch': 'amd64' } } }) });
    const { stdout } = await folder.run(['profile', 'import'], { input: toYaml(node('a', { arch: 'arm64' })) });
    expect(stdout).toMatch(/^# /);
    const { findings } = await folder.write({ 'pi.yaml': stdout }).check('app.yaml', '-p', 'pi.yaml');
    expect(findings).toMatchObject([{ rule: 'arch-mismatch', profile: 'pi' }]);
  });

  test('lists presets, shows one, and exits 2 for one that is not there', async () => {
    const run = (...args) => project().run(['profile', ...args]);
    const listed = await run('list');
    const shown = await run('show', 'typhoon-hybrid');
    const unknown = await run('show', 'typhon-hybrid');
    expect(listed.stdout).toMatch(/^raspberry-pi +k3s/m);
    expect(parse(shown.stdout).pools.map(({ name }) => name)).toEqual(['controllers', 'workers', 'arm64']);
    expect(unknown).toMatchObject({ status: 2, stdout: '', stderr: expect.stringContaining('"typhoon-hybrid"') });
  });
});

describe('what a cluster does not show at first sight', () => {
  test('a pod that is pinned to a named host is judged on that host', async () => {
    const folder = project({
      'home.yaml': importText(list(node('nas'), node('pi', { arch: 'arm64' }))),
      'app.yaml': workload({
        pod: { nodeSelector: { 'kubernetes.io/hostname': 'pi' }, containers: [{ image: 'example.com/x86:1' }] },
      }),
    });
    const { findings, placements } = await folder.check('app.yaml', '-p', 'home.yaml');
    expect(placements).toMatchObject([{ pools: ['arm64'], verdict: 'cannot-start' }]);
    expect(findings.filter(({ fix }) => fix?.safe)).toEqual([]);
  });

  test("a cloud's host names are left out", () => {
    expect(importText(list(node('ip-10-0-1-5.ec2.internal')))).not.toContain('hostname');
  });

  test("Karpenter's nodes do not fix the size of their pool", () => {
    const made = (name, cpu) =>
      node(name, {
        allocatable: { cpu },
        labels: { 'karpenter.sh/nodepool': 'apps', 'karpenter.k8s.aws/instance-cpu': cpu },
      });
    expect(imported(list(made('a', '2'), made('b', '8'))).pools).toEqual([
      {
        name: 'apps',
        arch: 'amd64',
        nodes: { min: 2 },
        labels: { 'karpenter.sh/nodepool': 'apps' },
        wellKnownLabels: 'karpenter-aws',
      },
    ]);
  });

  test.each([
    [
      ['e2-medium', 'g2-standard-4'],
      [undefined, ['nvidia.com/gpu=present:NoSchedule']],
    ],
    [['g2-standard-4'], [undefined]],
  ])('GKE pools of %j have the taints %j', (machines, taints) => {
    const resources = machines.map((type) => ({
      type: 'google_container_node_pool',
      name: type,
      values: { node_config: [{ machine_type: type }] },
    }));
    expect(
      imported({ format_version: '1.2', planned_values: { root_module: { resources } } }).pools.map(
        (pool) => pool.taints,
      ),
    ).toEqual(taints);
  });

  test.each([
    [{ hostedSystemProfile: { enabled: true }, agentPoolProfiles: [] }, 'aks-automatic'],
    [
      { agentPoolProfiles: [{ name: 'systempool', mode: 'System', vmSize: 'Standard_D4ds_v5', count: 3 }] },
      'aks-automatic-classic',
    ],
  ])('an Automatic cluster extends its preset', async (cluster, preset) => {
    const text = importText({ sku: { name: 'Automatic' }, ...cluster });
    expect(parse(text).extends).toBe(preset);
    const folder = project({ 'aks.yaml': text, 'app.yaml': workload({ pod: { hostNetwork: true } }) });
    expect((await folder.check('app.yaml', '-p', 'aks.yaml')).placements).toMatchObject([{ verdict: 'rejected' }]);
  });

  test('classes, quotas and ranges come with the nodes', async () => {
    const annotations = { 'storageclass.kubernetes.io/is-default-class': 'true' };
    const objects = list(
      { kind: 'StorageClass', metadata: { name: 'gp3', annotations }, provisioner: 'ebs.csi.aws.com' },
      {
        kind: 'ResourceQuota',
        metadata: { name: 'team', namespace: 'default' },
        spec: { hard: { 'limits.cpu': '2' } },
      },
      {
        kind: 'LimitRange',
        metadata: { name: 'sizes', namespace: 'other' },
        spec: { limits: [{ type: 'Container', default: { cpu: '1' } }] },
      },
    );
    const text = importText(list(node('a')), objects);
    expect(parse(text)).toMatchObject({
      defaultStorageClass: 'gp3',
      storageClasses: [{ accessModes: ['ReadWriteOnce', 'ReadWriteOncePod'] }],
    });
    const folder = project({ 'prod.yaml': text, 'app.yaml': workload() });
    const rules = async (...args) =>
      (await folder.check('app.yaml', '-p', 'prod.yaml', ...args)).findings.map(({ rule }) => rule);
    expect([await rules(), await rules('-n', 'other')]).toEqual([['quota-refusal'], []]);
    expect(() => importText(objects)).toThrow(/says nothing of the nodes/);
  });
});

describe('other inputs', () => {
  test("eksctl's ClusterConfig", () => {
    const config = {
      apiVersion: 'eksctl.io/v1alpha5',
      kind: 'ClusterConfig',
      metadata: { version: '1.33' },
      managedNodeGroups: [
        {
          name: 'arm',
          instanceTypes: ['m7g.large'],
          minSize: 1,
          maxSize: 5,
          taints: [{ key: 'a', value: 'b', effect: 'NoSchedule' }],
        },
      ],
      nodeGroups: [{ name: 'old', taints: { c: 'd:NoExecute' } }],
    };
    expect(imported(toYaml(config))).toMatchObject({
      kubernetesVersion: '1.33',
      pools: [
        { name: 'arm', arch: 'arm64', nodes: { min: 1, max: 5 }, taints: ['a=b:NoSchedule'] },
        { name: 'old', arch: 'amd64', nodes: 2, taints: ['c=d:NoExecute'] },
      ],
    });
  });

  const eksctl = (group) =>
    `apiVersion: eksctl.io/v1alpha5\nkind: ClusterConfig\nmetadata: {version: 1.30}\nnodeGroups: [{name: a, ${group}}]\n`;

  test('a value is the same with and without quotes', () => {
    expect(
      imported(eksctl('minSize: "1", maxSize: "5", taints: [{key: a, value: true, effect: NoSchedule}]')),
    ).toMatchObject({
      kubernetesVersion: '1.30',
      pools: [{ nodes: { min: 1, max: 5 }, taints: ['a=true:NoSchedule'] }],
    });
  });

  test.each([
    ['instancetype: m7g.large', /Did you mean "instanceType"/],
    ['instanceTypes: m7g.large', /instanceTypes must be a list/],
    ['maxSize: many', /maxSize is no number of nodes/],
  ])('%s is refused, and not taken for the default', (group, words) => {
    expect(() => importText(eksctl(group))).toThrow(words);
  });

  test("Talos' machine configs, without their secrets", () => {
    const admissionControl = [
      {
        name: 'PodSecurity',
        configuration: { defaults: { enforce: 'baseline' }, exemptions: { namespaces: ['kube-system'] } },
      },
    ];
    const config = (machine, cluster) =>
      toYaml({
        version: 'v1alpha1',
        machine: { token: 'hush', kubelet: { image: 'kubelet:v1.34.1' }, ...machine },
        cluster,
      });
    const text = importText(
      config({ type: 'controlplane' }, { apiServer: { admissionControl } }),
      config({ type: 'worker', nodeTaints: { gpu: 'true:NoSchedule' } }),
    );
    expect(parse(text)).toMatchObject({
      kubernetesVersion: '1.34',
      admission: { excludedNamespaces: ['kube-system'] },
      pools: [
        { name: 'control-plane', reserved: true },
        { name: 'workers', taints: ['gpu=true:NoSchedule'] },
      ],
    });
    expect(text).toContain('baseline');
    expect(text).not.toContain('hush');
  });

  const json = JSON.stringify(list(node('a')), null, 4);

  test.each([
    'Warning: v1 Endpoints is deprecated in v1.33+\n',
    'WARNING: The behavior of this command has been altered: aks-preview\r\n',
  ])('JSON below %j', (warning) => expect(importText(warning + json)).toBe(importText(json)));

  test.each([
    ['JSON that is broken', json.replace('"List",', '"List" ]'), /This JSON is broken/],
    ["Terraform's source", 'resource "aws_eks_cluster" "main" {\n  name = "a"\n}\n', /terraform show -json plan/],
  ])('%s is named as such', (_, text, words) => expect(() => importText(text)).toThrow(words));
});
