import { groupBy } from '../../support/data.ts';
import { InputError } from '../../support/errors.ts';
import type { Assessment, Detection, Run } from '../../types.ts';
import { changesText, textsAfter } from '../patch/documents.ts';
import type { OptionsOf } from '../patch/options.ts';
import type { Patch, Proposal } from '../types.ts';
import { culpritsIn, subjectsOf } from './culprits.ts';
import { type Answers, Shortlist } from './shortlist.ts';
import { type Trial, tryTexts } from './trial.ts';

/** Bounds the renders of one source, however many findings it has. */
const MAX_ROUNDS = 10;

/** As many as share no object and set no value twice, so that what one does to an object is its own doing. */
export function independent(proposals: Proposal[]): Proposal[] {
  const taken = new Set<string | undefined>();
  return proposals.filter((proposal) => {
    const places = proposal.patch.changes
      .filter(({ change }) => change.op === 'set')
      .map(({ document, change }) => JSON.stringify([document.file.path, document.offset, change.path]));
    const claims = [...subjectsOf(proposal), ...places];
    if (claims.some((claim) => taken.has(claim))) return false;
    for (const claim of claims) taken.add(claim);
    return true;
  });
}

/** Detections that want the same change share one proposal. */
export function proposalsFrom(wishes: [Detection, Patch][]): Proposal[] {
  return [...groupBy(wishes, ([, patch]) => patch.id).values()].map((alike) => ({
    patch: { ...alike[0][1], releases: alike.flatMap(([, patch]) => patch.releases) },
    detections: alike.map(([detection]) => detection),
  }));
}

export async function tryTogether(assessment: Assessment, proposals: Proposal[], run: Run): Promise<Trial> {
  try {
    const texts = textsAfter(proposals.flatMap(({ patch }) => patch.changes));
    return await tryTexts(
      assessment,
      texts,
      proposals.flatMap(({ patch }) => patch.releases),
      run,
    );
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    return { harms: [{ reason: `the change could not be tried (${error.message})` }], clears: () => false };
  }
}

function settle(shortlist: Shortlist, { patch, detections }: Proposal, { clears }: Trial): void {
  // Another patch of the batch may have done the work, as through an anchor.
  const takesEffect = changesText(patch.changes);
  for (const detection of detections) {
    if (takesEffect && clears(detection)) shortlist.accept(detection, patch);
    else shortlist.refuse(detection, { reason: `the finding stays after this change: ${patch.description}` });
  }
}

/**
 * Tries every detection's best patch in one assessment. A patch counts only in a round that harms nothing; after any
 * other, the culprits make way for their next best, or the batch is halved if none can be named.
 */
export async function searchFixes(
  assessment: Assessment,
  wanted: Detection[],
  optionsOf: OptionsOf,
  run: Run,
): Promise<Answers> {
  const shortlist = new Shortlist(wanted, optionsOf);
  const halves: Proposal[][] = [];
  for (let round = 0; round < MAX_ROUNDS; round++) {
    const batch = halves.pop() ?? independent(proposalsFrom(shortlist.best()));
    if (batch.length === 0) break;
    const trial = await tryTogether(assessment, batch, run);
    const culprits = culpritsIn(batch, trial.harms, optionsOf);
    if (trial.harms.length === 0) for (const proposal of batch) settle(shortlist, proposal, trial);
    else if (culprits.length === 0) halves.push(batch.splice(batch.length >> 1), batch);
    for (const { detection, harm, amended } of culprits) {
      if (amended) shortlist.replaceBest(detection, amended);
      else shortlist.refuse(detection, harm);
    }
  }
  for (const [detection] of shortlist.best())
    shortlist.refuse(detection, { reason: `its turn did not come in ${MAX_ROUNDS} trial renders` });
  return shortlist.answers;
}
