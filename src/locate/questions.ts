// Plants sentinels in as few renders as will do.
import type { Leaf } from '../chart/keys.ts';
import { wholeObject } from '../source/objects.ts';
import type { RenderedObject } from '../source/types.ts';
import { unique, valueAt } from '../support/data.ts';
import { isScalar } from './field.ts';
import { landedIn, plant, type Sentinel } from './sentinels.ts';
import { recalls } from './suspects.ts';
import type { Specimen } from './types.ts';

/** Which values wrote this rendered scalar? */
export interface Question {
  rendered: RenderedObject;
  scalar: Leaf;
  suspects: Sentinel[];
  proven: Sentinel[];
}

/** How often a batch that Helm refuses, or that changes the field itself, is split in two. */
const MAX_SPLITS = 3;

const PIECE_OF_IMAGE = /image|registry|repo|tag$|digest/i;

function isNamedAlike({ path }: Sentinel, scalar: Leaf): boolean {
  if (scalar.path.at(-1) === 'image') return PIECE_OF_IMAGE.test(path.slice(-2).join('.'));
  return scalar.path.slice(-2).some((key) => typeof key === 'string' && recalls(path, key));
}

function isOnlyAPiece({ value }: Sentinel, scalar: Leaf): boolean {
  return String(value).length < String(scalar.value).length;
}

/** The suspects that could have written what the proven values did not. */
function stillSuspected({ scalar, suspects, proven }: Question): Sentinel[] {
  if (proven.length === 0) return suspects;
  if (!proven.every((sentinel) => isOnlyAPiece(sentinel, scalar))) return [];
  const rest = proven.reduce((text, { value }) => text.replace(String(value), ' '), String(scalar.value));
  return suspects.filter((sentinel) => !proven.includes(sentinel) && rest.includes(String(sentinel.value)));
}

/** Parts the suspects whose names fit their fields from the rest, which are likelier to have spoilt the batch. */
function split(batch: Sentinel[], questions: Question[]): Sentinel[][] {
  const likely = new Set(
    questions.flatMap(({ scalar, suspects }) => suspects.filter((sentinel) => isNamedAlike(sentinel, scalar))),
  );
  const byName = [true, false].map((side) => batch.filter((sentinel) => likely.has(sentinel) === side));
  if (byName.every((part) => part.length > 0)) return byName;
  return [batch.slice(0, batch.length >> 1), batch.slice(batch.length >> 1)];
}

async function attempt(specimen: Specimen, questions: Question[], offered: Sentinel[], splitsLeft: number) {
  const wanted = new Set(questions.flatMap(stillSuspected));
  const batch = new Set(offered.filter((sentinel) => wanted.has(sentinel)));
  if (batch.size === 0) return;
  const counterparts = await specimen.probe({ values: plant(specimen.values().merged, [...batch]) });
  const spoilt: Question[] = [];
  for (const question of questions) {
    const { rendered, scalar, suspects } = question;
    const counterpart = counterparts?.get(rendered);
    const probed = counterpart && valueAt(wholeObject(counterpart), scalar.path);
    const planted = suspects.filter((sentinel) => batch.has(sentinel));
    const landed = isScalar(probed) ? landedIn(String(probed), String(scalar.value), planted) : undefined;
    if (landed) question.proven = unique([...question.proven, ...landed]);
    else if (planted.length > 0) spoilt.push(question);
  }
  if (splitsLeft === 0 || batch.size === 1) return;
  for (const part of split([...batch], spoilt)) await attempt(specimen, spoilt, part, splitsLeft - 1);
}

/**
 * Fills in `proven`, mostly with one render. A value that merely shares a word with the field, such as a component's
 * name, is apt to break the chart, so it is tried last and only if that word is still unexplained.
 */
export async function answer(specimen: Specimen, questions: Question[]): Promise<void> {
  const promising = new Set(
    questions.flatMap(({ scalar, suspects }) =>
      suspects.filter((sentinel) => !isOnlyAPiece(sentinel, scalar) || isNamedAlike(sentinel, scalar)),
    ),
  );
  const others = unique(questions.flatMap(({ suspects }) => suspects)).filter((sentinel) => !promising.has(sentinel));
  for (const batch of [[...promising], others]) await attempt(specimen, questions, batch, MAX_SPLITS);
}
