import type { SpawnedPodKind } from '../../model/workload.ts';
import { SOLVER_ADVICE, SOLVER_SELECTOR } from './issuers.ts';

export interface SpawnedRow extends SpawnedPodKind {
  /** The release's ACME Issuers say where it runs. */
  placedByIssuers?: boolean;
  /** It is a sidecar of every workload of this API group. */
  sidecarOfGroup?: string;
  /** It is a sidecar of the pods in a namespace that has one of these labels, unless they opt out. `*` is any value. */
  sidecarOfNamespaces?: Record<string, string>;
  /** Its container's name. A pod that brings this container with an image of its own gets no other. */
  container?: string;
  /** The pod annotation that overrides its image. */
  imageAnnotation?: string;
}

export const ISTIO_SIDECAR: SpawnedRow = {
  name: 'Istio sidecar',
  sidecarOf: { 'sidecar.istio.io/inject': 'true' },
  sidecarOfNamespaces: { 'istio-injection': 'enabled', 'istio.io/rev': '*' },
  container: 'istio-proxy',
  imageAnnotation: 'sidecar.istio.io/proxyImage',
};

export const SPAWNED_KINDS: SpawnedRow[] = [
  {
    name: 'HTTP-01 solver pod',
    flag: '--acme-http01-solver-image',
    nodeSelector: SOLVER_SELECTOR,
    placedByIssuers: true,
    advice: SOLVER_ADVICE,
  },
  {
    name: 'Dapr sidecar',
    env: 'SIDECAR_IMAGE',
    sidecarOf: { 'dapr.io/enabled': 'true' },
    container: 'daprd',
    imageAnnotation: 'dapr.io/sidecar-image',
  },
  {
    name: 'config-reloader sidecar',
    flag: '--prometheus-config-reloader',
    sidecarOfGroup: 'monitoring.coreos.com',
    container: 'config-reloader',
  },
  ISTIO_SIDECAR,
];
