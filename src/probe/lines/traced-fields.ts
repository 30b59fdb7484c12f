// Plants tokens in as few renders as will do.
import type { RenderedObject } from '../../model/source.ts';
import { wholeObject } from '../../render/objects/read.ts';
import { unique, valueAt } from '../../support/data.ts';
import type { Leaf } from '../../support/keys.ts';
import { recalls } from './candidates.ts';
import { isScalar } from './field.ts';
import { landedIn, plant, type ProbeToken } from './tokens.ts';
import type { ChartProbe } from './types.ts';

/** Which values wrote this rendered scalar? */
export interface TracedField {
  rendered: RenderedObject;
  scalar: Leaf;
  candidates: ProbeToken[];
  proven: ProbeToken[];
}

/** How often a batch that Helm refuses, or that changes the field itself, is split in two. */
const MAX_SPLITS = 3;

const PIECE_OF_IMAGE = /image|registry|repo|tag$|digest/i;

function isNamedAlike({ path }: ProbeToken, scalar: Leaf): boolean {
  if (scalar.path.at(-1) === 'image') return PIECE_OF_IMAGE.test(path.slice(-2).join('.'));
  return scalar.path.slice(-2).some((key) => typeof key === 'string' && recalls(path, key));
}

function isOnlyAPiece({ value }: ProbeToken, scalar: Leaf): boolean {
  return String(value).length < String(scalar.value).length;
}

/** The candidates that could have written what the proven values did not. */
function stillPossible({ scalar, candidates, proven }: TracedField): ProbeToken[] {
  if (proven.length === 0) return candidates;
  if (!proven.every((token) => isOnlyAPiece(token, scalar))) return [];
  const rest = proven.reduce((text, { value }) => text.replace(String(value), ' '), String(scalar.value));
  return candidates.filter((token) => !proven.includes(token) && rest.includes(String(token.value)));
}

/** Parts the candidates whose names fit their fields from the rest, which are likelier to have spoilt the batch. */
function split(batch: ProbeToken[], fields: TracedField[]): ProbeToken[][] {
  const likely = new Set(
    fields.flatMap(({ scalar, candidates }) => candidates.filter((token) => isNamedAlike(token, scalar))),
  );
  const byName = [true, false].map((side) => batch.filter((token) => likely.has(token) === side));
  if (byName.every((part) => part.length > 0)) return byName;
  return [batch.slice(0, batch.length >> 1), batch.slice(batch.length >> 1)];
}

async function attempt(specimen: ChartProbe, fields: TracedField[], offered: ProbeToken[], splitsLeft: number) {
  const wanted = new Set(fields.flatMap(stillPossible));
  const batch = new Set(offered.filter((token) => wanted.has(token)));
  if (batch.size === 0) return;
  const counterparts = await specimen.probe({ values: plant(specimen.values().merged, [...batch]) });
  const spoilt: TracedField[] = [];
  for (const field of fields) {
    const { rendered, scalar, candidates } = field;
    const counterpart = counterparts?.get(rendered);
    const probed = counterpart && valueAt(wholeObject(counterpart), scalar.path);
    const planted = candidates.filter((token) => batch.has(token));
    const landed = isScalar(probed) ? landedIn(String(probed), String(scalar.value), planted) : undefined;
    if (landed) field.proven = unique([...field.proven, ...landed]);
    else if (planted.length > 0) spoilt.push(field);
  }
  if (splitsLeft === 0 || batch.size === 1) return;
  for (const part of split([...batch], spoilt)) await attempt(specimen, spoilt, part, splitsLeft - 1);
}

/**
 * Fills in `proven`, mostly with one render. A value that merely shares a word with the field, such as a component's
 * name, is apt to break the chart, so it is tried last and only if that word is still unexplained.
 */
export async function traceFields(specimen: ChartProbe, fields: TracedField[]): Promise<void> {
  const promising = new Set(
    fields.flatMap(({ scalar, candidates }) =>
      candidates.filter((token) => !isOnlyAPiece(token, scalar) || isNamedAlike(token, scalar)),
    ),
  );
  const others = unique(fields.flatMap(({ candidates }) => candidates)).filter((token) => !promising.has(token));
  for (const batch of [[...promising], others]) await attempt(specimen, fields, batch, MAX_SPLITS);
}
