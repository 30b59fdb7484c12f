// Gathers what the rules are told of a source: its renders, what exploring and the audit find, and its images.
import type { Context } from '../analysis/context.ts';
import { archTablesOf } from '../analysis/facts/arch-tables.ts';
import { hiddenKeysOf } from '../analysis/facts/hidden-keys.ts';
import { lookupsIn } from '../analysis/facts/lookups.ts';
import { podTemplatesOf, sourceFacts } from '../analysis/facts/workload-templates.ts';
import { type Collected, isDeclared, type Rendered } from '../model/analysis.ts';
import type { OpenSource } from '../model/release.ts';
import { distinct } from '../support/data.ts';
import { auditValues, withAudit } from './audit/audit.ts';
import { explore, renderHidden } from './explore/explore.ts';
import { Trials } from './explore/trials.ts';
import { renderWithHistories } from './upgrade/history.ts';
import { withOldValues } from './audit/old-values.ts';

/** Adds what the source's files say beside its renders. Where a release did not render, they would mislead. */
export function withFacts(rendered: Rendered, { settings }: Context): Collected {
  const { source, renderings, failures } = rendered;
  const podTemplates = podTemplatesOf(source, renderings, settings.workloads);
  const lookups = lookupsIn(renderings, settings.workloads);
  const collected = { ...rendered, podTemplates, facts: {}, evidence: [], lookups: lookups.fields, knobs: new Map() };
  if (failures.length > 0) return collected;
  const unchecked = rendered.unchecked.map(({ message, advice, location }) => ({
    reason: message,
    advice,
    ...location,
  }));
  const facts = {
    ...sourceFacts(source, renderings, podTemplates),
    // Of a chart that a release installs, only the pods that this release may have are of interest.
    ...(source.kind !== 'chart' && { workloadTemplates: lookups.hidden }),
    tables: archTablesOf(source, renderings.filter(isDeclared)),
    hiddenKeys: hiddenKeysOf(source),
    unchecked: distinct(unchecked),
  };
  return { ...collected, facts };
}

/** render → set beside the previous version → explore → audit the placement values */
export async function collect(source: OpenSource, context: Context): Promise<Collected> {
  const declared = await renderWithHistories(source, context);
  const { rendered, explorations } = await explore(declared, context);
  const audit = await auditValues(rendered, explorations, context);
  return withOldValues(withAudit(withFacts(rendered, context), audit), context);
}

/** Collects a source after an edit. What exploring found is rendered again, and not sought again. */
export async function collectAgain(source: OpenSource, context: Context, audits: boolean): Promise<Collected> {
  const rendered = await renderWithHistories(source, context);
  const collected = withFacts(rendered, context);
  const audit = audits && (await auditValues(rendered, await renderHidden(rendered, new Trials(context)), context));
  return withOldValues(audit ? withAudit(collected, audit) : collected, context, false);
}
