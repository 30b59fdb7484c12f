import type { Context } from '../../analysis/analyze.ts';
import type { Collected } from '../../model/analysis.ts';
import { orElse } from '../../support/debug.ts';
import { EvidenceList } from '../audit/evidence.ts';
import { droppedValues } from './dropped.ts';
import { reuseFailureOf } from './reuse.ts';

/** Adds what becomes of the values that the previous version's users have. A fix is tried without `reuses`. */
export async function withOldValues(collected: Collected, context: Context, reuses = true): Promise<Collected> {
  const { source, renderings, facts } = collected;
  if (!renderings.some(({ previous }) => previous)) return collected;
  const evidence = new EvidenceList(source.files);
  evidence.items.push(...collected.evidence);
  const [dropped, reuseFailure] = await Promise.all([
    orElse('dropped values', [], () => droppedValues(renderings, evidence, context)),
    reuses ? reuseFailureOf(renderings, context) : undefined,
  ]);
  return { ...collected, facts: { ...facts, droppedValues: dropped, reuseFailure }, evidence: evidence.items };
}
