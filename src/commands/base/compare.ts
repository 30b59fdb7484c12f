import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { memoize } from 'es-toolkit';
import type { Source } from '../../model/release.ts';
import type { Rule } from '../../model/rule.ts';
import type { DetailedFinding } from '../../report/types.ts';
import { AS_AT_THE_BASE } from '../../report/wording.ts';
import { discover } from '../../sources/discover.ts';
import { withScratch } from '../../support/scratch.ts';
import type { RunContext } from '../run/context.ts';
import type { Remarks, Results } from '../run/outcome.ts';
import type { SourceResult } from '../run/result.ts';
import { checkSources, type Pair } from '../run/sources.ts';
import { changesIn, newFindings } from './difference.ts';
import type { Base, MissingBase } from './open.ts';
import { untrackedProfiles } from './settings.ts';

/** For each kind that a program renders, the least source of that kind: its file, and the file's text. */
const BLANKS: Record<string, [string, string]> = {
  chart: ['Chart.yaml', 'apiVersion: v2\nname: blank\nversion: 1.0.0\n'],
  kustomization: ['kustomization.yaml', 'configMapGenerator: [{name: blank}]\n'],
};

/**
 * Tells whether a source that failed is itself to blame. A missing Helm, a wrong option or a broken policy fails the
 * base as well, and must not pass for an old fault of the source.
 */
function faultFinder(context: RunContext): (source: Source) => Promise<boolean> {
  const bare: RunContext = {
    ...context,
    settings: { ...context.settings, policies: [], fixes: false, onProgress: undefined },
    policy: async () => ({ ...(await context.policy()), custom: [] }),
  };
  const anyFails = async (sources: Source[]) =>
    (await checkSources(sources, bare)).some(({ now }) => now.failures.length > 0);
  const everyOneFails = memoize(async (kind: string) => {
    const [name, text] = BLANKS[kind] ?? [];
    if (name === undefined || text === undefined) return false;
    return withScratch(async (folder) => {
      writeFileSync(path.join(folder, name), text);
      const { sources, failures } = await discover({ ...bare.settings, paths: [folder], archTables: [] });
      return failures.length > 0 || anyFails(sources);
    });
  });
  return async (source) =>
    !(await everyOneFails(source.kind)) && (context.settings.policies.length === 0 || anyFails([source]));
}

/** Leaves out what the base has too. With `failedBefore`, the source's failures become notes. */
function onlyNew(
  now: SourceResult,
  then: SourceResult | undefined,
  failedBefore: boolean,
  rules: Rule[],
  untracked: string[],
): SourceResult {
  if (!then) return now;
  // The base is judged by today's built images, which it never had.
  const built = new Set(
    [...now.images, ...now.spawnedImages].flatMap(({ reference, origin }) => (origin === 'built' ? reference : [])),
  );
  const isOfBuilt = ({ rule, image = '' }: DetailedFinding) =>
    built.has(image) && rules.some(({ id, traits }) => id === rule && traits.includes('judges-image'));
  const fresh = new Set([
    ...newFindings(now, then),
    ...now.findings.filter((own) => isOfBuilt(own) || untracked.includes(own.profile)),
  ]);
  const findings = now.findings.filter((finding) => finding.reason !== undefined || fresh.has(finding));
  const gaps = now.checked.gaps.map((gap) => ({
    ...gap,
    isOld:
      (failedBefore && gap.isWhole) ||
      (now.failures.length === 0 && then.checked.gaps.some(({ reason }) => reason === gap.reason)),
  }));
  const compared = { ...now, findings, checked: { ...now.checked, gaps } };
  if (then.failures.length === 0) return compared;

  if (failedBefore) {
    const excused = now.failures.map((one) => ({ ...one, message: `${AS_AT_THE_BASE}: ${one.message}` }));
    return { ...compared, failures: [], notes: [...now.notes, ...excused] };
  }
  const message = 'It could not be checked in full at the base, so older findings may be among these.';
  const note = { source: now.name, message };
  return { ...compared, notes: findings.length > 0 ? [...now.notes, note] : now.notes };
}

/** Keeps what is new. Without a base, or if that cannot be had, keeps everything. */
export async function compareWithBase(
  pairs: Pair[],
  base: Base | MissingBase | undefined,
  run: RunContext,
): Promise<Results & Remarks> {
  const all = pairs.map(({ now }) => now);
  if (!base) return { sources: all };
  if ('why' in base) {
    const upgrades = all.some(({ checked }) => checked.upgrade) ? '' : ', and no upgrade is compared';
    return {
      sources: all,
      notes: [{ message: `${base.why}, so every finding is reported${upgrades}. ${base.remedy}` }],
    };
  }

  const untracked = await untrackedProfiles(base.root, run.settings);
  const isSourceAtFault = faultFinder(run);
  const failedBefore = async ({ source, now: { failures }, then, isUntouched = false }: Pair) =>
    failures.length > 0 && failures.length <= (then?.failures.length ?? 0) && isUntouched && isSourceAtFault(source);
  const sources = await Promise.all(
    pairs.map(async (pair) =>
      onlyNew(pair.now, pair.then, await failedBefore(pair), run.settings.rules, untracked.names),
    ),
  );

  const kept = new Set(sources.flatMap(({ findings }) => findings));
  const preexisting = all.flatMap(({ findings }) => findings.filter((finding) => !kept.has(finding)));
  // Where a side did not render, its missing workloads are no change.
  const comparable = pairs.filter(({ now, then }) => now.failures.length === 0 && !then?.failures.length);
  const changes = comparable.flatMap(({ now, then }) => changesIn(now, then));
  return { sources, notes: untracked.notes, changes, preexisting };
}
