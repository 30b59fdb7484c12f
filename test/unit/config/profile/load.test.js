import { readFileSync, symlinkSync } from 'node:fs';
import { parse } from 'yaml';
import { loadProfiles } from '../../../../src/config/profile-files/load.ts';
import { describeError } from '../../../../src/support/errors.ts';
import { checkObjects, project, workload } from '../../../support/project.js';

const choose = async (choice) => loadProfiles({ profiles: [], arches: [], taints: [], cwd: project().dir, ...choice });
const load = async (text, files = {}) =>
  (await choose({ profiles: ['mine.yaml'], cwd: project({ 'mine.yaml': text, ...files }).dir }))[0];
const refusal = (loading) => loading.then(() => 'loaded', describeError);
const withPool = (...lines) => ['pools:', '  - name: main', ...lines.map((line) => `    ${line}`), ''].join('\n');

describe('a profile file', () => {
  test('takes its name from the file, and defaults for all that it leaves out', async () => {
    expect(await load(withPool('arch: arm64'))).toEqual({
      name: 'mine',
      files: ['mine.yaml'],
      apiVersions: [],
      pools: [
        {
          name: 'main',
          platforms: [{ os: 'linux', arch: 'arm64' }],
          zones: [],
          labels: {},
          requirements: [],
          otherLabels: 'none',
          taints: [],
          reserved: false,
          daemonSets: true,
        },
      ],
      admission: {},
      mutation: { tolerations: [], extendedResourceTolerations: false, requests: [] },
      rules: {},
      ruleLocations: {},
    });
  });

  test.each([
    ['uname', ['arch: AArch64', 'os: Linux'], { platforms: [{ os: 'linux', arch: 'arm64' }] }],
    ['Debian', ['arch: [armhf, x86_64]'], { platforms: [{ arch: 'arm', variant: 'v7' }, { arch: 'amd64' }] }],
    ['x86, which no cluster means as 32-bit', ['arch: x86'], { platforms: [{ arch: 'amd64' }] }],
    ['Docker', ['arch: linux/arm64/v8'], { platforms: [{ os: 'linux', arch: 'arm64' }] }],
    ['a quoted count', ['arch: amd64', 'nodes: "3"'], { nodes: { min: 3, max: 3 } }],
    ['yes for true', ['arch: amd64', 'reserved: yes', 'daemonSets: False'], { reserved: true, daemonSets: false }],
    ['empty fields', ['arch: amd64', 'taints:', 'labels:', 'nodes: ~'], { taints: [], labels: {}, nodes: undefined }],
    [
      'unquoted labels',
      ['arch: amd64', 'zones: [1, 02]', 'labels: {a: 1.10, b: yes, c: true, d: }'],
      { zones: ['1', '02'], labels: { a: '1.10', b: 'yes', c: 'true', d: '' } },
    ],
    [
      "the clouds' effects",
      ['arch: amd64', 'taints: [{key: gpu, value: true, effect: NO_SCHEDULE}]'],
      { taints: [{ key: 'gpu', value: 'true', effect: 'NoSchedule' }] },
    ],
  ])('may be spelled with %s', async (_, lines, expected) => {
    expect((await load(withPool(...lines))).pools[0]).toMatchObject(expected);
  });

  test.each([
    ['1.30', '1.30'],
    ['v1.31.2-eks-7f9249a', '1.31.2'],
  ])('reads kubernetesVersion: %s as %s', async (typed, meant) => {
    expect((await load(`kubernetesVersion: ${typed}\n${withPool('arch: amd64')}`)).kubernetesVersion).toBe(meant);
  });

  test('may share settings through anchors', async () => {
    const { pools } = await load('pools:\n  - &a {name: a, arch: arm64, nodes: 2}\n  - {<<: *a, name: b}\n');
    expect(pools[1]).toMatchObject({ name: 'b', nodes: { min: 2 }, platforms: [{ arch: 'arm64' }] });
  });

  test.each([
    ['a misspelt key', withPool('arch: amd64', 'taint: [a=b:NoSchedule]'), /^mine.yaml:4: .*Did you mean "taints"/],
    ['a misspelt key among lone carriage returns', 'extends: amd64\rpols: []\r', /^mine.yaml:2: .*"pools"/],
    ['a misspelt key in a range', withPool('arch: amd64', 'nodes:', '  maxx: 3'), /^mine.yaml:5: .*"max"/],
    [
      'a key that is set twice',
      withPool('taints: [a:NoSchedule]', 'arch: amd64', 'taints: []'),
      /^mine.yaml:5: "taints" is already set on line 3/,
    ],
    ['a misspelt arch', withPool('arch:', '  - amd64', '  - arm46'), /^mine.yaml:5: .*Did you mean "arm64"/],
    ['a misspelt effect', withPool('arch: amd64', 'taints: [a:NoShedule]'), /^mine.yaml:4: .*"NoSchedule"/],
    ['a taint with no effect', withPool('arch: amd64', 'taints: [{key: a}]'), /^mine.yaml:4: "effect" is missing/],
    ['a lone taint', withPool('arch: amd64', 'taints: a:NoSchedule'), /^mine.yaml:4: .*must be a list/],
    ['a misspelt resource', withPool('arch: amd64', 'allocatable:', '  memroy: 1Gi'), /^mine.yaml:5: .*"memory"/],
    ['a bad quantity', withPool('arch: amd64', 'allocatable: {memory: 12GB}'), /^mine.yaml:4: .*12Gi/],
    ['a negative count', withPool('arch: amd64', 'nodes: -1'), /^mine.yaml:4: .*whole number/],
    ['min above max', withPool('arch: amd64', 'nodes: {min: 3, max: 2}'), /^mine.yaml:4: .*above max/],
    ['no arch', withPool('nodes: 1'), /^mine.yaml:2: .*has no arch/],
    ['a rival arch label', withPool('arch: amd64', 'labels: {kubernetes.io/arch: arm64}'), /^mine.yaml:4: .*"arch"/],
    ['In with no values', withPool('arch: amd64', 'requirements: [{key: a, operator: In}]'), /:4: .*at least one/],
    ['two pools of one name', `${withPool('arch: amd64')}  - name: main\n`, /^mine.yaml:4: Two pools/],
    ['a misspelt standard', 'extends: amd64\nadmission:\n  podSecurity: basline\n', /^mine.yaml:3: .*"baseline"/],
    ['a misspelt level', 'extends: amd64\nrules:\n  daemonset-gap: warn\n', /^mine.yaml:3: .*warning/],
    ['a misspelt preset', '\nextends: aks-automtic\n', /^mine.yaml:2: .*Did you mean "aks-automatic"/],
    ['a missing parent', 'extends: base.yaml\n', /^mine.yaml:1: There is no file base.yaml/],
    ['a later format', 'version: 2\n', /^mine.yaml:1: .*upgrade arch-lint/],
    ['nothing in it', '', /^mine.yaml:1: .*no pools/],
    ['a list for a mapping', '- name: main\n', /^mine.yaml:1: .*must be a mapping/],
    ['broken YAML', 'pools:\n  - name: "a\n', /^mine.yaml:\d: This is not valid YAML/],
  ])('is refused for %s, with the line and a remedy', async (_, text, expected) => {
    expect(await refusal(load(text))).toMatch(expected);
  });
});

