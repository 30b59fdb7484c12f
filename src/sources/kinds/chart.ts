import { existsSync } from 'node:fs';
import path from 'node:path';
import { memoize } from 'es-toolkit';
import { isPackaged, loadChart } from '../../render/helm/load.ts';
import { chartRelease, valuesFromFile } from '../../render/helm/values.ts';
import { displayPath, isInside } from '../../support/paths.ts';
import type { SourceKind } from './kind.ts';

/** The files and folders of a chart that mean nothing without it. */
const PART_OF_CHART =
  /^(?:(?:templates|ci)(?:\/|$)|(?:Chart|requirements)\.(?:yaml|lock)$|values[^/]*\.(?:ya?ml|json)$)/;

/** The chart that `target` is, or is a part of: editors and hooks name the file that changed. */
function chartAt(target: string, root: string): string | undefined {
  for (let folder = target; isInside(root, folder); folder = path.dirname(folder)) {
    const isChart = existsSync(path.join(folder, 'Chart.yaml'));
    if (isChart) return folder === target || PART_OF_CHART.test(displayPath(folder, target)) ? folder : undefined;
    if (folder === path.dirname(folder)) break;
  }
  return undefined;
}

export const chartKind: SourceKind = {
  name: 'chart',
  identify: (target, files) =>
    chartAt(target, files.root) ?? (isPackaged(target) && files.isFile(target) ? target : undefined),
  async releases({ path: where, scenarios }, files, settings) {
    const chart = await loadChart(where, files, settings);
    const userValues = memoize((file: string) => valuesFromFile(file, 'user', files.forNamed(file)));
    return scenarios.map(({ name, releaseName, ciFile, valueFiles, ...rest }) => {
      const given = [...(ciFile ? [valuesFromFile(ciFile, 'ci', files)] : []), ...valueFiles.map(userValues)];
      return chartRelease({ ...rest, scenario: name, name: releaseName, chart, given });
    });
  },
};
