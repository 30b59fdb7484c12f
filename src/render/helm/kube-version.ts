// `helm install` holds a chart's kubeVersion to the cluster's whole version. `helm template` may drop the suffix first.
import type { ChartRelease, RenderContext, RenderTarget } from '../../model/release.ts';
import { InputError } from '../../support/errors.ts';
import { displayPath } from '../../support/paths.ts';
import { documentOf } from '../../support/yaml/place.ts';
import { isWithin } from './metadata.ts';

const PRE_RELEASE = /[\dx*]-\w/i;

/** A suffix such as -eks-4f2d1a makes a pre-release, which only a range that names a pre-release can include. */
export function refuseExcludedSuffix(
  { chart, controller }: ChartRelease,
  { kubeVersion }: RenderTarget,
  { cwd }: RenderContext['settings'],
): void {
  const file = chart.charts[0].files.get('Chart.yaml');
  if (controller?.sync || !file || !/^v?[\d.]+-/.test(kubeVersion)) return;
  const field = documentOf({ text: file.text(), name: displayPath(cwd, file.path ?? 'Chart.yaml') }).at('kubeVersion');
  const range = field.text().trim();
  if (range === '' || range.split('||').some((part) => PRE_RELEASE.test(part) && isWithin(kubeVersion, part))) return;
  throw new InputError(
    `helm install refuses the chart: its kubeVersion ${range} excludes Kubernetes ${kubeVersion}.\n` +
      "Helm takes the vendor's suffix for a pre-release. In Chart.yaml, end each bound with -0, as in >=1.25.0-0.",
    file.path ? field.location() : controller?.location(),
  );
}
