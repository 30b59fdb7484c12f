import { maxBy, uniq } from 'es-toolkit';
import type { Context } from '../../analysis/context.ts';
import { isRenderedChart, type Violation, type FieldOrigin, type ValueLink } from '../../model/analysis.ts';
import { mentionsArch } from '../../model/arch-names.ts';
import type { Values } from '../../model/chart.ts';
import { placeIn, valueIn, winnerOf } from '../../render/helm/values.ts';
import { distinct, groupBy, isMapping, valueAt } from '../../support/data.ts';
import { orElse } from '../../support/debug.ts';
import { isScalar, samePath, startsWithKeys } from '../../support/keys.ts';
import { type ChartProbe, chartProbe } from '../render/runner.ts';
import { renderedField, type Located, type RenderedField, type Target } from './field.ts';
import { gapInName, isInTag, tagOf, traceIndirect } from './indirect.ts';
import { type LocationRequest, locationRequestsOf } from './requests.ts';
import { findTemplateLines, type TemplateLine, templatePlace } from './template-lines.ts';
import { traceValues } from './trace.ts';

/** Where the value that won Helm's merge is written. Nowhere, if it came from --set. */
function valuePlace(values: Values, { valuePath, lineInValue }: Pick<ValueLink, 'valuePath' | 'lineInValue'>) {
  const layer = winnerOf(values, valuePath);
  const at = placeIn(layer, valuePath);
  if (!at?.file) return layer?.chart?.standIn();
  return { file: at.file, line: lineInValue === undefined ? at.line() : at.lineInText(lineInValue) };
}

/**
 * Of the pieces of a text such as an image: one that names an architecture, else one that overrides a default, else
 * the first; but the tag, where the rule blames that. A registry alone does not decide which image it is.
 */
function decisivePiece(text: string, links: ValueLink[], values: Values, faulty?: Violation['piece']) {
  const pieces = links.map((link) => {
    const [lowest, higher] = values.layers.filter((layer) => valueIn(layer, link.valuePath) !== undefined);
    const piece = String(valueAt(values.merged, link.valuePath));
    return {
      link,
      piece,
      arch: Number(mentionsArch(piece)),
      isTag: Number(faulty !== undefined && isInTag(piece, text)),
      overrides: Number(higher !== undefined || lowest?.role !== 'defaults'),
    };
  });
  const ofTag = pieces.filter(({ isTag }) => isTag);
  if (faulty === 'tag' && tagOf(text) !== undefined) return maxBy(ofTag, ({ piece }) => piece.length)?.link;
  return pieces
    .filter(({ piece, arch }) => arch || !text.includes(`${piece.replace(/\/$/, '')}/`))
    .sort(
      (a, b) =>
        b.arch - a.arch ||
        b.overrides - a.overrides ||
        b.isTag - a.isTag ||
        text.indexOf(a.piece) - text.indexOf(b.piece),
    )[0]?.link;
}

/** A short list, or one item such as a toleration or a match expression: whatever feeds it is the thing to edit. */
function isOneConstraint({ path, value }: RenderedField): boolean {
  const isFlat = (part: unknown) => [part].flat().every(isScalar);
  if (!isMapping(value)) return isFlat(value);
  return typeof path.at(-1) === 'number' && !('image' in value) && Object.values(value).every(isFlat);
}

/** The last link below a field; the list itself, where several of its items are fed. */
function lastLinkBelow(field: RenderedField, links: ValueLink[]): ValueLink | undefined {
  const [last, previous] = links.filter(({ path }) => startsWithKeys(path, field.path)).reverse();
  if (!last || !previous || typeof last.valuePath.at(-1) !== 'number') return last;
  const list = last.valuePath.slice(0, -1);
  return startsWithKeys(previous.valuePath, list) ? { ...last, valuePath: list } : last;
}

/** The link whose value is the one to edit; none where the template wrote the offending part. */
function decisiveLink(field: RenderedField, links: ValueLink[], values: Values, faulty?: Violation['piece']) {
  const empty = links.find(({ path, how }) => how === 'unset' && samePath(path, field.path));
  if (empty && (faulty === 'tag' || gapInName(field) !== undefined) && winnerOf(values, empty.valuePath)) return empty;
  const own = links.filter(({ path, how }) => how !== 'unset' && samePath(path, field.path));
  if (isScalar(field.value))
    return own.find(({ how }) => how !== 'part') ?? decisivePiece(String(field.value), own, values, faulty);
  if (own.length > 0 || field.missing) return own[0];
  return isOneConstraint(field) ? lastLinkBelow(field, links) : undefined;
}

