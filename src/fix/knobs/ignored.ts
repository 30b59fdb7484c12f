import { isDeepStrictEqual } from 'node:util';
import { distance } from 'fastest-levenshtein';
import { endsWithKeys, leavesOf, startsWithKeys } from '../../chart/keys.ts';
import { loadChartTree } from '../../chart/tree.ts';
import type { ChartTree, Layer, Values } from '../../chart/types.ts';
import { lineIn, loadValues, winnerOf } from '../../chart/values.ts';
import { withWorkbench } from '../../chart/workbench.ts';
import { evaluateSource } from '../../policy/evaluate.ts';
import { groupBy, type KeyPath, unique, valueAt } from '../../support/data.ts';
import { displayPath } from '../../support/paths.ts';
import type { Assessment, Detection, Rendering, Run } from '../../types.ts';
import { dotted } from '../wording.ts';
import { type Lead, namedIn, namedInTemplates } from './candidates.ts';
import { isEmpty, PLACEMENT_FIELDS } from './fields.ts';
import { type Mentions, mentionsIn } from './references.ts';
import { renderMarked } from './sentinels.ts';

const SUGGESTIONS = 3;

/** A placement value from -f or --set, in one rendering. */
interface Given extends Lead {
  layer: Layer;
  rendering: Rendering;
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
function namesKey({ references, chains }: Mentions, { path }: Lead): boolean {
  return [...references.map((reference) => reference.path), ...chains].some((keys) =>
    keys.includes(String(path.at(-1))),
  );
}

/** A value that shows in the render needs no probe, unless an equal one elsewhere may be what shows. */
function plainlyShows({ path }: Lead, { merged }: Values, { members }: Rendering): boolean {
  const value = valueAt(merged, path);
  const words = leavesOf(value).flatMap((leaf) => [...leaf.path.filter((key) => typeof key === 'string'), leaf.value]);
  const equals = namedIn(merged, PLACEMENT_FIELDS).filter((other) =>
    isDeepStrictEqual(valueAt(merged, other.path), value),
  );
  return (
    equals.length === 1 && members.some(({ rendered }) => words.every((word) => rendered.text.includes(String(word))))
  );
}

async function examineGiven(tree: ChartTree, rendering: Rendering, run: Run): Promise<Given[]> {
  const values = loadValues(tree, rendering.scenario, run.settings.limits);
  const defaults = values.layers.filter(({ kind }) => kind === 'defaults');
  const given = namedIn(values.merged, PLACEMENT_FIELDS).flatMap((lead): Given[] => {
    const layer = winnerOf(values, lead.path);
    if (!layer || layer.kind === 'defaults' || isEmpty(valueAt(layer.values, lead.path))) return [];
    const mentions = mentionsIn(tree);
    const read =
      mayRead(mentions, lead.path, defaults) || (namesKey(mentions, lead) && plainlyShows(lead, values, rendering));
    return [{ ...lead, layer, rendering, read, rendered: true }];
  });
  const suspects = given.filter(({ read }) => !read);
  if (suspects.length === 0) return given;

  const candidates = suspects.map((lead) => ({
    ...lead,
    asText: typeof valueAt(values.merged, lead.path) === 'string',
  }));
  const renders = await withWorkbench(tree, run.settings, (bench) =>
    renderMarked((probe) => bench.probe(rendering, probe), values.merged, candidates),
  );
  if (renders.includes(undefined)) return given;
  const shown = renders.flatMap((marked) =>
    [...(marked?.counterparts.values() ?? [])].flatMap(({ text }) => marked?.foundIn(text) ?? []),
  );
  return given.map((lead) => ({ ...lead, rendered: lead.read || shown.some(({ path }) => path === lead.path) }));
}

function nearestRead(tree: ChartTree, { field, path }: Lead): string[] {
  const read = unique(namedInTemplates(mentionsIn(tree), [field]).map((lead) => dotted(lead.path)));
  return read.sort((a, b) => distance(a, dotted(path)) - distance(b, dotted(path))).slice(0, SUGGESTIONS);
}

/** What the policies make of the placement values that the user gave. */
export async function givenValueFindings({ source, renderings }: Assessment, run: Run): Promise<Detection[]> {
  const { settings } = run;
  const tree = await loadChartTree(source);
  const given = (await Promise.all(renderings.map((rendering) => examineGiven(tree, rendering, run)))).flat();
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

  const policy = await run.policy();
  return settings.profiles
    .flatMap((profile) => evaluateSource({ placementValues }, profile, policy, settings))
    .filter(({ subject }) => subject?.valuePath)
    .map(({ subject, ...detection }) => ({
      ...detection,
      subject,
      location: subject?.file ? { file: subject.file, line: subject.line } : undefined,
    }));
}
