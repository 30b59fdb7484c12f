import { escapeRegExp } from 'es-toolkit';
import { groupBy, type Mapping } from '../../support/data.ts';
import { overlay } from '../../support/keys.ts';
import { probeToken } from '../runner.ts';
import type { CandidateValue } from './candidates.ts';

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

/** Hands out one token for each place, however many fields candidate it. */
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
function planted(tokens: [ProbeToken, ...ProbeToken[]]): unknown {
  const [{ value, offset, token }] = tokens;
  if (offset === undefined) return typeof value === 'number' ? Number(token) : token;
  return tokens
    .toSorted((a, b) => (b.offset ?? 0) - (a.offset ?? 0))
    .reduce((text, next) => text.slice(0, next.offset) + next.token + text.slice(next.offset), String(value));
}

export function plant(merged: Mapping, tokens: ProbeToken[]): Mapping {
  const byValue = groupBy(tokens, ({ path }) => JSON.stringify(path));
  return overlay(
    merged,
    [...byValue.values()].map((group) => ({ path: group[0].path, value: planted(group) })),
  );
}

/** The tokens in a probed scalar. Undefined unless they are all that sets it apart from the original. */
export function landedIn(probed: string, original: string, tokens: ProbeToken[]): ProbeToken[] | undefined {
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
