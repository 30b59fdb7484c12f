import { termsWithin } from '../../model/placement-fields.ts';
import { asList, asMapping, valueAt } from '../../support/data.ts';
import { overlay, withValueAt } from '../../support/keys.ts';
import { extendedText } from '../../support/yaml/edit/layout.ts';
import type { Counterparts } from '../counterparts.ts';
import { type ChartProbe, inBatches, probeToken, tokensIn } from '../runner.ts';
import type { PlacementCandidate } from './types.ts';

/** Enough halvings to single out one bad value among a dozen. */
const RENDERS_PER_BATCH = 9;

/** One render in which each candidate held a token of its own. */
export interface TokenRender {
  counterparts: Counterparts;
  /** The candidates whose tokens are in a text. */
  foundIn: (text: string) => PlacementCandidate[];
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

/** Renders all candidates at once, and halves a batch that Helm refuses. Undefined stands for those left untried. */
export async function renderWithTokens(
  probe: ChartProbe,
  candidates: PlacementCandidate[],
): Promise<(TokenRender | undefined)[]> {
  const { merged } = probe.values();
  const renders: TokenRender[] = [];
  const attempt = async (batch: PlacementCandidate[]) => {
    const changes = batch.map((candidate, index) => ({
      path: candidate.path,
      value: withToken(candidate, valueAt(merged, candidate.path), probeToken(index)),
    }));
    const counterparts = await probe.render({ values: overlay(merged, changes) });
    if (counterparts)
      renders.push({ counterparts, foundIn: (text) => tokensIn(text).flatMap((index) => batch[index] ?? []) });
    return counterparts !== undefined;
  };
  const untried = await inBatches(candidates, attempt, { renders: RENDERS_PER_BATCH });
  return untried.length > 0 ? [...renders, undefined] : renders;
}
