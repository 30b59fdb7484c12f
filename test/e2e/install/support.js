import { checkObjects, workload } from '../../support/project.js';

export { apart, beside, HOSTNAME, pool, saying, ZONE } from '../placement/support.js';

export const nodes = (count, more) => ({ pools: [{ name: 'work', arch: 'amd64', nodes: count }], ...more });

export const hook = (events, weight, policy) => ({
  annotations: {
    'helm.sh/hook': events,
    ...(weight !== undefined && { 'helm.sh/hook-weight': String(weight) }),
    ...(policy && { 'helm.sh/hook-delete-policy': policy }),
  },
});

export const core = (kind, name, body, metadata) => ({
  apiVersion: 'v1',
  kind,
  metadata: { name, ...metadata },
  ...body,
});

export const claimSpec = (more) => ({
  accessModes: ['ReadWriteOnce'],
  resources: { requests: { storage: '2Gi' } },
  ...more,
});

export const claim = (spec, metadata) => core('PersistentVolumeClaim', 'data', { spec: claimSpec(spec) }, metadata);

export const claimTemplates = (spec) => ({
  volumeClaimTemplates: [{ metadata: { name: 'data' }, spec: claimSpec(spec) }],
});

export const mounting = (more) => ({
  containers: [{ volumeMounts: [{ name: 'data', mountPath: '/data' }] }],
  volumes: [{ name: 'data', persistentVolumeClaim: { claimName: 'data' } }],
  ...more,
});

export const quota = (hard, more, metadata) => core('ResourceQuota', 'budget', { spec: { hard, ...more } }, metadata);

export const sized = (requests, limits, more) => ({ containers: [{ resources: { requests, limits } }], ...more });

export const RECREATE = { strategy: { type: 'Recreate' } };

/**
 * Checks workloads (as for `workload`) and whole objects. `found` has "level rule object" for each error and warning;
 * `text` and `line` are the first one's; `verdict`, `pools` and `fit` are the first workload's.
 */
export async function install(profile, items, options) {
  const objects = JSON.parse(JSON.stringify(items.map((each) => (each.apiVersion ? each : workload(each)))));
  const report = await checkObjects(profile, objects, options);
  const findings = report.findings.filter(({ level }) => level !== 'notice');
  const [first] = findings;
  const [placement] = report.placements;
  return {
    found: findings.map(({ level, rule, object }) => `${level} ${rule} ${object.name}`).sort(),
    text: first?.message,
    line: first && report.lineAt(first.location).trim(),
    verdict: placement?.verdict,
    pools: placement?.pools,
    fit: placement?.replicas?.fit,
  };
}

export const QUIET = { found: [] };

/** Declares one test for each `[name, profile, objects, expected]`. */
export function cases(rows) {
  test.each(rows)('%s', async (_, profile, objects, expected) => {
    expect(await install(profile, objects)).toMatchObject(expected);
  });
}
