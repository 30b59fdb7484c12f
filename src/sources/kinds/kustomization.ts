import { kustomizationIn } from '../../render/kustomize/kustomization.ts';
import type { SourceKind } from './kind.ts';

export const kustomizationKind: SourceKind = {
  name: 'kustomization',
  identify: (target) => (kustomizationIn(target) ? target : undefined),
  async releases({ path: folder, scenarios }, files, settings) {
    const { withHelmCharts } = await import('../declared/helm-charts.ts');
    const all = await Promise.all(
      scenarios.map(({ name, namespace }) =>
        withHelmCharts({ kind: 'kustomization', scenario: name, namespace, folder, files }, settings),
      ),
    );
    return {
      releases: all.flatMap(({ releases }) => releases),
      unchecked: all.flatMap(({ unchecked = [] }) => unchecked),
    };
  },
};
