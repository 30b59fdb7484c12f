import { labelsAt, listAt, mappingAt, qualifiedKindOf } from '../../model/fields.ts';
import { objectName } from '../../model/object.ts';
import type { AcmeSolver } from '../../model/release-data.ts';
import type { Resource } from '../../model/workload.ts';

const ISSUER = /^(?:Cluster)?Issuer\.(?:cert-manager\.io|certmanager\.k8s\.io)$/;
const SOLVERS = ['spec', 'acme', 'solvers'];

export const SOLVER_SELECTOR = { 'kubernetes.io/os': 'linux' };
export const SOLVER_ADVICE =
  "Set its nodeSelector and tolerations in the Issuer's spec.acme.solvers[].http01.ingress.podTemplate.spec.";

/** Whether this is an Issuer or ClusterIssuer that lists ACME solvers. */
export function isAcmeIssuer({ rendered: { reference, object } }: Resource): boolean {
  return ISSUER.test(qualifiedKindOf(reference)) && listAt(object, SOLVERS).length > 0;
}

export function solversOf({ rendered: { reference, object } }: Resource): AcmeSolver[] {
  return listAt(object, SOLVERS).flatMap((solver, index) => {
    const route = ['ingress', 'gatewayHTTPRoute'].find((name) => mappingAt(solver, ['http01', name]));
    if (!mappingAt(solver, ['http01'])) return [];
    const path = [...SOLVERS, index, 'http01', route ?? 'ingress', 'podTemplate', 'spec'];
    const spec = {
      nodeSelector: { ...SOLVER_SELECTOR, ...labelsAt(object, [...path, 'nodeSelector']) },
      tolerations: listAt(object, [...path, 'tolerations']),
      affinity: mappingAt(object, [...path, 'affinity']),
    };
    return { name: `an HTTP-01 solver pod for ${objectName(reference)}`, spec, advice: SOLVER_ADVICE, path };
  });
}