describe('extends', () => {
  test('merges pools by name and maps by key, and replaces other lists', async () => {
    const base = {
      name: 'base',
      storageClasses: ['slow'],
      pools: [{ name: 'a', arch: 'amd64', nodes: { min: 1 }, labels: { x: '1' }, taints: ['old:NoSchedule'] }],
      admission: { podSecurity: 'restricted' },
    };
    const own = {
      extends: 'shared/base.yaml',
      storageClasses: ['fast'],
      pools: [
        { name: 'b', arch: 'arm64' },
        { name: 'a', nodes: { max: 4 }, labels: { y: '2' }, taints: [] },
      ],
      admission: { podSecurity: { level: 'warning' } },
    };
    expect(await load(own, { 'shared/base.yaml': base })).toMatchObject({
      name: 'mine',
      storageClasses: ['fast'],
      pools: [{ name: 'a', nodes: { min: 1, max: 4 }, labels: { x: '1', y: '2' }, taints: [] }, { name: 'b' }],
      admission: { podSecurity: { enforce: 'restricted', level: 'warning' } },
    });
  });

  test("adds a pool to a preset's", async () => {
    const pinned = (arch) => workload({ name: arch, pod: { nodeSelector: { 'kubernetes.io/arch': arch } } });
    const profile = { extends: 'raspberry-pi', pools: [{ name: 'nuc', arch: 'amd64', nodes: 1 }] };
    const { placements } = await checkObjects(profile, [pinned('amd64'), pinned('arm64')]);
    expect(placements.map(({ pools, verdict }) => [...pools, verdict])).toEqual([
      ['nuc', 'fits'],
      ['pi', 'fits'],
    ]);
  });

  test('blames the file that holds the mistake', async () => {
    const loading = load({ extends: 'sub/base.yaml' }, { 'sub/base.yaml': '\npols: []\n' });
    expect(await refusal(loading)).toMatch(/^sub\/base.yaml:2: .*"pools"/);
  });

  test('refuses a circle', async () => {
    const loading = load({ extends: 'other.yaml' }, { 'other.yaml': { extends: './mine.yaml' } });
    expect(await refusal(loading)).toMatch(/^other.yaml:1: mine.yaml comes to extend itself/);
  });

  test.each(['../outside.yaml', 'link.yaml'])('does not leave the repository through %s', async (parent) => {
    const folder = project({ 'outside.yaml': { extends: 'amd64' }, 'repo/mine.yaml': { extends: parent } });
    symlinkSync('../outside.yaml', folder.path('repo/link.yaml'));
    folder.git('init', 'repo');
    const loading = choose({ profiles: ['repo/mine.yaml'], cwd: folder.dir });
    expect(await refusal(loading)).toMatch(/^repo\/mine.yaml:1: .*outside the repository/);
  });
});

