import { mentionsArch } from '../../model/arch-names.ts';
import type { ValueLink } from '../../model/analysis.ts';
import type { Values } from '../../model/chart.ts';
import { placeIn, valueIn, winnerOf } from '../../render/helm/values.ts';
import { isMapping, valueAt } from '../../support/data.ts';
import type { Place } from '../../support/errors.ts';
import { isScalar, samePath, startsWithKeys } from '../../support/keys.ts';
import type { RenderedField } from './field.ts';

/** Where the value that won Helm's merge is written. Nowhere, if it came from --set. */
export function valuePlace(
  values: Values,
  { valuePath, lineInValue }: Pick<ValueLink, 'valuePath' | 'lineInValue'>,
): Place | undefined {
  const layer = winnerOf(values, valuePath);
  const at = placeIn(layer, valuePath);
  if (!at?.file) return layer?.chart?.standIn();
  return { file: at.file, line: lineInValue === undefined ? at.line() : at.lineInText(lineInValue) };
}

/**
 * Of the pieces of a text such as an image: one that names an architecture, else one that overrides a default, else
 * the first. A registry alone does not decide which image it is.
 */
function decisivePiece(text: string, links: ValueLink[], values: Values): ValueLink | undefined {
  const pieces = links.map((link) => {
    const [lowest, higher] = values.layers.filter((layer) => valueIn(layer, link.valuePath) !== undefined);
    const piece = String(valueAt(values.merged, link.valuePath));
    return {
      link,
      piece,
      arch: Number(mentionsArch(piece)),
      overrides: Number(higher !== undefined || lowest?.role !== 'defaults'),
    };
  });
  return pieces
    .filter(({ piece, arch }) => arch || !text.includes(`${piece.replace(/\/$/, '')}/`))
    .sort((a, b) => b.arch - a.arch || b.overrides - a.overrides || text.indexOf(a.piece) - text.indexOf(b.piece))[0]
    ?.link;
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
export function decisiveLink(field: RenderedField, links: ValueLink[], values: Values): ValueLink | undefined {
  const own = links.filter(({ path, how }) => how !== 'unset' && samePath(path, field.path));
  if (isScalar(field.value))
    return own.find(({ how }) => how !== 'part') ?? decisivePiece(String(field.value), own, values);
  if (own.length > 0 || field.missing) return own[0];
  return isOneConstraint(field) ? lastLinkBelow(field, links) : undefined;
}
