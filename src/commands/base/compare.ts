import path from 'node:path';
import type { Source } from '../../model/source.ts';
import { discover } from '../../sources/discover.ts';
import { isInside } from '../../support/paths.ts';
import { withScratch } from '../../support/scratch.ts';
import { exportCommit, filesChangedSince, resolveCommit, untrackedFiles } from '../../support/tools/git.ts';
import type { Results } from '../run/outcome.ts';
import type { SourceResult } from '../run/result.ts';
import { checkoutOf, touches } from './changed.ts';
import { baseContext, type BaseTree, type Head } from './context.ts';
import { lendDependencies } from './dependencies.ts';
import { changesIn, newFindings } from './difference.ts';
import { faultFinder } from './fault.ts';

/** Leaves out what the base has too. With `failedBefore`, the source's failures become notes. */
function onlyNew(now: SourceResult, then: SourceResult | undefined, failedBefore: boolean): SourceResult {
  if (!then) return now;
  const fresh = newFindings(now, then);
  const findings = now.findings.filter((finding) => finding.reason !== undefined || fresh.has(finding));
  if (then.failures.length === 0) return { ...now, findings };

  if (failedBefore) {
    const excused = now.failures.map((failure) => ({
      ...failure,
      message: `Not checked, as at the base: ${failure.message}`,
    }));
    return { ...now, findings, failures: [], notes: [...now.notes, ...excused] };
  }
  const note = {
    source: now.name,
    message: 'It could not be checked in full at the base, so older findings may be among these.',
  };
  return { ...now, findings, notes: findings.length > 0 ? [...now.notes, note] : now.notes };
}

/** A source's name and scenarios, as text that is the same in the checkout and in the base's folder. */
function recipeOf({ name, scenarios }: Source): string {
  const portable = scenarios.map((one) => ({
    ...one,
    ciFile: undefined,
    valueFiles: one.valueFiles.map((file) => path.basename(file)),
  }));
  return JSON.stringify([name, portable]);
}

async function compare(results: Results, base: BaseTree, head: Head): Promise<Results> {
  lendDependencies(base, head.sources);
  const context = await baseContext(base, head);
  const hasSources = context.settings.paths.length + context.settings.archTables.length > 0;
  const oldSources = hasSources ? (await discover(context.settings)).sources : [];
  const earlier = new Map((await head.checkSources(oldSources, context)).map((result) => [result.name, result]));

  const edited = [...base.changed, ...(await untrackedFiles(base.root))];
  const oldRecipes = new Set(oldSources.map(recipeOf));
  const isSourceAtFault = faultFinder(head);
  const failedBefore = async ({ name, failures }: SourceResult) => {
    if (failures.length === 0 || failures.length > (earlier.get(name)?.failures.length ?? 0)) return false;
    const source = head.sources.find((one) => one.name === name);
    return (
      source !== undefined && !touches(edited, source) && oldRecipes.has(recipeOf(source)) && isSourceAtFault(source)
    );
  };
  const sources = await Promise.all(
    results.sources.map(async (now) => onlyNew(now, earlier.get(now.name), await failedBefore(now))),
  );

  const count = (all: SourceResult[]) => all.reduce((sum, { findings }) => sum + findings.length, 0);
  // Where a side did not render, its missing workloads are no change.
  const comparable = results.sources.filter(
    (now) => now.failures.length === 0 && !earlier.get(now.name)?.failures.length,
  );
  const changes = comparable.flatMap((now) => changesIn(now, earlier.get(now.name)));
  return { ...results, sources, comparison: { changes, preexisting: count(results.sources) - count(sources) } };
}

/** Checks the same sources at `ref`, and keeps what is new. If the base cannot be had, keeps everything. */
export function compareWithBase(results: Results, ref: string, head: Head): Promise<Results> {
  return withScratch(async (scratch) => {
    const { settings } = head.context;
    const root = checkoutOf(settings);
    const commit = root && (await resolveCommit(root, ref));
    if (root && commit) {
      // The base keeps the checkout's place relative to the working directory, and so every source keeps its name.
      const tree = path.join(scratch, isInside(settings.cwd, root) ? path.relative(settings.cwd, root) : '');
      const base = { root, tree, changed: await filesChangedSince(root, commit) };
      if (await exportCommit(root, commit, tree)) return compare(results, base, head);
    }
    const message = `The base ${ref} is not in this checkout, so every finding is reported. Fetch it first.`;
    return { ...results, notes: [...results.notes, { message }] };
  });
}
