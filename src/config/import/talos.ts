// Talos' machine configs. They hold the cluster's keys, none of which is read.
import { uniq } from 'es-toolkit';
import { type Mapping, valueAt } from '../../support/data.ts';
import type { WrittenProfile } from '../profile/schema.ts';
import { labelsAt, writtenList, mappingAt, writtenText, writtenTexts } from './fields.ts';
import {
  ARCH_ASSUMED,
  HOSTNAME_LABEL,
  type Imported,
  type ImportedPool,
  lastingTaintsAt,
  taintsInMapping,
} from './pools.ts';

const CONTROL_PLANE = 'node-role.kubernetes.io/control-plane';

export const isTalosConfig = (value: Mapping) =>
  value.version === 'v1alpha1' && writtenText(value, ['machine', 'type']) !== undefined;

function admissionOf(config: Mapping): WrittenProfile['admission'] {
  const plugin = writtenList(config, ['cluster', 'apiServer', 'admissionControl']).find(
    (own) => writtenText(own, ['name']) === 'PodSecurity',
  );
  const enforce = writtenText(plugin, ['configuration', 'defaults', 'enforce']);
  if (enforce !== 'baseline' && enforce !== 'restricted') return undefined;
  return {
    podSecurity: { enforce },
    excludedNamespaces: writtenTexts(plugin, ['configuration', 'exemptions', 'namespaces']),
  };
}

/** A config with a host name is one node's; any other may be applied to many. */
export function importTalos(config: Mapping): Imported {
  const machine = mappingAt(config, ['machine']);
  const isControlPlane = writtenText(machine, ['type']) !== 'worker';
  const isOpen = ['allowSchedulingOnControlPlanes', 'allowSchedulingOnMasters'].some(
    (field) => valueAt(config, ['cluster', field]) === true,
  );
  const host = writtenText(machine, ['network', 'hostname']);
  const pool: ImportedPool = {
    name: host ?? (isControlPlane ? 'control-plane' : 'workers'),
    arch: 'amd64',
    nodes: host ? 1 : undefined,
    labels: {
      ...(isControlPlane && { [CONTROL_PLANE]: '' }),
      ...(host && { [HOSTNAME_LABEL]: host }),
      ...labelsAt(machine, ['nodeLabels']),
    },
    taints: uniq([
      ...(isControlPlane && !isOpen ? [`${CONTROL_PLANE}:NoSchedule`] : []),
      ...taintsInMapping(machine, ['nodeTaints']),
      ...lastingTaintsAt(machine, ['kubelet', 'extraConfig', 'registerWithTaints']),
    ]),
    remarks: [ARCH_ASSUMED],
  };
  return {
    pools: [pool],
    versions: [writtenText(machine, ['kubelet', 'image'])?.split(':').at(-1)],
    fields: { admission: admissionOf(config) },
  };
}
