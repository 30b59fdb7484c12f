import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { memoize } from 'es-toolkit';
import { portableScenarios, type Source } from '../../model/release.ts';
import type { Rule } from '../../model/rule.ts';
import type { DetailedFinding } from '../../report/types.ts';
import { discover } from '../../sources/discover.ts';
import { InputError } from '../../support/errors.ts';
import { isInside } from '../../support/paths.ts';
import { withScratch } from '../../support/scratch.ts';
import { exportCommit, filesChangedSince, git, resolveCommit, untrackedFiles } from '../../support/tools/git.ts';
import type { RunContext } from '../run/context.ts';
import type { Results } from '../run/outcome.ts';
import type { SourceResult } from '../run/result.ts';
import { checkoutOf, touches } from './changed.ts';
import { baseContext, type BaseTree, type Head, lendDependencies } from './context.ts';
import { changesIn, newFindings } from './difference.ts';

/** For each kind that a program renders, the least source of that kind: its file, and the file's text. */
const BLANKS: Record<string, [string, string]> = {
  chart: ['Chart.yaml', 'apiVersion: v2\nname: blank\nversion: 1.0.0\n'],
  kustomization: ['kustomization.yaml', 'configMapGenerator: [{name: blank}]\n'],
};

/**
 * Tells whether a source that failed is itself to blame. A missing Helm, a wrong option or a broken policy fails the
 * base as well, and must not pass for an old fault of the source.
 */
function faultFinder({ context, checkSources }: Head): (source: Source) => Promise<boolean> {
  const bare: RunContext = {
    ...context,
    settings: { ...context.settings, policies: [], fixes: false, onProgress: undefined },
    policy: async () => ({ ...(await context.policy()), custom: [] }),
  };
  const anyFails = async (sources: Source[]) =>
    (await checkSources(sources, bare)).some(({ failures }) => failures.length > 0);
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
): SourceResult {
  if (!then) return now;
  // The base is judged by today's built images, which it never had.
  const built = new Set(
    [...now.images, ...now.spawnedImages].flatMap(({ reference, origin }) => (origin === 'built' ? reference : [])),
  );
  const isOfBuilt = ({ rule, image = '' }: DetailedFinding) =>
    built.has(image) && rules.some(({ id, traits }) => id === rule && traits.includes('judges-image'));
  const fresh = new Set([...newFindings(now, then), ...now.findings.filter(isOfBuilt)]);
  const findings = now.findings.filter((finding) => finding.reason !== undefined || fresh.has(finding));
  if (then.failures.length === 0) return { ...now, findings };

  if (failedBefore) {
    const excused = now.failures.map((one) => ({ ...one, message: `Not checked, as at the base: ${one.message}` }));
    return { ...now, findings, failures: [], notes: [...now.notes, ...excused] };
  }
  const message = 'It could not be checked in full at the base, so older findings may be among these.';
  const note = { source: now.name, message };
  return { ...now, findings, notes: findings.length > 0 ? [...now.notes, note] : now.notes };
}

/** A source's name and scenarios, as text that is the same in the checkout and in the base's folder. */
function recipeOf({ name, scenarios }: Source): string {
  return JSON.stringify([name, portableScenarios(scenarios, (file) => path.basename(file))]);
}

function uncompared(results: Results, why: string, remedy: string): Results {
  const message = `${why}, so every finding is reported. ${remedy}`;
  return { ...results, notes: [...results.notes, { message }] };
}

async function compare(results: Results, base: BaseTree, head: Head): Promise<Results> {
  let context: RunContext;
  try {
    context = await baseContext(base, head);
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    const file = error.location ? path.basename(error.location.file) : 'configuration';
    return uncompared(results, `The base's ${file} cannot be used`, `At the base: ${error.message}`);
  }
  lendDependencies(base, head.sources);
  const { paths, archTables, profiles } = context.settings;
  const hasSources = paths.length + archTables.length > 0 && profiles.length > 0;
  const oldSources = hasSources ? (await discover(context.settings)).sources : [];
  const earlier = new Map((await head.checkSources(oldSources, context)).map((result) => [result.name, result]));

  const edited = [...base.changed, ...(await untrackedFiles(base.root))];
  const oldRecipes = new Set(oldSources.map(recipeOf));
  const isSourceAtFault = faultFinder(head);
  const failedBefore = async ({ name, failures }: SourceResult) => {
    if (failures.length === 0 || failures.length > (earlier.get(name)?.failures.length ?? 0)) return false;
    const source = head.sources.find((one) => one.name === name);
    if (!source || touches(edited, source)) return false;
    return oldRecipes.has(recipeOf(source)) && isSourceAtFault(source);
  };
  const sources = await Promise.all(
    results.sources.map(async (now) =>
      onlyNew(now, earlier.get(now.name), await failedBefore(now), head.context.settings.rules),
    ),
  );

  const kept = new Set(sources.flatMap(({ findings }) => findings));
  const preexisting = results.sources.flatMap(({ findings }) => findings.filter((finding) => !kept.has(finding)));
  // Where a side did not render, its missing workloads are no change.
  const comparable = results.sources.filter(
    (now) => now.failures.length === 0 && !earlier.get(now.name)?.failures.length,
  );
  const changes = comparable.flatMap((now) => changesIn(now, earlier.get(now.name)));
  return { ...results, sources, comparison: { changes, preexisting } };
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
      const base = { root, tree, changed: (await filesChangedSince(root, commit)) ?? [] };
      if (await exportCommit(root, commit, tree)) return compare(results, base, head);
    }
    if (root && (await git(root, ['rev-parse', '--git-dir'])) === undefined) {
      const remedy = 'Install git. If another user owns the checkout, add it to `safe.directory`.';
      return uncompared(results, 'Git cannot read this checkout to find the base', remedy);
    }
    return uncompared(results, `The base ${ref} is not in this checkout`, 'Fetch it first.');
  });
}
