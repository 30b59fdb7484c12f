import { execFile } from 'node:child_process';
import { toolPath } from '../../support/tools.js';

/** Helm 3 patches on the client, and Helm 4 applies on the server. */
export const HELMS = ['helm3', 'helm'];

/** Resolves to Helm's complaint, or to nothing if it went well. */
export function runHelm(helm, { kubeconfig }, args) {
  const flags = ['--kubeconfig', kubeconfig, '--qps=1000', '--burst-limit=1000', '--disable-openapi-validation'];
  return new Promise((resolve) =>
    execFile(toolPath(helm), [...args, ...flags], { maxBuffer: Infinity }, (error, _, stderr) =>
      resolve(error ? stderr : undefined),
    ),
  );
}

/** Does what the volume controller would, which is not running. */
export async function bindClaims(api, namespace) {
  const url = `/api/v1/namespaces/${namespace}/persistentvolumeclaims`;
  for (const claim of (await api.call('GET', url)).items) {
    const status = { phase: 'Bound', capacity: claim.spec.resources.requests };
    await api.call('PUT', `${url}/${claim.metadata.name}/status`, { ...claim, status });
  }
}
