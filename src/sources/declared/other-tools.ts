// Releases of tools whose rendering we do not follow. Each is named as unchecked, so that its pods do not pass unseen.
import path from 'node:path';
import { escapeRegExp } from 'es-toolkit';
import type { Files } from '../../support/files.ts';
import { Field } from './field.ts';
import type { ReleaseKind } from './kind.ts';

const FLEET = 'fleet.cattle.io';

const TOOLS = [
  { tool: "k3s's Helm controller", groups: ['helm.cattle.io'], kinds: ['HelmChart'] },
  { tool: 'k0s', groups: ['helm.k0sproject.io'], kinds: ['Chart'] },
  { tool: 'Fleet', groups: [FLEET], kinds: ['GitRepo', 'HelmOp', 'Bundle'] },
  { tool: 'Crossplane', groups: ['helm.crossplane.io', 'helm.m.crossplane.io'], kinds: ['Release'] },
  { tool: 'Cluster API', groups: ['addons.cluster.x-k8s.io'], kinds: ['HelmChartProxy'] },
  { tool: 'Sveltos', groups: ['config.projectsveltos.io'], kinds: ['ClusterProfile', 'Profile'] },
  { tool: 'the Flux Operator', groups: ['fluxcd.controlplane.io'], kinds: ['ResourceSet'] },
  { tool: 'kapp-controller', groups: ['kappctrl.k14s.io'], kinds: ['App'] },
  { tool: 'kapp-controller', groups: ['packaging.carvel.dev'], kinds: ['PackageInstall'] },
];

export const RELEASES_OF_OTHER_TOOLS = TOOLS.flatMap(({ tool, groups, kinds }) => {
  const open: ReleaseKind['open'] = (declared) => {
    throw declared.at('kind').unchecked(`${tool} renders it`);
  };
  return groups.flatMap((group) => kinds.map((kind): ReleaseKind => ({ group, kind, open })));
});

/** The source of a pattern for their API versions. */
export const API_OF_OTHER_TOOLS = `(?:${TOOLS.flatMap(({ groups }) => groups.map(escapeRegExp)).join('|')})/v\\d`;

/** Whether it is a fleet.yaml that changes what its folder would install as it stands. */
export function isFleetBundle(file: string, files: Files): boolean {
  return (
    /^fleet\.ya?ml$/.test(path.basename(file)) && /^(?:helm|kustomize|targetCustomizations) *:/m.test(files.text(file))
  );
}

export function fleetBundle(file: string, files: Files): Field {
  const name = files.name(file);
  const reference = { apiVersion: `${FLEET}/v1alpha1`, kind: 'Bundle', namespace: '', name };
  return new Field({ reference, object: { name }, writers: () => [], standIn: { file: name, line: 1 } });
}