const targetsOf = ({ target, imageHolder }: LocationRequest) => (imageHolder ? [target, imageHolder] : [target]);

/** Markers and tokens are rendered side by side. Only a field that neither explains may cost one more render. */
async function traceOrigins(probe: ChartProbe, requests: LocationRequest[], withValues: boolean) {
  const targets = uniq(requests.flatMap(targetsOf));
  const traced = uniq([...targets, ...requests.flatMap(({ remedied }) => remedied)]);
  const untraced = new Map<Target, ValueLink[]>();
  const [lines, links] = await Promise.all([
    orElse('template lines', new Map<Target, TemplateLine>(), () => findTemplateLines(probe, targets)),
    withValues ? orElse('lines of values', untraced, () => traceValues(probe, traced)) : untraced,
  ]);

  const aboutTags = requests.filter(({ violation }) => violation.piece === 'tag' || violation.wantedPlatforms);
  await traceIndirect(probe, lines, uniq(aboutTags.map(({ target }) => target)), links);

  return (target: Target, remedied: Target[] = []): FieldOrigin => {
    const all = [target, ...remedied].flatMap((own) => links.get(own) ?? []);
    return { template: lines.get(target)?.place ?? templatePlace(probe.tree, target), links: distinct(all) };
  };
}

/** The values line, with the template line as related; else the template line. */
function placesOf(target: Target, origin: FieldOrigin, values: Values, faulty?: Violation['piece']): Located {
  const { template, links } = origin;
  const field = renderedField(target);
  const decisive = decisiveLink(field, links, values, faulty);
  const place = decisive && valuePlace(values, decisive);
  const pieces = links.filter((link) => link !== decisive && link.how !== 'unset' && samePath(link.path, field.path));
  const otherPieces = pieces.flatMap((link) => {
    const other = winnerOf(values, link.valuePath)?.at?.file && valuePlace(values, link);
    return other ? { ...other, message: `${link.valuePath.join('.')} is part of it` } : [];
  });
  const isElsewhere = place && template && (template.file !== place.file || template.line !== place.line);
  const related = isElsewhere ? [{ ...template, message: 'rendered here' }, ...otherPieces] : otherPieces;
  return { place: place ?? template, related, origin };
}

async function locateInRender(probe: ChartProbe, requests: LocationRequest[], withValues: boolean) {
  const originOf = await traceOrigins(probe, requests, withValues);
  const locateTarget = async (target: Target, { piece }: Violation, remedied?: Target[]): Promise<Located> => {
    const origin = originOf(target, remedied);
    const inTemplate: Located = { place: origin.template, origin };
    return origin.links.length === 0
      ? inTemplate
      : orElse('the line of a value', inTemplate, () => placesOf(target, origin, probe.values(), piece));
  };
  return Promise.all(
    requests.map(async ({ violation, target, remedied, imageHolder }): Promise<[Violation, Located]> => {
      const own = await locateTarget(target, violation, remedied);
      const image = imageHolder && (await locateTarget(imageHolder, violation));
      if (!image?.related?.length || !own.place) return [violation, own];
      const related = [...image.related, { ...own.place, message: 'used here' }];
      return [violation, { place: image.place, related, origin: own.origin }];
    }),
  );
}

/** Traces the field of each violation that is about a chart's object. */
export async function locateFields(violations: Violation[], context: Context): Promise<Map<Violation, Located>> {
  const requests = locationRequestsOf(violations.filter(({ subject }) => !subject));
  const located = [...groupBy(requests, ({ rendering }) => rendering)].map(async ([rendering, own]) => {
    if (!isRenderedChart(rendering)) return [];
    const objects = own.flatMap(targetsOf).map(({ rendered }) => rendered);
    return locateInRender(chartProbe(rendering, context, objects), own, context.settings.traceValues);
  });
  return new Map((await Promise.all(located)).flat());
}
