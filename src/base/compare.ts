import path from 'node:path';
import type { Change, Placement, Verdict } from '../api.ts';
import { examineAll } from '../examine.ts';
import { compareLevels } from '../policy/levels.ts';
import type { Results } from '../report/outcome.ts';
import type { SourceResult } from '../report/result.ts';
import { discover } from '../source/discover.ts';
import { groupBy, unique } from '../support/data.ts';
import { isInside } from '../support/paths.ts';
import { withScratch } from '../support/scratch.ts';
import { checkoutOf, exportCommit, filesChangedSince, resolveCommit, touches, untrackedFiles } from './git.ts';
import { baseRun, type BaseTree, type Head } from './run.ts';

const WORST_FIRST: Verdict[] = [
  'rejected',
  'unschedulable',
  'cannot-start',
  'may-fail',
  'unverified',
  'needs-scale-up',
  'fits',
  'idle',
];

function changesIn(now: SourceResult, then: SourceResult | undefined): Change[] {
  const byWorkload = (result?: SourceResult) =>
    groupBy(result?.placements ?? [], ({ profile, identity }) => `${profile}/${identity}`);
  const worst = (placements: Placement[] = []) =>
    WORST_FIRST.find((verdict) => placements.some((each) => each.verdict === verdict));
  const [before, after] = [byWorkload(then), byWorkload(now)];
  return unique([...after.keys(), ...before.keys()]).flatMap((key) => {
    const [placement] = after.get(key) ?? before.get(key) ?? [];
    const verdicts = { before: worst(before.get(key)), after: worst(after.get(key)) };
    if (!placement || verdicts.before === verdicts.after) return [];
    return { profile: placement.profile, source: placement.source, object: placement.object, ...verdicts };
  });
}

/** Leaves out what the base has too. A finding whose level has risen is new. */
function onlyNew(now: SourceResult, then: SourceResult | undefined, isUnchanged: boolean): SourceResult {
  if (!then) return now;
  const oldLevels = new Map(then.findings.map(({ fingerprint, level }) => [fingerprint, level]));
  const findings = now.findings.filter(({ fingerprint, level, reason }) => {
    const oldLevel = oldLevels.get(fingerprint);
    return reason !== undefined || oldLevel === undefined || compareLevels(level, oldLevel) < 0;
  });
  if (then.failures.length === 0) return { ...now, findings };

  if (isUnchanged && now.failures.length > 0 && now.failures.length <= then.failures.length) {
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

async function compare(results: Results, base: BaseTree, head: Head): Promise<Results> {
  const run = await baseRun(base, head);
  const hasSources = run.settings.paths.length + run.settings.archTables.length > 0;
  const earlier = await examineAll(hasSources ? (await discover(run.settings)).sources : [], run);
  const byName = new Map(earlier.map((result) => [result.name, result]));
  const edited = [...base.changed, ...(await untrackedFiles(base.root))];
  const changedNames = new Set(head.sources.filter((source) => touches(edited, source)).map(({ name }) => name));

  const sources = results.sources.map((now) => onlyNew(now, byName.get(now.name), !changedNames.has(now.name)));
  const count = (all: SourceResult[]) => all.reduce((sum, { findings }) => sum + findings.length, 0);
  // Where a side did not render, its missing workloads are no change.
  const comparable = results.sources.filter(
    (now) => now.failures.length === 0 && !byName.get(now.name)?.failures.length,
  );
  const changes = comparable.flatMap((now) => changesIn(now, byName.get(now.name)));
  return { ...results, sources, comparison: { changes, preexisting: count(results.sources) - count(sources) } };
}

/** Checks the same sources at `ref`, and keeps what is new. If the base cannot be had, keeps everything. */
export function compareWithBase(results: Results, ref: string, head: Head): Promise<Results> {
  return withScratch(async (scratch) => {
    const { settings } = head.run;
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
