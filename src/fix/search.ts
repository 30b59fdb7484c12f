import type { Context } from '../analysis/analyze.ts';
import type { Analysis } from '../model/analysis.ts';
import { wantsFix } from '../model/diagnostic.ts';
import type { Probes } from '../probe/placement/types.ts';
import { manifestFixer } from './fixers/manifest.ts';
import { spellingFirst } from './fixers/spelling.ts';
import { valuesFixer } from './fixers/values.ts';
import type { Fixer, NoFixReason, OptionsOf } from './proposals/types.ts';
import type { FixOutcomes } from './verify/queue.ts';
import { searchFixes } from './verify/rounds.ts';

/** Their proposals are tried in this order. */
const FIXERS: Fixer[] = [valuesFixer, manifestFixer];

const UNVERIFIABLE: NoFixReason = { reason: 'none can be verified until every scenario renders' };

/** Looks for a proposal for each diagnostic. */
export async function findFixes(analysis: Analysis, probes: Probes, context: Context): Promise<FixOutcomes> {
  const { diagnostics, failures } = analysis;
  const wanted = diagnostics.filter(wantsFix);
  if (wanted.length === 0 || failures.length > 0)
    return new Map(wanted.map((diagnostic) => [diagnostic, UNVERIFIABLE]));
  const fixers = FIXERS.map((fixer) => fixer(wanted, probes));
  const optionsOf: OptionsOf = (diagnostic) => fixers.flatMap((propose) => propose(diagnostic));
  return searchFixes(analysis, wanted, spellingFirst(optionsOf, wanted), context);
}
