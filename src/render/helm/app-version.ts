import type { ChartRelease } from '../../model/release.ts';
import { isMapping } from '../../support/data.ts';
import { decodeText } from '../../support/text.ts';
import { YamlEditor } from '../../support/yaml/edit/edit.ts';
import { applySplices } from '../../support/yaml/edit/splices.ts';
import { documentOf } from '../../support/yaml/place.ts';

/** The chart as `helm package --version --app-version` would leave it. That changes no subchart. */
export function asPackaged({ chart, version, appVersion }: ChartRelease): ChartRelease['chart'] {
  const stated = Object.entries({ version, appVersion }).filter(([, value]) => value);
  if (stated.length === 0) return chart;
  const text = decodeText(chart.contents.get('Chart.yaml')?.() ?? Buffer.of());
  // Helm reports a Chart.yaml that is no mapping.
  if (!isMapping(documentOf({ text }).value)) return chart;
  const splices = new YamlEditor(text).splices(stated.map(([key, value]) => ({ op: 'set', path: [key], value })));
  const packaged = Buffer.from(applySplices(text, splices));
  return { ...chart, contents: new Map(chart.contents).set('Chart.yaml', () => packaged), rendersInPlace: false };
}
