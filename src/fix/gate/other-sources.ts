// A file that several sources read is changed only if that harms none of them, each on its own profiles.
import { type Context, judged, type Reader } from '../../analysis/context.ts';
import { type Analysis, isRenderedChart, type RenderedRelease } from '../../model/analysis.ts';
import type { OpenSource, Release } from '../../model/release.ts';
import { collect } from '../../probe/collect.ts';
import { renderSource } from '../../probe/render/renderings.ts';
import { openSource } from '../../sources/open.ts';
import { digestOf } from '../../support/cache.ts';
import { getOrSet, memoizeWeakly } from '../../support/data.ts';
import { asInputError, InputError } from '../../support/errors.ts';
import type { Texts } from '../../support/files.ts';
import { realPath } from '../../support/paths.ts';
import { firstLine } from '../../support/words.ts';
import { NO_INTENT } from '../proposals/intent.ts';
import type { Intent } from '../proposals/types.ts';
import { tryTexts } from './trial.ts';

/** New texts for some files, over those that earlier fixes have given. */
interface Rewrite {
  earlier: Texts;
  texts: Texts;
  /** Absent where they take a fix back, and so may change whatever that did. */
  intent?: Intent;
}

/** One file may hold the values of many releases, of which a change concerns one. */
function isUntouched(before: Release, after: Release | undefined, changed: Set<string>): boolean {
  if (before.kind !== 'chart' || after?.kind !== 'chart') return false;
  const files = after.chart.charts.flatMap((chart) => [...chart.files.values()]);
  const valuesOf = ({ given, set, setString }: typeof before) =>
    JSON.stringify([given.map(({ text }) => text()), set, setString]);
  return !files.some(({ path }) => path && changed.has(realPath(path))) && valuesOf(before) === valuesOf(after);
}

/** Of values whose cluster is unknown, all that can be asked is that they still render. */
async function failureToRender(before: OpenSource, after: OpenSource, context: Context) {
  const { renderings, failures, notes } = await renderSource(after, context);
  const [fault] = [...failures, ...notes];
  if (!fault || (await renderSource(before, context)).renderings.length <= renderings.length) return undefined;
  return `its defaults or a file in ci/ would no longer render (${firstLine(fault.message)})`;
}

/** Each reader as it is before a change, for as long as those files are tried on. */
const unchanged = memoizeWeakly<Texts, Map<Reader, Promise<Analysis>>>(() => new Map());

async function harmTo(reader: Reader, rewrite: Rewrite, { renders, documents }: Context): Promise<string | undefined> {
  const [earlier, texts] = [reader.spelling(rewrite.earlier), reader.spelling(rewrite.texts)];
  return reader.open(async (source, own) => {
    // It often has the chart of the source that asks, and so the same renders.
    const context = { ...own, renders, documents };
    const before = await openSource(source, context.settings, source.files.with(earlier));
    const after = await openSource(source, context.settings, before.files.with(texts)).catch(asInputError);
    const said = (harm?: string, renderings: RenderedRelease[] = []) =>
      harm && reader.screen(harm, { source: before, renderings });
    if (after instanceof InputError) return said(`it could no longer be read (${firstLine(after.message)})`);
    if (before.releases.length === 0) return 'the change cannot be tried, since it cannot be rendered here';
    const changed = new Set([...texts.keys()].map(realPath));
    if (before.releases.every((one, index) => isUntouched(one, after.releases[index], changed))) return undefined;
    if (reader.hasNoCluster) return said(await failureToRender(before, after, context));
    const analysis = await getOrSet(unchanged(rewrite.earlier), reader, async () =>
      judged(await collect(before, context), context),
    );
    const audits = analysis.renderings.some((one) => isRenderedChart(one) && one.release.chart.home);
    const { intent } = rewrite;
    const options = { audits, isBystander: true };
    const { regressions, uncovered } = await tryTexts(analysis, texts, intent ?? NO_INTENT, context, options);
    // Where a fix is taken back, only a finding or a failure counts.
    const harm = [...regressions, ...uncovered].find(({ subject, profile }) => intent ?? profile ?? !subject);
    return said(harm?.reason, analysis.renderings);
  });
}

/** Each source that shares a chart asks for the same change to it. */
const answersOf = memoizeWeakly<Reader, Map<string, Promise<string | undefined>>>(() => new Map());

/** The first of these sources to suffer from the change, and what it would suffer. */
export async function harmToReaders(readers: Reader[], rewrite: Rewrite, context: Context) {
  if (readers.length === 0) return undefined;
  const question = digestOf([[...rewrite.earlier], [...rewrite.texts], rewrite.intent]);
  for (const reader of readers) {
    const answer = getOrSet(answersOf(reader), question, () => harmTo(reader, rewrite, context));
    const harm = await answer.catch(asInputError);
    // One that is broken already cannot be harmed, and must not hold up the others.
    if (harm && !(harm instanceof InputError)) return { name: reader.name, harm };
  }
  return undefined;
}