describe('the choice of profiles', () => {
  test('--arch makes one pool for each arch, and --taint taints them all', async () => {
    const [{ name, pools }] = await choose({ arches: ['x86_64', 'arm/v7', 'amd64'], taints: ['a=b:NoExecute'] });
    const taints = [{ key: 'a', value: 'b', effect: 'NoExecute' }];
    expect(name).toBe('custom');
    expect(pools).toMatchObject([
      { name: 'amd64', taints, otherLabels: 'any' },
      { name: 'arm/v7', taints, platforms: [{ arch: 'arm', variant: 'v7' }] },
    ]);
  });

  test('--taint alone means amd64, beside any named profile', async () => {
    const profiles = await choose({ profiles: ['arm64'], taints: ['a:NoSchedule'] });
    expect(profiles.map(({ name, pools }) => `${name}/${pools[0].name}`)).toEqual(['arm64/arm64', 'custom/amd64']);
  });

  test("--kube-version replaces each profile's version, and the APIs follow", async () => {
    const [current] = await choose({ profiles: ['gke-arm'] });
    const [old] = await choose({ profiles: ['gke-arm'], kubeVersion: 'v1.24.3' });
    expect(current.apiVersions).toEqual(expect.arrayContaining(['apps/v1', 'policy/v1/PodDisruptionBudget']));
    expect(current.apiVersions).not.toContain('policy/v1beta1/PodSecurityPolicy');
    expect(old.kubernetesVersion).toBe('1.24.3');
    expect(old.apiVersions).toContain('policy/v1beta1/PodSecurityPolicy');
  });

  test('a profile that is named twice counts once', async () => {
    const cwd = project({ 'a.yaml': { extends: 'amd64' } }).dir;
    expect(await choose({ profiles: ['a.yaml', 'arm64', './a.yaml', 'arm64'], cwd })).toHaveLength(2);
  });

  test.each([
    ['two profiles with one name', { profiles: ['arm64', 'arm64.yaml'] }, /"arm64": arm64 and arm64.yaml/],
    ['an unknown preset', { profiles: ['rasberry-pi'] }, /Did you mean "raspberry-pi"/],
    ['a missing file', { profiles: ['prod.yaml'] }, /^prod.yaml: There is no such file/],
    ['an unknown arch', { arches: ['amd65'] }, /Did you mean "amd64"/],
    ['a taint with no effect', { taints: ['a=b'] }, /KEY\[=VALUE\]:EFFECT/],
    ['a version that is none', { arches: ['amd64'], kubeVersion: 'latest' }, /not a Kubernetes version/],
  ])('refuses %s', async (_, choice, expected) => {
    const cwd = project({ 'arm64.yaml': { extends: 'amd64' } }).dir;
    expect(await refusal(choose({ ...choice, cwd }))).toMatch(expected);
  });
});

test('a file that uses all of format 1 opens whole', async () => {
  const text = readFileSync(new URL('samples/whole-v1.yaml', import.meta.url), 'utf8');
  const { pools, admission, apiVersions, ...rest } = await load(text);
  const written = parse(text).admission;
  expect(admission).toEqual({ ...written, maximumRequests: { ...written.maximumRequests, resources: { cpu: '30' } } });
  expect(apiVersions.slice(-2)).toEqual(['monitoring.coreos.com/v1', 'monitoring.coreos.com/v1/ServiceMonitor']);
  expect(rest).toMatchObject({
    name: 'whole',
    kubernetesVersion: '1.30',
    priorityClasses: ['high'],
    runtimeClasses: ['gvisor'],
    storageClasses: ['fast'],
    defaultStorageClass: 'fast',
    mutation: {
      tolerations: [{ whenSelecting: { 'kubernetes.io/arch': 'arm64' }, tolerate: { key: 'arch', value: 'arm64' } }],
      extendedResourceTolerations: true,
      requests: [{ kinds: ['Deployment'], default: { cpu: '500m' }, minimum: { cpu: '100m' }, lowerToLimit: ['cpu'] }],
    },
    rules: { 'needs-scale-up': 'notice', 'deprecated-label': 'off' },
  });
  expect(pools).toMatchObject([
    {
      platforms: [{ os: 'linux', arch: 'amd64' }],
      nodes: { min: 3, max: 3 },
      zones: ['east', 'west'],
      labels: { tier: 'system' },
      otherLabels: 'none',
      taints: [{ key: 'CriticalAddonsOnly' }, { key: 'spot', value: 'yes', effect: 'PreferNoSchedule' }],
      allocatable: { cpu: '3860m', memory: '12Gi', 'nvidia.com/gpu': '1' },
      reserved: true,
    },
    {
      platforms: [{ arch: 'arm64' }, { arch: 'arm', variant: 'v7' }],
      nodes: { min: 0, max: 10 },
      requirements: expect.arrayContaining([
        { key: 'example.com/cores', operator: 'Gt', values: ['4'] },
        { key: 'karpenter.sh/capacity-type', operator: 'Exists', values: [] },
      ]),
      onlyForPodsSelecting: 'kubernetes.io/arch',
      daemonSets: false,
    },
    { platforms: [{ os: 'windows', arch: 'amd64', osVersion: '10.0.20348' }] },
  ]);
});
