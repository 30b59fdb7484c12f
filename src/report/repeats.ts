import { groupBy } from '../support/data.ts';
import type { Entry } from './fold.ts';

const isSentence = (line: string) => line.endsWith('.');

/** Puts a rule's entries side by side, and leaves out of each what an earlier one has said. */
export function withoutRepeats(entries: Entry[]): Entry[] {
  const said = new Map<string, Entry>();
  const byRule = groupBy(entries, ({ lead }) => JSON.stringify([lead.level, lead.source, lead.rule]));
  return [...byRule.values()].flat().map((entry) => {
    let continues: Entry | undefined;
    const isNew = (words: string) => {
      const first = said.get(words) ?? entry;
      said.set(words, first);
      if (first !== entry) continues = first;
      return first === entry;
    };
    // A list of pools or a snippet misleads when only a part of it is left.
    const block = entry.reasons.filter((line) => !isSentence(line)).join('\n');
    const reasons = entry.reasons.filter((line) => isNew(isSentence(line) ? line : block));
    const fixes = entry.fixes.filter(({ edits }) => isNew(JSON.stringify(edits)));
    return { ...entry, reasons, fixes, continues: continues?.lead };
  });
}
