import { isDeepStrictEqual } from 'node:util';
import { uniq } from 'es-toolkit';
import { distance } from 'fastest-levenshtein';
import type { Context } from '../../analysis/analyze.ts';
import { type Analysis, isRenderedChart, type RenderedChart, type RenderedRelease } from '../../model/analysis.ts';
import type { ChartTree, Mentions, Values, ValuesLayer } from '../../model/chart.ts';
import { isEmpty, PLACEMENT_FIELDS } from '../../model/placement-fields.ts';
import { placeIn, winnerOf } from '../../render/helm/values.ts';
import { groupBy, type KeyPath, type Mapping, valueAt } from '../../support/data.ts';
import { dotted, endsWithKeys, leavesOf, startsWithKeys } from '../../support/keys.ts';
import { chartProbe } from '../runner.ts';
import { type CandidatePath, namedIn, namedInTemplates } from './candidates.ts';
import { renderWithTokens } from './tokens.ts';

const SUGGESTIONS = 3;

/** A placement value from -f or --set, in one rendering. */
interface Given extends CandidatePath {
  layer: ValuesLayer;
  rendering: RenderedChart;
  /** Whether a template may read it, perhaps in a part that is turned off. */
  read: boolean;
  /** False only where a probe has shown that it reaches nothing. */
  rendered: boolean;
}

function mayRead({ references, chains }: Mentions, given: KeyPath, defaults: ValuesLayer[]): boolean {
  const path = given.slice(Math.max(0, given.indexOf('global')));
  const hasDefault = (keys: KeyPath) =>
    defaults.some(({ scope, values }) => startsWithKeys(keys, scope) && valueAt(values, keys.slice(scope.length)));
  return references.some((reference) => {
    if (startsWithKeys(reference.path, path)) return true;
    if (reference.use === 'other' || !startsWithKeys(path, reference.path)) return false;
    const rest = path.slice(reference.path.length);
    if (reference.path.length === 0 && rest.length > 1 && !hasDefault(rest.slice(0, 1))) return false;
    return (
      reference.use === 'printed' || chains.some((chain) => endsWithKeys(rest, chain) || startsWithKeys(chain, rest))
    );
  });
}

/** Where no template does, what shows in the render is the template's own. */
function namesKey({ references, chains }: Mentions, { path }: CandidatePath): boolean {
  return [...references.map((reference) => reference.path), ...chains].some((keys) =>
    keys.includes(String(path.at(-1))),
  );
}

/** A value that shows in the render needs no probe, unless an equal one elsewhere may be what shows. */
function plainlyShows({ path }: CandidatePath, { merged }: Values, { resources }: RenderedRelease): boolean {
  const value = valueAt(merged, path);
  const words = leavesOf(value).flatMap((leaf) => [...leaf.path.filter((key) => typeof key === 'string'), leaf.value]);
  const equals = namedIn(merged, PLACEMENT_FIELDS).filter((other) =>
    isDeepStrictEqual(valueAt(merged, other.path), value),
  );
  return (
    equals.length === 1 && resources.some(({ rendered }) => words.every((word) => rendered.text.includes(String(word))))
  );
}

async function readGiven(rendering: RenderedChart, context: Context): Promise<Given[]> {
  const values = rendering.release.values();
  const defaults = values.layers.filter(({ role }) => role === 'defaults');
  const given = namedIn(values.merged, PLACEMENT_FIELDS).flatMap((candidate): Given[] => {
    const layer = winnerOf(values, candidate.path);
    if (!layer || layer.role === 'defaults' || isEmpty(valueAt(layer.values, candidate.path))) return [];
    const mentions = rendering.release.chart.mentions();
    const read =
      mayRead(mentions, candidate.path, defaults) ||
      (namesKey(mentions, candidate) && plainlyShows(candidate, values, rendering));
    return [{ ...candidate, layer, rendering, read, rendered: true }];
  });
  const unread = given.filter(({ read }) => !read);
  if (unread.length === 0) return given;

  const candidates = unread.map((candidate) => ({
    ...candidate,
    asText: typeof valueAt(values.merged, candidate.path) === 'string',
  }));
  const renders = await renderWithTokens(chartProbe(rendering, context), candidates);
  if (renders.includes(undefined)) return given;
  const shown = renders.flatMap((marked) =>
    [...(marked?.counterparts.values() ?? [])].flatMap(({ text }) => marked?.foundIn(text) ?? []),
  );
  return given.map((candidate) => ({
    ...candidate,
    rendered: candidate.read || shown.some(({ path }) => path === candidate.path),
  }));
}

function nearestRead(tree: ChartTree, { field, path }: CandidatePath): string[] {
  const read = uniq(namedInTemplates(tree.mentions(), [field]).map((candidate) => dotted(candidate.path)));
  return read.sort((a, b) => distance(a, dotted(path)) - distance(b, dotted(path))).slice(0, SUGGESTIONS);
}

const PLACEMENT_WORD = /node[_-]?selector|toleration|affinity/i;

function givesPlacement({ release: { given, set, setString } }: RenderedChart): boolean {
  return [...set, ...setString, ...given.map(({ text }) => text())].some((text) => PLACEMENT_WORD.test(text));
}

/** For `input.source`: whether each placement value that the user gave is read, and where it is written if not. */
export async function givenValueFacts(
  { source, renderings, failures }: Analysis,
  context: Context,
): Promise<Mapping | undefined> {
  const charts = renderings.filter(isRenderedChart).filter(givesPlacement);
  if (failures.length > 0 || charts.length === 0) return undefined;
  const given = (await Promise.all(charts.map((rendering) => readGiven(rendering, context)))).flat();
  const groups = [...groupBy(given, ({ layer, path }) => JSON.stringify([layer.at?.file, path])).values()];
  const placementValues = groups.map((uses) => {
    const [{ layer, path, field, rendering }] = uses;
    const facts = {
      name: dotted(path),
      path,
      field,
      read: uses.some(({ read }) => read),
      rendered: uses.some(({ rendered }) => rendered),
    };
    // The line costs a full parse of the file.
    if (facts.rendered) return facts;
    const place = placeIn(layer, path)?.place();
    const location = place && { ...place, file: source.files.name(place.file) };
    return { ...facts, ...location, alternatives: nearestRead(rendering.release.chart, uses[0]) };
  });
  return { placementValues };
}
