// The placement values that the user gave, and that do nothing.
import { isDeepStrictEqual } from 'node:util';
import { escapeRegExp, union, uniq } from 'es-toolkit';
import { distance } from 'fastest-levenshtein';
import type { Context } from '../../analysis/context.ts';
import { isDeclared, isRenderedChart, type Rendered, type RenderedChart } from '../../model/analysis.ts';
import { AUDITED_FIELDS, type AuditedField, PLACEMENT_WORD } from '../../model/placement-fields.ts';
import type { IgnoredValue, SourceFacts, StoppedValue } from '../../model/policy-input.ts';
import type { ChartRelease } from '../../model/release.ts';
import { type ChartOutline, mayBeReached, outlineOf } from '../../render/helm/outline/outline.ts';
import { valuePathsIn } from '../../render/helm/outline/terms.ts';
import { placeIn, valueIn, winnerOf } from '../../render/helm/values.ts';
import { distinct, groupBy, isEmpty, type KeyPath, type Mapping, valueAt } from '../../support/data.ts';
import { orNothing } from '../../support/errors.ts';
import { dotted, endsWithKeys, leavesOf, startsWithKeys } from '../../support/keys.ts';
import { type CandidatePath, hoisted, namedAlong, namedIn, namedInTemplates } from '../placement/candidates.ts';
import { installOf } from '../placement/installs.ts';
import { hasRoom, withShapes } from '../placement/offered.ts';
import { Sampler } from '../placement/sampler.ts';
import type { EvidenceList } from './evidence.ts';
import { type Given, missesOf } from './misses.ts';

const SUGGESTIONS = 3;

/** A value that shows in the render needs no probe, unless an equal one elsewhere may be what shows. */
function plainlyShows({ path, rendering: { release, resources } }: Given): boolean {
  const { merged } = release.values();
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

/** Spares most releases the parsing of their values. */
function givesPlacement({ given, set, setString }: ChartRelease): boolean {
  return [...set, ...setString, ...given.map(({ text }) => orNothing(text) ?? '')].some((text) =>
    PLACEMENT_WORD.test(text),
  );
}

function givenIn(rendering: RenderedChart): Given[] {
  const values = rendering.release.values();
  return [...namedIn(values.merged, AUDITED_FIELDS), ...dottedIn(values.merged)].flatMap((candidate) => {
    const layer = winnerOf(values, candidate.path);
    if (!layer || layer.role === 'defaults' || isEmpty(valueAt(layer.values, candidate.path))) return [];
    return { ...candidate, layer, rendering, isDotted: /[.[]/.test(String(candidate.path.at(-1))) };
  });
}

/** Whether a template reads it, if only in a part that is off. */
function mayRead(given: Given, outline: ChartOutline): boolean {
  const path = hoisted(given.path);
  const naming = outline.installing(new RegExp(`[."]${escapeRegExp(String(path.at(-1)))}\\b`));
  // Where no template names its key, what shows in the render is the template's own.
  if (naming.length > 0 && plainlyShows(given)) return true;
  const defaults = outline.release.values().layers.filter(({ role }) => role === 'defaults');
  const hasKnownParent = path.length === 1 || defaults.some((layer) => valueIn(layer, path.slice(0, 1)) !== undefined);
  return union(naming, outline.templates).some((template) => {
    const { reads, unfollowed, prints } = outline.of(template);
    const isAbove = (own: KeyPath) => startsWithKeys(path, own);
    const wholes = prints.filter(({ term }) => valuePathsIn(term).some(isAbove));
    return (
      reads.some((read) => startsWithKeys(read, path)) ||
      (unfollowed.some((keys) => endsWithKeys(path, keys)) && (hasKnownParent || reads.some(isAbove))) ||
      wholes.some((print) => print.term.is !== 'output' && !mayBeReached(print, outline.values()))
    );
  });
}

/** Those that no template seems to read, and of which a render has shown that they reach nothing. */
async function unreadIn(rendering: RenderedChart, given: Given[], context: Context): Promise<Given[]> {
  const outline = outlineOf(rendering.release);
  const unread = given.filter((own) => own.rendering === rendering && !mayRead(own, outline));
  const values = withShapes(unread, outline, []);
  const sampler = Sampler.probing<AuditedField>([], context);
  await sampler.sample([{ install: installOf(rendering), values }]);
  return unread.filter((own) =>
    values.some((value) => value.path === own.path && sampler.reachOf(value).shows === false),
  );
}

export function nearestRead(outline: ChartOutline, { field, path }: CandidatePath<AuditedField>): string[] {
  const named = namedInTemplates(outline, [field]).filter((own) => hasRoom(own, outline.values()));
  const read = uniq(named.map((own) => dotted(own.path)));
  return read.sort((a, b) => distance(a, dotted(path)) - distance(b, dotted(path))).slice(0, SUGGESTIONS);
}

/** What the placement values that the user gave fail to do. */
export async function givenValueFacts(
  { renderings, failures }: Rendered,
  evidence: EvidenceList,
  context: Context,
): Promise<SourceFacts> {
  if (failures.length > 0 || !context.settings.checkGivenValues) return {};
  const charts = renderings.filter(isRenderedChart).filter((own) => isDeclared(own) && givesPlacement(own.release));
  const given = charts.flatMap(givenIn);
  const unread = new Set((await Promise.all(charts.map((rendering) => unreadIn(rendering, given, context)))).flat());
  const ignoredValues: IgnoredValue[] = [];
  const stoppedValues: StoppedValue[] = [];
  for (const uses of groupBy(given, ({ layer, path }) => JSON.stringify([layer.at?.file, path])).values()) {
    const [{ layer, path, field, rendering, isDotted }] = uses;
    // The line costs a full parse of the file.
    const fact = () => ({
      name: dotted(path),
      field,
      isGiven: true,
      ...evidence.location(placeIn(layer, path)?.place()),
    });
    if (uses.every((use) => unread.has(use))) {
      const alternatives = nearestRead(outlineOf(rendering.release), uses[0]);
      ignoredValues.push({ ...fact(), why: isDotted ? 'dotted' : 'unread', alternatives });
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
