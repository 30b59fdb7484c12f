import { isDeepStrictEqual } from 'node:util';
import { distance } from 'fastest-levenshtein';
import { evaluateSource } from '../../analysis/policy/evaluate.ts';
import { dotted } from '../../fix/proposals/wording.ts';
import type { Analysis, Context, Diagnostic, RenderedRelease } from '../../model/analysis.ts';
import type { ChartTree, Layer, Values } from '../../model/chart.ts';
import { isEmpty, PLACEMENT_FIELDS } from '../../model/placement-fields.ts';
import { loadChartTree } from '../../render/helm/tree.ts';
import { type Mentions, mentionsIn } from '../../render/helm/value-references.ts';
import { lineIn, loadValues, winnerOf } from '../../render/helm/values.ts';
import { groupBy, type KeyPath, unique, valueAt } from '../../support/data.ts';
import { endsWithKeys, leavesOf, startsWithKeys } from '../../support/keys.ts';
import { displayPath } from '../../support/paths.ts';
import { withWorkbench } from '../runner.ts';
import { type CandidatePath, namedIn, namedInTemplates } from './candidates.ts';
import { renderWithTokens } from './tokens.ts';

const SUGGESTIONS = 3;

/** A placement value from -f or --set, in one rendering. */
interface Given extends CandidatePath {
  layer: Layer;
  rendering: RenderedRelease;
  /** Whether a template may read it, perhaps in a part that is turned off. */
  read: boolean;
  /** False only where a probe has shown that it reaches nothing. */
  rendered: boolean;
}

function mayRead({ references, chains }: Mentions, given: KeyPath, defaults: Layer[]): boolean {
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

async function examineGiven(tree: ChartTree, rendering: RenderedRelease, context: Context): Promise<Given[]> {
  const values = loadValues(tree, rendering.scenario, context.settings.limits);
  const defaults = values.layers.filter(({ kind }) => kind === 'defaults');
  const given = namedIn(values.merged, PLACEMENT_FIELDS).flatMap((candidate): Given[] => {
    const layer = winnerOf(values, candidate.path);
    if (!layer || layer.kind === 'defaults' || isEmpty(valueAt(layer.values, candidate.path))) return [];
    const mentions = mentionsIn(tree);
    const read =
      mayRead(mentions, candidate.path, defaults) ||
      (namesKey(mentions, candidate) && plainlyShows(candidate, values, rendering));
    return [{ ...candidate, layer, rendering, read, rendered: true }];
  });
  const suspects = given.filter(({ read }) => !read);
  if (suspects.length === 0) return given;

  const candidates = suspects.map((candidate) => ({
    ...candidate,
    asText: typeof valueAt(values.merged, candidate.path) === 'string',
  }));
  const renders = await withWorkbench(tree, context.settings, (bench) =>
    renderWithTokens((probe) => bench.probe(rendering, probe), values.merged, candidates),
  );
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
  const read = unique(namedInTemplates(mentionsIn(tree), [field]).map((candidate) => dotted(candidate.path)));
  return read.sort((a, b) => distance(a, dotted(path)) - distance(b, dotted(path))).slice(0, SUGGESTIONS);
}

/** What the policies make of the placement values that the user gave. */
export async function givenValueFindings({ source, renderings }: Analysis, context: Context): Promise<Diagnostic[]> {
  const { settings } = context;
  const tree = await loadChartTree(source);
  const given = (await Promise.all(renderings.map((rendering) => examineGiven(tree, rendering, context)))).flat();
  const groups = [...groupBy(given, ({ layer, path }) => JSON.stringify([layer.file, path])).values()];
  const placementValues = groups.map((uses) => {
    const [{ layer, path, field }] = uses;
    const facts = {
      name: dotted(path),
      path,
      field,
      read: uses.some(({ read }) => read),
      rendered: uses.some(({ rendered }) => rendered),
    };
    // The line costs a full parse of the file.
    if (facts.rendered) return facts;
    const place = layer.file && { file: displayPath(settings.cwd, layer.file), line: lineIn(layer, path) };
    return { ...facts, ...place, alternatives: nearestRead(tree, uses[0]) };
  });

  const policy = await context.policy();
  return settings.profiles
    .flatMap((profile) => evaluateSource({ placementValues }, profile, policy, settings))
    .filter(({ subject }) => subject?.valuePath)
    .map(({ subject, ...diagnostic }) => ({
      ...diagnostic,
      subject,
      location: subject?.file ? { file: subject.file, line: subject.line } : undefined,
    }));
}
