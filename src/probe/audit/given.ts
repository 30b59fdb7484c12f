import { isDeepStrictEqual } from 'node:util';
import { uniq } from 'es-toolkit';
import { distance } from 'fastest-levenshtein';
import type { Context } from '../../analysis/analyze.ts';
import {
  isDeclared,
  isRenderedChart,
  type Rendered,
  type RenderedChart,
  type RenderedRelease,
} from '../../model/analysis.ts';
import type { ChartTree, Mentions, Values, ValuesLayer } from '../../model/chart.ts';
import { AUDITED_FIELDS, type AuditedField, givesPlacement } from '../../model/placement-fields.ts';
import type { IgnoredValue, SourceFacts, StoppedValue } from '../../model/policy-input.ts';
import { placeIn, winnerOf } from '../../render/helm/values.ts';
import { distinct, groupBy, isEmpty, type KeyPath, type Mapping, valueAt } from '../../support/data.ts';
import { dotted, endsWithKeys, leavesOf, startsWithKeys } from '../../support/keys.ts';
import { EvidenceList } from '../audit/evidence.ts';
import { type CandidatePath, hoisted, namedAlong, namedIn, namedInTemplates } from '../placement/candidates.ts';
import { renderWithTokens } from '../placement/tokens.ts';
import { chartProbe } from '../runner.ts';
import { type Given, missesOf } from './misses.ts';

const SUGGESTIONS = 3;

function mayRead({ references, chains }: Mentions, given: KeyPath, defaults: ValuesLayer[]): boolean {
  const path = hoisted(given);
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
function namesKey({ references, chains }: Mentions, { path }: Given): boolean {
  return [...references.map((reference) => reference.path), ...chains].some((keys) =>
    keys.includes(String(path.at(-1))),
  );
}

/** A value that shows in the render needs no probe, unless an equal one elsewhere may be what shows. */
function plainlyShows({ path }: Given, { merged }: Values, { resources }: RenderedRelease): boolean {
  const value = valueAt(merged, path);
  const words = leavesOf(value).flatMap((leaf) => [...leaf.path.filter((key) => typeof key === 'string'), leaf.value]);
  const equals = namedIn(merged, AUDITED_FIELDS).filter((other) =>
    isDeepStrictEqual(valueAt(merged, other.path), value),
  );
  return (
    equals.length === 1 && resources.some(({ rendered }) => words.every((word) => rendered.text.includes(String(word))))
  );
}

/** Keys such as `nodeSelector.role`. One that ends in a field's name is found as any other. */
function dottedIn(merged: Mapping): CandidatePath<AuditedField>[] {
  const found = leavesOf(merged).flatMap(({ path }) => {
    const end = path.findIndex((key) => /^\w[\w.]*\.|^\w+\[\d+\]/.test(String(key)));
    if (end < 0 || namedAlong(path.slice(0, end + 1), AUDITED_FIELDS).length > 0 || String(path[end]).includes('/'))
      return [];
    const [named] = namedAlong(String(path[end]).split(/[.[]/), AUDITED_FIELDS);
    return named ? { field: named.field, path: path.slice(0, end + 1) } : [];
  });
  return distinct(found);
}

function givenIn(rendering: RenderedChart): Given[] {
  const values = rendering.release.values();
  return [...namedIn(values.merged, AUDITED_FIELDS), ...dottedIn(values.merged)].flatMap((candidate) => {
    const layer = winnerOf(values, candidate.path);
    if (!layer || layer.role === 'defaults' || isEmpty(valueAt(layer.values, candidate.path))) return [];
    return { ...candidate, layer, rendering, isDotted: /[.[]/.test(String(candidate.path.at(-1))) };
  });
}

/** Those that no template seems to read, and of which a probe has shown that they reach nothing. */
async function unreadAmong(given: Given[], rendering: RenderedChart, context: Context): Promise<Given[]> {
  const values = rendering.release.values();
  const defaults = values.layers.filter(({ role }) => role === 'defaults');
  const mentions = rendering.release.chart.mentions();
  const isRead = (own: Given) =>
    mayRead(mentions, own.path, defaults) || (namesKey(mentions, own) && plainlyShows(own, values, rendering));
  const unread = given.filter((own) => !isRead(own));
  const candidates = unread.map(
    ({ field, path }) =>
      ({
        // A token in any shape shows whether it is printed.
        field: field === 'topologySpreadConstraints' ? 'tolerations' : field,
        path,
        asText: typeof valueAt(values.merged, path) === 'string',
      }) as const,
  );
  const renders = await renderWithTokens(chartProbe(rendering, context), candidates);
  if (renders.includes(undefined)) return [];
  const shown = renders.flatMap((marked) =>
    [...(marked?.counterparts.values() ?? [])].flatMap(({ text }) => marked?.foundIn(text) ?? []),
  );
  return unread.filter((own) => !shown.some(({ path }) => path === own.path));
}

export function nearestRead(tree: ChartTree, { field, path }: CandidatePath<AuditedField>): string[] {
  const read = uniq(namedInTemplates(tree.mentions(), [field]).map((candidate) => dotted(candidate.path)));
  return read.sort((a, b) => distance(a, dotted(path)) - distance(b, dotted(path))).slice(0, SUGGESTIONS);
}

/** What the placement values that the user gave fail to do. */
export async function givenValueFacts(
  { renderings, failures }: Rendered,
  evidence: EvidenceList,
  context: Context,
): Promise<SourceFacts> {
  if (failures.length > 0 || !context.settings.checkGivenValues) return {};
  const charts = renderings
    .filter(isRenderedChart)
    .filter(isDeclared)
    .filter(({ release }) => givesPlacement(release));
  const given = charts.map(givenIn);
  const unread = new Set(
    (await Promise.all(charts.map((rendering, index) => unreadAmong(given[index] ?? [], rendering, context)))).flat(),
  );
  const ignoredValues: IgnoredValue[] = [];
  const stoppedValues: StoppedValue[] = [];
  for (const uses of groupBy(given.flat(), ({ layer, path }) => JSON.stringify([layer.at?.file, path])).values()) {
    const [{ layer, path, field, rendering, isDotted }] = uses;
    // The line costs a full parse of the file.
    const fact = () => ({
      name: dotted(path),
      field,
      isGiven: true,
      ...evidence.location(placeIn(layer, path)?.place()),
    });
    if (uses.every((use) => unread.has(use))) {
      ignoredValues.push({
        ...fact(),
        why: isDotted ? 'dotted' : 'unread',
        alternatives: nearestRead(rendering.release.chart, uses[0]),
      });
      continue;
    }
    const misses = uses.flatMap((use) => missesOf(use, evidence, context.settings));
    for (const miss of distinct(misses, ({ object }) => object)) {
      if ('why' in miss) ignoredValues.push({ ...fact(), ...miss });
      else stoppedValues.push({ ...fact(), ...miss });
    }
  }
  return { ignoredValues, stoppedValues };
}
