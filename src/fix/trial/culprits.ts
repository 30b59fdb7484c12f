import { groupBy } from '../../support/data.ts';
import type { Detection } from '../../types.ts';
import type { OptionsOf } from '../patch/options.ts';
import { joined } from '../patch/patches.ts';
import type { Patch, Proposal, Refusal } from '../types.ts';
import { type Harm, subjectOf } from './trial.ts';

/** A detection whose patch did harm. */
interface Culprit {
  detection: Detection;
  harm: Refusal;
  /** The patch with what may undo that harm. */
  amended?: Patch;
}

type HarmsBySubject = Map<Harm['subject'], Harm[]>;

const subjectOfDetection = ({ rendering, member }: Detection) => subjectOf(rendering, member?.rendered);
export const subjectsOf = ({ detections }: Proposal) => detections.map(subjectOfDetection);

/** The detections whose patch must have done harm, each with the harm that is nearest to it. */
function blame(proposal: Proposal, harmsBySubject: HarmsBySubject, ifAlone?: Harm): [Detection, Refusal][] {
  const own = subjectsOf(proposal).map((subject) => harmsBySubject.get(subject)?.[0]);
  const harm = own.find(Boolean) ?? ifAlone;
  if (!harm) return [];
  return proposal.detections.map((detection, index) => [detection, own[index] ?? { ...harm, profile: undefined }]);
}

/**
 * A selector that matches no pool hides that pool's taints. This is the patch with the tolerations
 * that it uncovers.
 */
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

export function culpritsIn(batch: Proposal[], harms: Harm[], optionsOf: OptionsOf): Culprit[] {
  const bySubject = groupBy(harms, ({ subject }) => subject);
  return batch.flatMap((proposal) => {
    const blamed = blame(proposal, bySubject, batch.length === 1 ? harms[0] : undefined);
    const amended = blamed.length > 0 ? withTolerations(proposal, bySubject, optionsOf) : undefined;
    return blamed.map(([detection, harm]) => ({ detection, harm, amended }));
  });
}
