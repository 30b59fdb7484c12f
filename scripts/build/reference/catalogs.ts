// What arch-lint knows out of the box: the presets, the kinds that hold pods, and the pods that operators start.
import { uniq } from 'es-toolkit';
import { kindTable } from '../../../src/analysis/workloads/kinds.ts';
import { SPAWNED_KINDS } from '../../../src/analysis/workloads/spawned-kinds.ts';
import { presetNames } from '../../../src/config/profile/catalog.ts';
import { resolvePreset } from '../../../src/config/profile-files/read.ts';
import { formatPlatform } from '../../../src/model/platform.ts';
import type { Pool } from '../../../src/model/profile.ts';
import { groupBy } from '../../../src/support/data.ts';
import { code, table, writePage } from './page.ts';

function poolText({ name, platforms, taints, reserved }: Pool): string {
  const traits = [
    platforms.map(formatPlatform).join(' or '),
    ...taints.map(({ key }) => `tainted ${code(key)}`),
    ...(reserved ? ['reserved'] : []),
  ];
  return `${code(name)} (${traits.join(', ')})`;
}

export function writePresetList(): void {
  const presets = presetNames().map((name) => resolvePreset(name));
  const refusalsOf = (admission: object = {}) =>
    Object.entries(admission)
      .filter(([key, entry]) => key !== 'excludedNamespaces' && (entry as { level?: string }).level !== 'off')
      .map(([key]) => code(key));
  writePage('presets', 'the files in profiles', [
    '# Presets',
    `\`arch-lint profile show NAME\` prints a preset in full, with its date and sources. A reserved pool is kept for the platform.
[A profile's fields](profile-fields.md#admission) explains each refusal.`,
    table(
      ['Preset', 'Is', 'Kubernetes', 'Pools', 'Refusals'],
      presets.map(({ name, description = '', kubernetesVersion = '', pools, admission }) => [
        code(name),
        description,
        kubernetesVersion,
        pools.map(poolText).join(', '),
        refusalsOf(admission).join(', '),
      ]),
    ),
  ]);
}

export function writeWorkloadKinds(): void {
  const groups = groupBy([...kindTable([]).values()].flat(), ({ group }) => group || 'core');
  writePage('workloads', 'the tables in src/analysis/workloads', [
    '# Kinds that hold pods',
    `Kinds are matched on API group and name, in any version. You can [add your own](custom-policies.md#workload-kinds).`,
    table(
      ['Group', 'Kinds'],
      [...groups].map(([group, rows]) => [code(group), uniq(rows.map(({ kind }) => kind)).join(', ')]),
    ),
    `A HorizontalPodAutoscaler or a KEDA ScaledObject replaces a workload's replicas with its minimum. Where an operator completes
a pod, only the images that the resource names are checked, and the pod's size is a lower bound.`,
    '## Pods that operators start',
    `No template shows these pods, and they inherit nothing from their operator. \`spawned-pod-mismatch\` checks their images, and
their placement where that is known.`,
    table(
      ['Pod', 'Image from'],
      [
        ...SPAWNED_KINDS.map(({ name, flag, env, imageAnnotation }) => [
          name,
          [flag, env, imageAnnotation].flatMap((setting) => (setting ? code(setting) : [])).join(', ') +
            (flag || env ? '' : ", or else its injector's ConfigMap"),
        ]),
        ['Any other', '`--*-image`, `*_IMAGE`, `*_IMAGE_NAME`, `RELATED_IMAGE_*`'],
      ],
    ),
    `A pod of unknown placement is taken to reach every untainted node, and every node that its operator can reach. It may never
run, so its image causes no finding when it is missing or unverified.`,
  ]);
}
