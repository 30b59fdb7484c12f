import { existsSync } from 'node:fs';
import path from 'node:path';
import { memoize } from 'es-toolkit';
import type { GivenValues } from '../../model/chart.ts';
import type { Release, Scenario, Source } from '../../model/release.ts';
import type { Installation, Settings } from '../../model/settings.ts';
import { loadChart } from '../../render/helm/load.ts';
import { chartRelease, valuesAt, valuesFromFile } from '../../render/helm/values.ts';
import type { Files } from '../../support/files.ts';
import { displayPath, isInside } from '../../support/paths.ts';
import { readDocuments } from '../../support/yaml/place.ts';

/** The files and folders of a chart that mean nothing without it. */
const PART_OF_CHART =
  /^(?:(?:templates|ci)(?:\/|$)|(?:Chart|requirements)\.(?:yaml|lock)$|values[^/]*\.(?:ya?ml|json)$)/;

/** The chart that `target` is, or is a part of: editors and hooks name the file that changed. */
export function chartAt(target: string, root: string): string | undefined {
  for (let folder = target; isInside(root, folder); folder = path.dirname(folder)) {
    const isChart = existsSync(path.join(folder, 'Chart.yaml'));
    if (isChart) return folder === target || PART_OF_CHART.test(displayPath(folder, target)) ? folder : undefined;
    if (folder === path.dirname(folder)) break;
  }
  return undefined;
}

/** Gives a scenario's values files and inline values, the lowest first. Scenarios share what they have in common. */
export function givenValuesReader(files: Files): (scenario: Installation & Pick<Scenario, 'ciFile'>) => GivenValues[] {
  const fromFile = memoize((file: string) => valuesFromFile(file, 'user', files.forNamed(file)));
  const topOf = memoize((name: string) => {
    const file = path.resolve(files.cwd, name);
    return readDocuments(file, files.forNamed(file)).find(({ value }) => value);
  });
  return ({ ciFile, valueFiles, inlineValues = [] }) => {
    const inlineAbove = (count: number) =>
      inlineValues
        .filter(({ filesBelow }) => filesBelow === count)
        .flatMap(({ file, keys }) => topOf(file)?.at(...keys) ?? [])
        .map(valuesAt);
    return [
      ...(ciFile ? [valuesFromFile(ciFile, 'ci', files)] : []),
      ...inlineAbove(0),
      ...valueFiles.flatMap((file, index) => [fromFile(file), ...inlineAbove(index + 1)]),
    ];
  };
}

/** One for each scenario. */
export async function chartReleases(
  { path: where, scenarios }: Pick<Source, 'path' | 'scenarios'>,
  files: Files,
  settings: Settings,
): Promise<Release[]> {
  const chart = await loadChart(where, files, settings);
  const valuesOf = givenValuesReader(files);
  return scenarios.map((scenario) => {
    const { name, releaseName, namespace, set, setString, optional, appVersion } = scenario;
    const fields = { namespace, set, setString, optional, appVersion };
    return chartRelease({ ...fields, scenario: name, name: releaseName, chart, given: valuesOf(scenario) });
  });
}
