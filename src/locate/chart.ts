import { loadChartTree } from '../chart/tree.ts';
import type { Values } from '../chart/types.ts';
import { loadValues, winnerOf } from '../chart/values.ts';
import { type Probe, withWorkbench } from '../chart/workbench.ts';
import type { Settings } from '../settings/types.ts';
import type { Scenario } from '../source/types.ts';
import { distinct, groupBy, unique } from '../support/data.ts';
import type { Assessment, Detection } from '../types.ts';
import { orElse } from './attempt.ts';
import { renderedField, samePath } from './field.ts';
import { traceIndirect } from './indirect.ts';
import { type Inquiry, inquiriesOf } from './inquiries.ts';
import { findTemplateLines, type TemplateLine, templatePlace } from './template-lines.ts';
import { traceValues } from './trace.ts';
import type { Feed, Located, Origin, Specimen, Target } from './types.ts';
import { decisiveFeed, valuePlace } from './value-lines.ts';

const targetsOf = ({ target, imageHolder }: Inquiry) => (imageHolder ? [target, imageHolder] : [target]);

/** Markers and sentinels are rendered side by side. Only a field that neither explains may cost one more render. */
async function traceOrigins(specimen: Specimen, inquiries: Inquiry[], withValues: boolean) {
  const targets = unique(inquiries.flatMap(targetsOf));
  const traced = unique([...targets, ...inquiries.flatMap(({ remedied }) => remedied)]);
  const untraced = new Map<Target, Feed[]>();
  const [lines, feeds] = await Promise.all([
    orElse(new Map<Target, TemplateLine>(), () => findTemplateLines(specimen, targets)),
    withValues ? orElse(untraced, () => traceValues(specimen, traced)) : untraced,
  ]);

  const unexplained = [...lines].flatMap(([target, { mark }]) =>
    feeds.get(target)?.length === 0 ? { target, mark } : [],
  );
  for (const [target, own] of await traceIndirect(specimen, unexplained)) feeds.set(target, own);

  return (target: Target, remedied: Target[] = []): Origin => {
    const all = [target, ...remedied].flatMap((own) => feeds.get(own) ?? []);
    return {
      template: lines.get(target)?.place ?? templatePlace(specimen.tree, target),
      feeds: distinct(all),
    };
  };
}

/** The values line, with the template line as related; else the template line. */
function placesOf(target: Target, origin: Origin, values: Values): Located {
  const { template, feeds } = origin;
  const field = renderedField(target);
  const decisive = decisiveFeed(field, feeds, values);
  const place = decisive && valuePlace(values, decisive);
  const otherPieces = feeds.flatMap((feed) => {
    const isPiece =
      feed !== decisive &&
      feed.how !== 'unset' &&
      samePath(feed.path, field.path) &&
      winnerOf(values, feed.valuePath)?.file;
    const other = isPiece ? valuePlace(values, feed) : undefined;
    return other ? { ...other, message: `${feed.valuePath.join('.')} is part of it` } : [];
  });
  const isElsewhere = place && template && (template.file !== place.file || template.line !== place.line);
  const related = isElsewhere ? [{ ...template, message: 'rendered here' }, ...otherPieces] : otherPieces;
  return { place: place ?? template, related, origin };
}

async function locateInRender(specimen: Specimen, inquiries: Inquiry[], withValues: boolean) {
  const originOf = await traceOrigins(specimen, inquiries, withValues);
  const locateTarget = async (target: Target, remedied?: Target[]): Promise<Located> => {
    const origin = originOf(target, remedied);
    const inTemplate: Located = { place: origin.template, origin };
    return origin.feeds.length === 0
      ? inTemplate
      : orElse(inTemplate, () => placesOf(target, origin, specimen.values()));
  };
  return Promise.all(
    inquiries.map(async ({ detection, target, remedied, imageHolder }): Promise<[Detection, Located]> => {
      const own = await locateTarget(target, remedied);
      const image = imageHolder && (await locateTarget(imageHolder));
      if (!image?.related?.length || !own.place) return [detection, own];
      const related = [...image.related, { ...own.place, message: 'used here' }];
      return [detection, { place: image.place, related, origin: own.origin }];
    }),
  );
}

export async function locateInChart({ source, detections }: Assessment, settings: Settings) {
  const tree = await loadChartTree(source);
  const valuesOf = (scenario: Scenario) => loadValues(tree, scenario, settings.limits);

  const aboutValues = detections.flatMap((detection): [Detection, Located][] => {
    const valuePath = detection.subject?.valuePath;
    if (!valuePath) return [];
    const scenarios = detection.rendering ? [detection.rendering.scenario] : source.scenarios;
    const places = scenarios.map((scenario) => valuePlace(valuesOf(scenario), { valuePath }));
    return [[detection, { place: places.find((place) => place) }]];
  });

  const inquiries = inquiriesOf(detections.filter(({ subject }) => !subject));
  if (inquiries.length === 0) return new Map(aboutValues);
  const aboutObjects = await withWorkbench(tree, settings, (bench) =>
    Promise.all(
      [...groupBy(inquiries, ({ rendering }) => rendering)].map(([rendering, own]) => {
        const values = () => valuesOf(rendering.scenario);
        const objects = own.flatMap(targetsOf).map(({ rendered }) => rendered);
        const probe = (change: Probe) => bench.probe(rendering, { ...change, objects });
        return locateInRender({ tree, values, probe }, own, settings.fixes);
      }),
    ),
  );
  return new Map([...aboutValues, ...aboutObjects.flat()]);
}
