import { readObjects } from '../../../src/render/objects/read.ts';
import { inventoryOf } from '../../../src/analysis/workloads/inventory.ts';
import { checkObjects, toYaml } from '../../support/project.js';

export const ARCH = 'kubernetes.io/arch';
export const X86_ONLY = { pools: [{ name: 'x86', arch: 'amd64' }] };
export const ARM_ONLY = { pools: [{ name: 'arm', arch: 'arm64' }] };
export const MIXED = { pools: [...X86_ONLY.pools, ...ARM_ONLY.pools] };

export function resource(apiVersion, kind, spec, metadata) {
  return { apiVersion, kind, metadata: { name: 'app', ...metadata }, spec };
}

export function configMap(name, data) {
  return { apiVersion: 'v1', kind: 'ConfigMap', metadata: { name }, data };
}

export function requiredNodes(...matchExpressions) {
  return {
    nodeAffinity: { requiredDuringSchedulingIgnoredDuringExecution: { nodeSelectorTerms: [{ matchExpressions }] } },
  };
}

export function normalise(objects, settings) {
  const rendered = readObjects(toYaml(objects), 'default', 'app.yaml');
  const release = inventoryOf(rendered, { namespace: 'default', ci: false }, { kinds: [], spawned: [], ...settings });
  return { ...release, workloads: release.resources.flatMap(({ workloads }) => workloads) };
}

/** One rule's findings, each with the text of its line. */
export async function findingsOf(rule, profile, objects, options) {
  const report = await checkObjects(profile, objects, options);
  return report.findings
    .filter((finding) => finding.rule === rule)
    .map((finding) => ({ ...finding, name: finding.object.name, line: report.lineAt(finding.location).trim() }));
}
