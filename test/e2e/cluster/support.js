import { check } from '../../support/library.js';
import { project, workload } from '../../support/project.js';
import { application } from '../gitops/support.js';

export const pool = (name, nodes, more) => ({
  name,
  arch: 'amd64',
  nodes,
  labels: { pool: name },
  allocatable: { cpu: 4, memory: '16Gi' },
  ...more,
});

/** A workload whose pods each request this much CPU. */
export const using = (name, cpu, { pod, ports, kind = 'Deployment', ...more } = {}) =>
  workload({
    kind,
    name,
    ...(kind === 'Deployment' && { strategy: { type: 'Recreate' } }),
    pod: { containers: [{ resources: { requests: { cpu } }, ports }], ...pod },
    ...more,
  });

export const budget = (name, app, spec) => ({
  apiVersion: 'policy/v1',
  kind: 'PodDisruptionBudget',
  metadata: { name },
  spec: { selector: app ? { matchLabels: { app } } : {}, ...spec },
});

export const autoscaler = (name, minReplicas) => ({
  apiVersion: 'autoscaling/v2',
  kind: 'HorizontalPodAutoscaler',
  metadata: { name },
  spec: { scaleTargetRef: { apiVersion: 'apps/v1', kind: 'Deployment', name }, minReplicas, maxReplicas: 20 },
});

/** The files of one cluster: an Application for each entry of `releases`, which deploys those objects. */
export function clusterFiles(releases, cluster = 'prod') {
  const names = Object.keys(releases);
  return {
    [`clusters/${cluster}/apps.yaml`]: names.map((name) => application(name, { path: `${cluster}/${name}` })),
    ...Object.fromEntries(names.map((name) => [`${cluster}/${name}/app.yaml`, releases[name]])),
  };
}

export const clusterOf = (profile, releases, files) =>
  project({ 'nodes.yaml': profile, ...clusterFiles(releases), ...files });

export async function checkCluster(folder, options) {
  const asked = { paths: ['clusters'], profiles: ['nodes.yaml'], offline: true, cache: false, ...options };
  const report = await check({ cwd: folder.dir, ...asked });
  // Rego's $"..." prints this for a missing value.
  expect(JSON.stringify(report)).not.toContain('<undefined>');
  return report;
}
