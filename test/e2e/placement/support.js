import { checkObjects, workload } from '../../support/project.js';

export const ARCH = 'kubernetes.io/arch';
export const HOSTNAME = 'kubernetes.io/hostname';
export const ZONE = 'topology.kubernetes.io/zone';
export const CRITICAL = 'CriticalAddonsOnly=true:NoSchedule';
export const OWN_PODS = { labelSelector: { matchLabels: { app: 'app' } } };

const REQUIRED = 'requiredDuringSchedulingIgnoredDuringExecution';

export const pool = (name, fields) => ({ name, arch: 'amd64', nodes: 2, ...fields });

export const expression = (key, operator, ...values) => ({ key, operator, ...(values.length > 0 && { values }) });

/** Required node affinity with one term for each list of expressions. */
export const requiring = (...terms) => ({
  affinity: {
    nodeAffinity: { [REQUIRED]: { nodeSelectorTerms: terms.map((matchExpressions) => ({ matchExpressions })) } },
  },
});

const podTerm = (kind) => (topologyKey, fields) => ({
  affinity: { [kind]: { [REQUIRED]: [{ topologyKey, ...OWN_PODS, ...fields }] } },
});

export const apart = podTerm('podAntiAffinity');

export const beside = podTerm('podAffinity');

export const spread = (topologyKey, fields) => ({
  topologySpreadConstraints: [{ topologyKey, maxSkew: 1, whenUnsatisfiable: 'DoNotSchedule', ...OWN_PODS, ...fields }],
});

export const requesting = (requests) => ({ containers: [{ resources: { requests } }] });

/**
 * Checks workloads (as for `workload`, or whole objects) on a preset or on a list of pools. The result has the first
 * workload's placement, the errors and warnings, and the first one's text.
 */
export async function place(pools, ...workloads) {
  const objects = workloads.map((each) => (each.apiVersion ? each : workload(each)));
  const report = await checkObjects(Array.isArray(pools) ? { pools } : pools, JSON.parse(JSON.stringify(objects)));
  const findings = report.findings.filter(({ level }) => level !== 'notice');
  const [placement] = report.placements;
  return {
    ...placement,
    fit: placement.replicas?.fit,
    rules: findings.map(({ rule }) => rule),
    message: findings[0]?.message,
    line: findings[0] && report.lineAt(findings[0].location),
    report,
  };
}

export const saying = (text) => expect.stringContaining(text);
