// One fix may do another's work. Only those stay without which a finding returns.
import { memoize } from 'es-toolkit';
import { type Context, rulesOf } from '../../analysis/context.ts';
import { judgeRendering } from '../../analysis/judge.ts';
import { harmToReaders } from '../../fix/gate/other-sources.ts';
import { retry } from '../../fix/gate/trial.ts';
import { fileOf, outermost, textsAfter } from '../../fix/proposals/edits.ts';
import { rebased } from '../../fix/proposals/rebase.ts';
import { isProblem, type Violation, wantsFix } from '../../model/analysis.ts';
import type { OpenSource, Source } from '../../model/release.ts';
import { renderSource } from '../../probe/render/renderings.ts';
import { openSource } from '../../sources/open.ts';
import { groupBy, memoizeWeakly } from '../../support/data.ts';
import { orNothing } from '../../support/errors.ts';
import type { Texts } from '../../support/files.ts';
import { realPath } from '../../support/paths.ts';
import { type RunContext, withSource } from '../run/context.ts';
import { type Applied, findingOf, type FixesSoFar } from './plan.ts';

/** Bounds the trials of one source, such as a manifest with thousands of objects. */
const MOST_TRIED = 100;

/** The files after these fixes, pass by pass; nothing if one builds on a fix that is not among them. */
function replay(applied: Applied[], originals: Texts): Texts | undefined {
  let texts = originals;
  for (const pass of groupBy(applied, (own) => own.madeOn).values()) {
    const changes = pass.flatMap(({ proposal }) => proposal.changes).map((change) => rebased(change, texts));
    const written = changes.every((change) => change !== undefined) && orNothing(() => textsAfter(changes));
    if (!written) return undefined;
    texts = new Map([...texts, ...written]);
  }
  return texts;
}

/** Each file as it was before the first of the fixes. */
function originalsOf(applied: Applied[]): [string, string][] {
  const files = applied.flatMap(({ proposal }) => proposal.changes.map((change) => outermost(fileOf(change))));
  return files.reverse().map(({ path = '', text }) => [path, text]);
}

const findingsAmong = (violations: Violation[]) =>
  violations.filter((own) => isProblem(own) || wantsFix(own)).map(findingOf);

/** Most fixes are needed, and the one render that showed the finding proves it. */
async function showsAgain(
  { shownIn: { scenario, variant }, finding }: Applied,
  texts: Texts,
  source: OpenSource,
  context: Context,
) {
  const scenarios = source.scenarios.filter(({ name }) => name === (variant?.of ?? scenario));
  const narrow = { ...source, variants: variant && [variant], ...(scenarios.length > 0 && { scenarios }) };
  const open = await openSource(narrow, context.settings, source.files.with(texts));
  const releases = open.releases.filter((release) => release.scenario === scenario);
  const [{ renderings }, rules] = await Promise.all([renderSource({ ...open, releases }, context), rulesOf(context)]);
  return findingsAmong(renderings.flatMap((own) => judgeRendering(own, context.around, rules))).includes(finding);
}

/** Tells whether the source, or another that reads the same files, would be worse off `without` a fix. */
function missedBy(source: OpenSource, context: Context) {
  // Every fix is held against the same files, until one is dropped: then against those that were tried without it.
  const findingsWith = memoizeWeakly((texts: Texts) =>
    memoize(async (variants: Applied['variants']) => {
      const { violations, failures } = await retry({ ...source, variants }, texts, context, source.kind === 'chart');
      return [...findingsAmong(violations), ...failures.map(({ message }) => message)];
    }),
  );
  return async (fix: Applied, texts: Texts, without: Texts) => {
    if (await showsAgain(fix, without, source, context)) return true;
    const known = new Set(await findingsWith(texts)(fix.variants));
    if ((await findingsWith(without)(fix.variants)).some((finding) => !known.has(finding))) return true;

    const differing = new Map([...without].filter(([file, text]) => texts.get(file) !== text));
    const { readers = [] } = (await context.readersOf?.(source, [...differing.keys()], fix.isForChart)) ?? {};
    return !!(await harmToReaders(readers, { earlier: texts, texts: differing }, context));
  };
}

/** The fixes that another may have made needless. In a manifest, each object has fields of its own. */
function doubtful(own: Applied[], isShared: boolean): Applied[] {
  const rivals = groupBy(own, ({ isForChart, object }) => isForChart || object);
  return [...rivals.values()].flatMap((all) => (isShared || all.length > 1 ? all : [])).filter((fix) => !fix.isAudited);
}

/** `shared` names the sources whose files were changed for another's sake. */
export async function neededOnly(
  all: FixesSoFar,
  sources: Source[],
  shared: Set<string>,
  run: RunContext,
): Promise<FixesSoFar> {
  // Fixes that were made through different links to one file cannot be made again apart.
  if (new Set([...all.texts.keys()].map(realPath)).size < all.texts.size) return all;
  const originals = new Map([...all.texts, ...originalsOf(all.applied)]);
  let { applied, texts } = all;
  const bySource = groupBy(all.applied, (fix) => fix.source);
  for (const source of sources) {
    const own = bySource.get(source.name) ?? [];
    // Of two that would each do, the one that was found first serves more pods.
    const fixes = doubtful(own, shared.has(source.name)).slice(0, MOST_TRIED).reverse();
    if (fixes.length === 0) continue;
    await withSource(source, run, async (open, context) => {
      const isMissed = missedBy(open, context);
      for (const fix of fixes) {
        const others = applied.filter((other) => other !== fix);
        const without = replay(others, originals);
        if (without && !(await isMissed(fix, texts, without))) [applied, texts] = [others, without];
      }
    });
  }
  return { applied, texts };
}
