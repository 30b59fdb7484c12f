import { type Violation, isRenderedChart, type RenderedChart } from '../../model/analysis.ts';
import { wholeObject } from '../../model/object.ts';
import type { RenderContext } from '../../model/release.ts';
import { groupBy, valueAt } from '../../support/data.ts';
import type { Place } from '../../support/errors.ts';
import { documentOf } from '../../support/yaml/place.ts';
import { chartProbe } from '../render/runner.ts';

/** Charts parse their appVersion and cut it short, so this has to be a version, whose first part is enough to tell. */
const MAJOR = '7391';

export const APP_VERSION_HINT =
  "The tag comes from the chart's appVersion. If you set that when you package the chart, give it with --app-version.";

async function tracedIn(rendering: RenderedChart, violations: Violation[], context: RenderContext) {
  const { release } = rendering;
  const metadata = release.chart.charts[0].files.get('Chart.yaml');
  if (release.appVersion || !metadata?.path) return [];
  const objects = violations.flatMap(({ resource }) => resource?.rendered ?? []);
  const packaged = { ...rendering, release: { ...release, appVersion: `${MAJOR}.0.0` } };
  const counterparts = await chartProbe(packaged, context, objects).render({});
  const place = documentOf({ text: metadata.text(), path: metadata.path }).at('appVersion').place();
  return violations.flatMap((violation): [Violation, Place][] => {
    const probed = violation.resource && counterparts?.get(violation.resource.rendered);
    return place && probed && String(valueAt(wholeObject(probed), violation.path)).includes(MAJOR)
      ? [[violation, place]]
      : [];
  });
}

/** The line of `appVersion`, for each finding about an image's tag that a render proves to come from there. */
export async function tagsFromAppVersion(violations: Violation[], context: RenderContext) {
  const aboutTags = violations.filter(({ piece }) => piece === 'tag');
  const traced = [...groupBy(aboutTags, ({ rendering }) => rendering)].map(async ([rendering, own]) =>
    isRenderedChart(rendering) ? tracedIn(rendering, own, context) : [],
  );
  return new Map((await Promise.all(traced)).flat());
}
