import { stringify } from 'yaml';
import { ChartOutline } from '../../../../src/render/helm/outline/outline.ts';
import { chartTree } from '../../../../src/render/helm/tree.ts';
import { chartRelease } from '../../../../src/render/helm/values.ts';
import { DEFAULT_LIMITS } from '../../../../src/support/limits.ts';

/** The outline of a chart that exists only in memory, and that of its templates/a.yaml. */
export function outlined(template, values = {}, more = {}) {
  const files = { 'Chart.yaml': { name: 'demo' }, 'values.yaml': values, 'templates/a.yaml': template, ...more };
  const contents = new Map(
    Object.entries(files).map(([name, own]) => [
      name,
      () => Buffer.from(typeof own === 'string' ? own : stringify(own)),
    ]),
  );
  const chart = chartTree({ contents }, { files: { limits: DEFAULT_LIMITS }, outsideSchemas: [] });
  const outline = new ChartOutline(
    chartRelease({ chart, name: 'web', namespace: 'default', given: [], set: [], setString: [] }),
  );
  return { outline, template: outline.of(outline.templates.find(({ name }) => name === 'templates/a.yaml')) };
}
