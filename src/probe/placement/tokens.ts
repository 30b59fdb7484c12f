import { stringify } from 'yaml';
import type { PlacementCandidate } from '../../fix/proposals/types.ts';
import { asList, asMapping, termsWithin } from '../../model/placement-fields.ts';
import { type Mapping, valueAt } from '../../support/data.ts';
import { keysAboveList, withValueAt } from '../../support/keys.ts';
import type { Counterparts } from '../counterparts.ts';
import type { Probe } from '../runner.ts';

/** Enough halvings to single out one bad value among a dozen. */
const RENDERS_PER_BATCH = 9;

const TOKEN = /arch-lint-knob-(\d+)/g;

/** One render in which each candidate held a token of its own. */
export interface TokenRender {
  counterparts: Counterparts;
  /** The candidates whose tokens are in a text. */
  foundIn: (text: string) => PlacementCandidate[];
}

/** A text of YAML with more items or entries at its end. */
export function extendedText(text: unknown, addition: unknown): string {
  const kept = typeof text === 'string' && text.trim() ? `${text.trimEnd()}\n` : '';
  return kept + stringify(addition, { version: '1.1' });
}

/** The token is added to what is there, so that only what the value displaces goes missing. */
function withToken({ field, path, asText }: PlacementCandidate, current: unknown, key: string): unknown {
  const kept = asText ? undefined : current;
  const marked = {
    tolerations: () => [...asList(kept), { key, operator: 'Equal', value: 'x', effect: 'NoSchedule' }],
    affinity: () => withValueAt(kept, termsWithin(path), [{ matchExpressions: [{ key, operator: 'Exists' }] }]),
    nodeSelector: () => ({ ...asMapping(kept), [key]: 'x' }),
    strategy: () => ({ ...asMapping(kept), [key]: 'x' }),
  }[field]();
  return asText ? extendedText(field === 'affinity' ? '' : current, marked) : marked;
}

function tokenValues(candidates: PlacementCandidate[], merged: Mapping): Mapping {
  let values: unknown = {};
  candidates.forEach((candidate, index) => {
    const list = keysAboveList(candidate.path);
    if (valueAt(values, list) === undefined) values = withValueAt(values, list, valueAt(merged, list));
    const marked = withToken(candidate, valueAt(merged, candidate.path), `arch-lint-knob-${index}`);
    values = withValueAt(values, candidate.path, marked);
  });
  return values as Mapping;
}

/** Renders all candidates at once, and halves a batch that Helm refuses. Undefined stands for those left untried. */
export async function renderWithTokens(
  probe: (probe: Probe) => Promise<Counterparts | undefined>,
  merged: Mapping,
  candidates: PlacementCandidate[],
): Promise<(TokenRender | undefined)[]> {
  let renders = 0;
  const attempt = async (batch: PlacementCandidate[]): Promise<(TokenRender | undefined)[]> => {
    if (++renders > RENDERS_PER_BATCH) return [undefined];
    const counterparts = await probe({ values: tokenValues(batch, merged) });
    const foundIn = (text: string) => [...text.matchAll(TOKEN)].flatMap(([, index]) => batch[Number(index)] ?? []);
    if (counterparts) return [{ counterparts, foundIn }];
    if (batch.length === 1) return [undefined];
    const middle = Math.ceil(batch.length / 2);
    return (await Promise.all([attempt(batch.slice(0, middle)), attempt(batch.slice(middle))])).flat();
  };
  return candidates.length === 0 ? [] : attempt(candidates);
}
