import { escapeRegExp, uniq } from 'es-toolkit';
import { type RenderedObject, wholeObject } from '../../model/object.ts';
import { groupBy, valueAt, type Mapping, type NonEmpty } from '../../support/data.ts';
import { isScalar, overlay, type Leaf } from '../../support/keys.ts';
import { halves, probeToken, type ChartProbe } from '../render/runner.ts';
import { recalls, type CandidateValue } from './candidates.ts';

// Plants tokens in as few renders as will do.

/** A candidate with the token that will show where it lands. */
export interface ProbeToken extends CandidateValue {
  token: string;
}

/** Small, since templates loop over counts; spaced, so that one plus a little is not another. */
const FIRST_NUMBER = 101;
const NUMBER_STEP = 3;

function isNumber({ value, offset }: CandidateValue): boolean {
  return offset === undefined && /^-?\d/.test(String(value));
}

function tokenFor(candidate: CandidateValue, index: number, numbers: number): string {
  if (isNumber(candidate)) return String(FIRST_NUMBER + NUMBER_STEP * numbers);
  // Build metadata leaves a version valid, and equal to what it was.
  const isVersion = /^v?\d+(\.\d+)+(-[\w.-]+)?$/.test(String(candidate.value));
  return (isVersion ? '+' : '') + probeToken(index);
}

/** Hands out one token for each place, however many fields it is a candidate for. */
export function tokenRegistry(): (candidate: CandidateValue) => ProbeToken {
  const tokens = new Map<string, ProbeToken>();
  let numbers = 0;
  return (candidate) => {
    const key = JSON.stringify([candidate.path, candidate.offset]);
    const known = tokens.get(key);
    if (known) return known;
    const token = { ...candidate, token: tokenFor(candidate, tokens.size, numbers) };
    if (isNumber(candidate)) numbers++;
    tokens.set(key, token);
    return token;
  };
}

/** A value with its tokens. Text is added to rather than replaced, and a number stays a number. */
function planted(tokens: NonEmpty<ProbeToken>): unknown {
  const [{ value, offset, token }] = tokens;
  if (offset === undefined) return typeof value === 'number' ? Number(token) : token;
  return tokens
    .toSorted((a, b) => (b.offset ?? 0) - (a.offset ?? 0))
    .reduce((text, next) => text.slice(0, next.offset) + next.token + text.slice(next.offset), String(value));
}

function plant(merged: Mapping, tokens: ProbeToken[]): Mapping {
  const byValue = groupBy(tokens, ({ path }) => JSON.stringify(path));
  const changes = [...byValue.values()].map((group) => ({ path: group[0].path, value: planted(group) }));
  return overlay(merged, changes);
}

/** The tokens in a probed scalar. Undefined unless they are all that sets it apart from the original. */
function landedIn(probed: string, original: string, tokens: ProbeToken[]): ProbeToken[] | undefined {
  if (probed === original) return [];
  const patternOf = (token: ProbeToken) =>
    new RegExp(isNumber(token) ? `(?<!\\d)${token.token}(?!\\d)` : escapeRegExp(token.token), 'gi');
  const landed = tokens.filter((token) => probed.toLowerCase().includes(token.token) && patternOf(token).test(probed));
  const restored = landed.reduce(
    (text, token) => text.replace(patternOf(token), token.offset === undefined ? String(token.value) : ''),
    probed,
  );
  return restored === original ? landed : undefined;
}

/** Which values wrote this rendered scalar? */
export interface TracedField {
  rendered: RenderedObject;
  scalar: Leaf;
  /** Those that no render has proven or ruled out yet. */
  candidates: ProbeToken[];
  proven: ProbeToken[];
}

/** For the candidates that are likely, and as many again for the rest. */
const MOST_RENDERS = 15;

const PIECE_OF_IMAGE = /image|registry|repo|tag$|digest/i;
const LIKE_AN_IMAGE = /^[\w.:-]+\/[\w./-]+[:@]\S+$/;

function isNamedAlike({ path }: ProbeToken, scalar: Leaf): boolean {
  const isPiece = PIECE_OF_IMAGE.test(path.slice(-2).join('.'));
  if (scalar.path.at(-1) === 'image') return isPiece;
  if (isPiece && LIKE_AN_IMAGE.test(String(scalar.value))) return true;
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
  return candidates.filter((token) => rest.includes(String(token.value)));
}

/** Parts the candidates whose names fit their fields from the rest, which are likelier to have spoilt the batch. */
function split(batch: ProbeToken[], fields: TracedField[]): ProbeToken[][] {
  const likely = new Set(
    fields.flatMap(({ scalar, candidates }) => candidates.filter((token) => isNamedAlike(token, scalar))),
  );
  const byName = [true, false].map((side) => batch.filter((token) => likely.has(token) === side));
  if (byName.every((part) => part.length > 0)) return byName;
  return halves(batch);
}

/** False if Helm refuses the tokens, or they change a field that is still being traced. */
async function attempt(probe: ChartProbe, fields: TracedField[], offered: ProbeToken[]): Promise<boolean> {
  const wanted = new Set(fields.flatMap(stillPossible));
  const batch = new Set(offered.filter((token) => wanted.has(token)));
  if (batch.size === 0) return true;
  const counterparts = await probe.render({ values: plant(probe.values().merged, [...batch]) });
  const settled = fields.map((field) => {
    const { rendered, scalar, candidates } = field;
    const counterpart = counterparts?.get(rendered);
    const probed = counterpart && valueAt(wholeObject(counterpart), scalar.path);
    const planted = candidates.filter((token) => batch.has(token));
    const landed = isScalar(probed) ? landedIn(String(probed), String(scalar.value), planted) : undefined;
    if (!landed) return planted.length === 0;
    field.proven = [...field.proven, ...landed];
    field.candidates = candidates.filter((token) => !batch.has(token));
    return true;
  });
  return batch.size === 1 || settled.every(Boolean);
}

/**
 * Fills in `proven`, mostly with one render. A value that merely shares a word with the field, such as a component's
 * name, is apt to break the chart, so it is tried last and only if that word is still unexplained.
 */
export async function traceFields(probe: ChartProbe, fields: TracedField[]): Promise<void> {
  const promising = new Set(
    fields.flatMap(({ scalar, candidates }) =>
      candidates.filter((token) => !isOnlyAPiece(token, scalar) || isNamedAlike(token, scalar)),
    ),
  );
  const others = uniq(fields.flatMap(({ candidates }) => candidates)).filter((token) => !promising.has(token));
  for (const tokens of [[...promising], others]) {
    const waiting = [tokens];
    for (let left = MOST_RENDERS, batch = waiting.shift(); batch && left-- > 0; batch = waiting.shift())
      if (!(await attempt(probe, fields, batch))) waiting.unshift(...split(batch, fields));
  }
}
