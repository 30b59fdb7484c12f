import { kustomizationIn } from '../../render/kustomize/kustomization.ts';
import type { SourceKind } from './kind.ts';

export const kustomizationKind: SourceKind = {
  name: 'kustomization',
  identify: (target) => (kustomizationIn(target) ? target : undefined),
  releases: ({ path: folder, scenarios }, files) =>
    scenarios.map(({ name, namespace }) => ({ kind: 'kustomization', scenario: name, namespace, folder, files })),
};
