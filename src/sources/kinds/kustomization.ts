import { kustomizationIn } from '../../render/kustomize/kustomization.ts';
import { withHelmCharts } from '../declared/helm-charts.ts';
import type { SourceKind } from './kind.ts';

export const kustomizationKind: SourceKind = {
  name: 'kustomization',
  identify: (target) => (kustomizationIn(target) ? target : undefined),
  async releases({ path: folder, scenarios }, files, settings) {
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
