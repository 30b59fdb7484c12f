import { loadChartTree } from '../chart/tree.ts';
import type { ChartTree, Place, Values } from '../chart/types.ts';
import { loadValues, winnerOf } from '../chart/values.ts';
import { withWorkbench, type Workbench } from '../chart/workbench.ts';
import type { Settings } from '../settings/types.ts';
import type { RenderedObject } from '../source/types.ts';
import { groupBy, memoize } from '../support/data.ts';
import type { Assessment, Detection, Rendering } from '../types.ts';
import { orElse } from './attempt.ts';
import { renderedField, samePath } from './field.ts';
import { traceSwitches } from './switches.ts';
import { findTemplateLines, type Mark, type TemplateLine, templatePlace } from './template-lines.ts';
import { traceValues } from './trace.ts';
import type { Feed, Located, Origin, Target } from './types.ts';
import { decisiveFeed, valuePlace } from './value-lines.ts';

/** A detection, the render in which to look for it, its field, and the fields that its remedies change. */
interface Inquiry {
  detection: Detection;
  rendering: Rendering;
  target: Target;
  remedied: Target[];
}

/** Checksums of random secrets differ from render to render. */
function identityOf({ text, pathInDocument }: RenderedObject): string {
  return pathInDocument.join() + text.replace(/\b[0-9a-f]{40,}\b/g, '');
}

/** Profiles with different Kubernetes versions mostly render the same objects, and those are looked for once. */
function inquiriesOf({ detections }: Assessment): Inquiry[] {
  const byRendering = [...groupBy(detections, ({ rendering }) => rendering)].sort(([, a], [, b]) => b.length - a.length);
  const renderings = byRendering.flatMap(([rendering]) => rendering ?? []);
  const objectsOf = memoize(({ members }: Rendering) => new Map(members.map(({ rendered }) => [identityOf(rendered), rendered])));
  const targetsOf = memoize((rendered: RenderedObject) => memoize((key: string): Target => ({ rendered, path: JSON.parse(key) as Target['path'] })));

  return detections.flatMap((detection) => {
    const { member, rendering: own, path, remedies } = detection;
    if (!member || !own) return [];
    const twinIn = (other: Rendering) =>
      other === own ? member.rendered : other.scenario === own.scenario && objectsOf(other).get(identityOf(member.rendered));
    const rendering = renderings.find(twinIn) ?? own;
    const targetAt = (keys: Target['path']) => targetsOf(twinIn(rendering) || member.rendered)(JSON.stringify(keys));
    const remedied = remedies.flatMap((remedy) => ('path' in remedy ? targetAt(remedy.path) : []));
    return { detection, rendering, target: targetAt(path), remedied };
  });
}

async function traceOrigins(bench: Workbench, tree: ChartTree, rendering: Rendering, inquiries: Inquiry[], settings: Settings) {
  const targets = [...new Set(inquiries.map(({ target }) => target))];
  const traced = settings.fixes ? [...new Set([...targets, ...inquiries.flatMap(({ remedied }) => remedied)])] : [];
  const [lines, feeds] = await Promise.all([
    orElse(new Map<Target, TemplateLine>(), () => findTemplateLines(bench, tree, rendering, targets)),
    orElse(new Map<Target, Feed[]>(), async () => (traced.length > 0 ? traceValues(bench, tree, rendering, traced) : new Map())),
  ]);

  const untracedBooleans = new Map<Target, Mark>();
  for (const [target, { mark }] of lines) {
    if (mark && feeds.get(target)?.length === 0 && typeof renderedField(target).value === 'boolean') untracedBooleans.set(target, mark);
  }
  for (const [target, feed] of await traceSwitches(bench, tree, rendering, untracedBooleans)) feeds.set(target, [feed]);

  return ({ target, remedied }: Inquiry): Origin => ({
    template: lines.get(target)?.place ?? templatePlace(tree, target),
    feeds: [...new Map([target, ...remedied].flatMap((own) => feeds.get(own) ?? []).map((feed) => [JSON.stringify(feed), feed])).values()],
  });
}

/** The values line with the template line as related; else the template line. */
function placesOf(target: Target, origin: Origin, values: () => Values): Located {
  const { template, feeds } = origin;
  const field = renderedField(target);
  const decisive = feeds.length > 0 ? decisiveFeed(field, feeds, values()) : undefined;
  const placeOf = ({ valuePath, lineInValue }: Feed) => valuePlace(values(), valuePath, lineInValue);
  const place = decisive && placeOf(decisive);
  const otherPieces = feeds
    .filter((feed) => feed !== decisive && samePath(feed.path, field.path) && winnerOf(values(), feed.valuePath)?.file)
    .map((feed) => ({ ...(placeOf(feed) as Place), message: `${feed.valuePath.join('.')} is part of it` }));
  if (!place) return { place: template, related: otherPieces, origin };
  const isElsewhere = template && (template.file !== place.file || template.line !== place.line);
  return { place, related: [...(isElsewhere ? [{ ...template, message: 'rendered here' }] : []), ...otherPieces], origin };
}

/** Each render is probed once with markers and once with sentinels, side by side, whatever the number of findings. */
export async function locateInChart(assessment: Assessment, settings: Settings): Promise<Map<Detection, Located>> {
  const tree = await loadChartTree(assessment.source);
  const located = new Map<Detection, Located>();
  const valuesOf = memoize((scenario: Rendering['scenario']) => loadValues(tree, scenario));

  for (const detection of assessment.detections) {
    const { subject, rendering } = detection;
    if (!subject?.valuePath || subject.file) continue;
    const { valuePath } = subject;
    const scenarios = rendering ? [rendering.scenario] : assessment.source.scenarios;
    const places = scenarios.map((scenario) => valuePlace(valuesOf(scenario), valuePath));
    located.set(detection, { place: places.find((place) => place) });
  }

  const inquiries = inquiriesOf(assessment).filter(({ detection }) => !detection.subject);
  if (inquiries.length === 0) return located;
  await withWorkbench(tree, settings, (bench) =>
    Promise.all(
      [...groupBy(inquiries, ({ rendering }) => rendering)].map(async ([rendering, own]) => {
        const originOf = await traceOrigins(bench, tree, rendering, own, settings);
        for (const inquiry of own) {
          located.set(inquiry.detection, placesOf(inquiry.target, originOf(inquiry), () => valuesOf(rendering.scenario)));
        }
      }),
    ),
  );
  return located;
}
