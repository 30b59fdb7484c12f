import { groupBy } from '../../support/data.ts';
import { InputError } from '../../support/errors.ts';
import type { Assessment, Detection, Run } from '../../types.ts';
import { changesText, textsAfter } from '../patch/documents.ts';
import type { OptionsOf } from '../patch/options.ts';
import { joined } from '../patch/patches.ts';
import type { Patch, Proposal, Refusal } from '../types.ts';
import { type Harm, subjectOf, type Trial, tryTexts } from './trial.ts';

/** Bounds the renders of one source, however many findings it has. */
const MAX_ROUNDS = 10;

/** What became of each detection: the patch that cleared it, else why the best one would not do. */
export type Answers = Map<Detection, Patch | Refusal>;

type HarmsBySubject = Map<Harm['subject'], Harm[]>;

const subjectOfDetection = ({ rendering, member }: Detection) => subjectOf(rendering, member?.rendered);
const subjectsOf = ({ detections }: Proposal) => detections.map(subjectOfDetection);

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

/** The detections whose patch must have done harm, each with the harm that is nearest to it. */
function blame(proposal: Proposal, harmsBySubject: HarmsBySubject, ifAlone?: Harm): [Detection, Refusal][] {
  const own = subjectsOf(proposal).map((subject) => harmsBySubject.get(subject)?.[0]);
  const harm = own.find(Boolean) ?? ifAlone;
  if (!harm) return [];
  return proposal.detections.map((detection, index) => [detection, own[index] ?? { ...harm, profile: undefined }]);
}

/** A selector that matches no pool hides that pool's taints. This is the patch with the tolerations that it uncovers. */
function withTolerations(proposal: Proposal, harmsBySubject: HarmsBySubject, optionsOf: OptionsOf): Patch | undefined {
  const additions: Patch[] = [];
  for (const [subject, detections] of groupBy(proposal.detections, subjectOfDetection)) {
    for (const { profile, remedies = [] } of harmsBySubject.get(subject) ?? []) {
      const detection = detections.find((own) => own.profile === profile);
      const tolerating = remedies.filter(({ action }) => action === 'tolerate');
      const addition = detection && optionsOf({ ...detection, remedies: tolerating }).find((option) => 'id' in option);
      if (!addition) return undefined;
      additions.push(addition);
    }
  }
  const patch = joined([proposal.patch, ...additions]);
  return patch.id === proposal.patch.id ? undefined : patch;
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
  const answers: Answers = new Map();
  const untried = new Map<Detection, Patch[]>();
  for (const detection of wanted) {
    const options = optionsOf(detection);
    const patches = new Map(options.flatMap((option) => ('id' in option ? [[option.id, option]] : [])));
    const refusal = options.find((option) => 'reason' in option);
    if (refusal) answers.set(detection, refusal);
    untried.set(detection, [...patches.values()]);
  }
  const refuse = (detection: Detection, refusal: Refusal) => {
    untried.get(detection)?.shift();
    if (!answers.has(detection)) answers.set(detection, refusal);
  };
  const setAsideCulprits = (batch: Proposal[], harms: Harm[]): boolean => {
    const bySubject = groupBy(harms, ({ subject }) => subject);
    const blamed = batch.flatMap((proposal) => {
      const own = blame(proposal, bySubject, batch.length === 1 ? harms[0] : undefined);
      const fuller = withTolerations(proposal, bySubject, optionsOf);
      for (const [detection, harm] of own) {
        if (fuller) untried.get(detection)?.splice(0, 1, fuller);
        else refuse(detection, harm);
      }
      return own;
    });
    return blamed.length > 0;
  };

  const halves: Proposal[][] = [];
  for (let round = 0; round < MAX_ROUNDS; round++) {
    const wishes = [...untried].flatMap(([detection, [best]]): [Detection, Patch][] =>
      best ? [[detection, best]] : [],
    );
    const batch = halves.pop() ?? independent(proposalsFrom(wishes));
    if (batch.length === 0) break;
    const { harms, clears } = await tryTogether(assessment, batch, run);
    if (harms.length > 0) {
      if (!setAsideCulprits(batch, harms)) halves.push(batch.splice(batch.length >> 1), batch);
      continue;
    }
    for (const { patch, detections } of batch) {
      // Another patch of the batch may have done the work, as through an anchor.
      const takesEffect = changesText(patch.changes);
      for (const detection of detections) {
        if (takesEffect && clears(detection) && untried.delete(detection)) answers.set(detection, patch);
        else refuse(detection, { reason: `the finding stays after this change: ${patch.description}` });
      }
    }
  }
  for (const detection of wanted) {
    if (!answers.has(detection))
      answers.set(detection, { reason: `its turn did not come in ${MAX_ROUNDS} trial renders` });
  }
  return answers;
}
