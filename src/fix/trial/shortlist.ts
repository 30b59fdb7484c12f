import type { Detection } from '../../types.ts';
import type { OptionsOf } from '../patch/options.ts';
import type { Patch, Refusal } from '../types.ts';

/** What became of each detection: the patch that cleared it, else why the best one would not do. */
export type Answers = Map<Detection, Patch | Refusal>;

/** The patches that are still to be tried for each detection, the best first. */
export class Shortlist {
  readonly answers: Answers = new Map();
  private readonly untried = new Map<Detection, Patch[]>();

  constructor(detections: Detection[], optionsOf: OptionsOf) {
    for (const detection of detections) {
      const options = optionsOf(detection);
      const patches = new Map(options.flatMap((option) => ('id' in option ? [[option.id, option]] : [])));
      const refusal = options.find((option) => 'reason' in option);
      if (refusal) this.answers.set(detection, refusal);
      this.untried.set(detection, [...patches.values()]);
    }
  }

  best(): [Detection, Patch][] {
    return [...this.untried].flatMap(([detection, [best]]): [Detection, Patch][] => (best ? [[detection, best]] : []));
  }

  accept(detection: Detection, patch: Patch): void {
    this.untried.delete(detection);
    this.answers.set(detection, patch);
  }

  /** Drops the best patch. The first reason is the one that is kept. */
  refuse(detection: Detection, refusal: Refusal): void {
    this.untried.get(detection)?.shift();
    if (!this.answers.has(detection)) this.answers.set(detection, refusal);
  }

  replaceBest(detection: Detection, patch: Patch): void {
    this.untried.get(detection)?.splice(0, 1, patch);
  }
}
