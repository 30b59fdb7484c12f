import { presetNames } from '../../../src/config/profile/catalog.ts';
import { readPreset, resolvePreset } from '../../../src/config/profile-files/read.ts';
import { showProfile } from '../../../src/config/profile-files/show.ts';
import { loadProfiles } from '../../../src/config/profile-files/load.ts';
import { checkObjects, project, workload, X86_IMAGE } from '../../support/project.js';

const ADD_ON = { tolerations: [{ key: 'CriticalAddonsOnly', operator: 'Exists' }] };
const ON_ARM = { nodeSelector: { 'kubernetes.io/arch': 'arm64' } };
const X86 = { containers: [{ image: X86_IMAGE }] };
const GPU = { containers: [{ resources: { limits: { 'nvidia.com/gpu': 1 } } }] };
const selecting = (key, value) => ({ nodeSelector: { [key]: value } });
const WAITS = 'notice needs-scale-up';

test.each(presetNames())('%s has a description, a date and sources', (name) => {
  const { description, asOf, sources } = readPreset(name);
  expect([description, asOf, sources[0]]).toEqual([/\w/, /^20/, /^https:/].map((form) => expect.stringMatching(form)));
});

test('what `profile show` prints of each preset loads as that preset', async () => {
  const { dir } = project(Object.fromEntries(presetNames().map((name) => [`${name}.yaml`, showProfile(name, '.')])));
  for (const name of presetNames()) {
    const [copy] = await loadProfiles({ profiles: [`${name}.yaml`], arches: [], taints: [], cwd: dir });
    expect({ ...copy, ruleLocations: undefined, files: undefined }).toEqual({
      ...resolvePreset(name),
      apiVersions: copy.apiVersions,
    });
  }
});

test.each([
  ['aks-automatic', 'a plain pod waits for a node, by design', {}, 'needs-scale-up', [WAITS]],
  [
    'aks-standard',
    'no label of Karpenter on AWS is set',
    selecting('karpenter.k8s.aws/instance-family', 'm5'),
    'fits',
    ['warning selector-mismatch'],
  ],
  ['aks-automatic', 'there is no arm64', ON_ARM, 'unschedulable', ['error arch-mismatch']],
  ['aks-automatic', 'a size may be chosen', selecting('karpenter.azure.com/sku-cpu', '8'), 'needs-scale-up', [WAITS]],
  [
    'aks-automatic',
    'no agent pool is made',
    selecting('agentpool', 'own'),
    'unschedulable',
    ['error selector-mismatch'],
  ],
  [
    'aks-automatic',
    'no spot node is made',
    selecting('kubernetes.azure.com/priority', 'spot'),
    'unschedulable',
    ['error selector-mismatch'],
  ],
  ['aks-automatic', 'there is no GPU', GPU, 'unschedulable', ['error insufficient-resources']],
  ['aks-automatic-arm64', 'arm64 is there', ON_ARM, 'needs-scale-up', [WAITS]],
  ['aks-automatic-arm64', 'any pod may land on it', X86, 'may-fail', ['error image-platform-mismatch', WAITS]],
  ['aks-automatic-classic', 'an add-on waits', {}, 'needs-scale-up', ['warning needs-scale-up']],
  ['aks-automatic-classic', 'unless it tolerates the system pool', ADD_ON, 'fits', []],
  ['aks-automatic-classic', 'which may be arm64', { ...ADD_ON, ...X86 }, 'may-fail', ['error image-platform-mismatch']],
  ['aks-system-only', 'a plain pod has no node', {}, 'unschedulable', ['error untolerated-taint']],
  ['aks-arm64', 'user nodes are arm64', X86, 'cannot-start', ['error image-platform-mismatch']],
  ['aks-windows', 'a pod may land on Windows', {}, 'may-fail', ['error image-platform-mismatch']],
  ['gke-arm', 'a pod that asks for Arm is given the toleration', ON_ARM, 'fits', []],
  ['gke-arm', 'any other stays on x86', X86, 'fits', []],
  ['gke-autopilot', 'Arm is for pods that ask', ON_ARM, 'needs-scale-up', [WAITS]],
  ['gke-autopilot', 'and no others', { ...X86, tolerations: [{ operator: 'Exists' }] }, 'needs-scale-up', [WAITS]],
  [
    'gke-autopilot',
    'an Arm machine family asks too',
    { ...X86, ...selecting('cloud.google.com/machine-family', 'c4a') },
    'cannot-start',
    ['error image-platform-mismatch', WAITS],
  ],
  [
    'gke-autopilot',
    'another family does not',
    { ...X86, ...selecting('cloud.google.com/machine-family', 'n4') },
    'needs-scale-up',
    [WAITS],
  ],
  ...['autopilot-arm', 'autopilot-arm-spot'].map((name) => [
    'gke-autopilot',
    `the class ${name} alone selects Arm`,
    { ...X86, ...selecting('cloud.google.com/compute-class', name) },
    'cannot-start',
    ['error image-platform-mismatch', WAITS],
  ]),
  [
    'raspberry-pi',
    "no node has another provider's label",
    selecting('kubernetes.azure.com/mode', 'user'),
    'fits',
    ['warning selector-mismatch'],
  ],
  ['raspberry-pi', "a node may have a label of the user's", selecting('disk', 'ssd'), 'fits', []],
  ['eks-auto-mode', 'general nodes are amd64', X86, 'needs-scale-up', [WAITS]],
  [
    'eks-auto-mode',
    'system ones may not be',
    { ...ADD_ON, ...X86 },
    'may-fail',
    ['error image-platform-mismatch', WAITS],
  ],
  ['typhoon-hybrid', 'nothing adds the toleration', ON_ARM, 'unschedulable', ['error untolerated-taint']],
  ['kubespray-armv7', 'arm64 is not 32-bit Arm', ON_ARM, 'unschedulable', ['error arch-mismatch']],
])('on %s, %s', async (preset, _, pod, verdict, expected) => {
  const { findings, placements } = await checkObjects(preset, [workload({ pod })]);
  const found = findings
    .filter(({ rule }) => rule !== 'needless-arch-pin')
    .map(({ level, rule }) => `${level} ${rule}`);
  expect({ found: found.sort(), verdict: placements[0].verdict }).toEqual({ found: expected, verdict });
});

test('on gke-arm, a DaemonSet that asks for nothing misses the Arm nodes', async () => {
  const { findings } = await checkObjects('gke-arm', [workload({ kind: 'DaemonSet' })]);
  expect(findings.map(({ rule }) => rule)).toEqual(['daemonset-gap']);
});
