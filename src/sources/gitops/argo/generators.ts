// An ApplicationSet's generators, each of which gives sets of parameters.
import path from 'node:path';
import { omit, partition } from 'es-toolkit';
import { asList, asMapping, type Mapping } from '../../../support/data.ts';
import { mergeValues } from '../../../support/keys.ts';
import { suggest } from '../../../support/words.ts';
import { parseYaml } from '../../../support/yaml/parse.ts';
import { readDocuments } from '../../../support/yaml/place.ts';
import type { Field } from '../../declared/field.ts';
import { assertFewEnough, type Scope } from '../../declared/kind.ts';
import { entriesBelow, matchesPath, matchesText } from '../../declared/globs.ts';
import { argoClusters } from './clusters.ts';
import { treeOf } from './source.ts';
import { filledWith, flattened, isGoTemplate } from './templating.ts';

const normalized = (name: string) =>
  name
    .toLowerCase()
    .replace(/[^-a-z\d.]/g, '-')
    .replace(/^[-.]+|[-.]+$/g, '');

/** What a git generator says of a folder, or of a file in it. */
function pathParameters(folder: string, filename: string | undefined, git: Field): Mapping {
  const basename = path.posix.basename(folder);
  const names = {
    basename,
    basenameNormalized: normalized(basename),
    ...(filename && { filename, filenameNormalized: normalized(filename) }),
  };
  const segments = folder.split('/');
  const flat = [
    ['path', folder],
    ...Object.entries(names).map(([name, text]) => [`path.${name}`, text]),
    ...segments.map((segment, index) => [`path[${index}]`, segment]),
  ];
  const parameters = isGoTemplate(git)
    ? { path: { path: folder, segments, ...names } }
    : (Object.fromEntries(flat) as Mapping);
  return git.text('pathParamPrefix') ? { [git.text('pathParamPrefix')]: parameters } : parameters;
}

/** The sets, each with the generator's `values` filled in from it. */
async function withValues(sets: Mapping[], generator: Field, scope: Scope): Promise<Mapping[]> {
  if (!generator.has('values')) return sets;
  const values = await filledWith(sets, generator.at('values'), scope);
  return sets.map((set, index) => ({ ...set, values: { ...asMapping(set.values), ...asMapping(values[index]) } }));
}

async function fromGit(git: Field, scope: Scope): Promise<Mapping[]> {
  const { files, top } = await treeOf(git, scope, 'revision');
  const wantsFolders = git.items('directories').length > 0;
  const [excluded, included] = partition(git.items(wantsFolders ? 'directories' : 'files'), (entry) =>
    entry.isOn('exclude'),
  );
  const matches = (name: string) => (entry: Field) => {
    const pattern = path.posix.normalize(entry.text('path')).replace(/\/$/, '');
    return wantsFolders ? matchesPath(pattern, name) : matchesText(pattern, name) || name.startsWith(`${pattern}/`);
  };
  const names = entriesBelow(top, files)
    .filter(({ name, isFolder }) => isFolder === wantsFolders && !(isFolder && /(?:^|\/)\./.test(name)))
    .map(({ name }) => name)
    .filter((name) => included.some(matches(name)) && !excluded.some(matches(name)));
  const sets = names.flatMap((name): Mapping[] => {
    if (wantsFolders) return [pathParameters(name, undefined, git)];
    const content = readDocuments(path.join(top, name), files).find(({ value }) => value)?.value;
    return [content].flat().map((one) => ({
      ...asMapping(one),
      ...pathParameters(path.posix.dirname(name), path.posix.basename(name), git),
    }));
  });
  return withValues(sets, git, scope);
}

/** The clusters are the profiles that say how Argo CD knows them. */
async function fromClusters(generator: Field, scope: Scope): Promise<Mapping[]> {
  const clusters = argoClusters(scope.settings.profiles);
  if (clusters.length === 0)
    throw generator.unchecked(
      'its clusters generator needs to know the clusters',
      "Give each cluster's profile its name and labels under `argo`.",
    );
  const sets = clusters.flatMap(({ name, server, annotations, labels: own }) => {
    const labels = { 'argocd.argoproj.io/secret-type': 'cluster', ...own };
    const set = { name, nameNormalized: normalized(name), server, project: '', metadata: { labels, annotations } };
    return isSelected(labels, generator.at('selector')) ? set : [];
  });
  const filled = await withValues(sets, generator, scope);
  return generator.isOn('flatList') ? [{ clusters: filled }] : filled;
}

/** The second generator may use the parameters of the first. */
async function fromMatrix(matrix: Field, scope: Scope): Promise<Mapping[]> {
  const [first, second, third] = matrix.items('generators');
  if (!first || !second || third)
    throw matrix.fault('A matrix takes exactly two generators. Nest another matrix for more.');
  const outer = await parametersOf(first, scope);
  // Its `values` may use its own parameters too, so they wait for those.
  const settings = second.at(kindOf(second));
  const early = second.withValue({ ...second.mapping(), [kindOf(second)]: omit(settings.mapping(), ['values']) });
  const filled = await filledWith(outer, early, scope);
  const sets: Mapping[] = [];
  for (const [index, own] of outer.entries()) {
    const inner = await parametersOf(second.withValue(filled[index]), scope);
    const withOuter = (set: Mapping) => mergeValues(set, own) as Mapping;
    sets.push(...(await withValues(inner.map(withOuter), settings, scope)).map(withOuter));
    assertFewEnough(sets.length, matrix, scope.files.limits);
  }
  return sets;
}

/** Each later generator overrides those sets of the first that have the same `mergeKeys`. */
async function fromMerge(merge: Field, scope: Scope): Promise<Mapping[]> {
  const [keys, generators] = [merge.texts('mergeKeys'), merge.items('generators')];
  if (keys.length === 0 || generators.length < 2)
    throw merge.fault('A merge takes mergeKeys, and two generators or more. Add what is missing.');
  const keyOf = (set: Mapping) =>
    JSON.stringify(keys.map((key) => set[key] ?? (isGoTemplate(merge) ? undefined : flattened(set).get(key))));
  let merged: Map<string, Mapping> | undefined;
  for (const generator of generators) {
    const sets = await parametersOf(generator, scope);
    const byKey = new Map(sets.map((set) => [keyOf(set), set]));
    if (byKey.size < sets.length)
      throw generator.fault(
        `Two entries of this generator have the same ${keys.join(' and ')}, so they cannot be merged. Add a merge key that tells them apart.`,
      );
    merged ??= byKey;
    for (const [key, set] of merged) merged.set(key, mergeValues(set, byKey.get(key) ?? {}) as Mapping);
  }
  return [...(merged?.values() ?? [])];
}

function isSelected(parameters: Mapping, selector: Field): boolean {
  const flat = flattened(parameters);
  const holds = (expression: Field) => {
    const [operator, value] = [expression.text('operator'), flat.get(expression.text('key'))];
    const isMet = operator.endsWith('In')
      ? value !== undefined && expression.texts('values').includes(value)
      : value !== undefined;
    return isMet !== /Not/.test(operator);
  };
  return (
    Object.entries(selector.mapping('matchLabels')).every(([key, value]) => flat.get(key) === String(value)) &&
    selector.items('matchExpressions').every(holds)
  );
}

const GENERATORS: Record<string, (settings: Field, scope: Scope) => Promise<Mapping[]>> = {
  list: (list) =>
    Promise.resolve([
      ...list.items('elements').map((element) => element.mapping()),
      ...asList(parseYaml(list.text('elementsYaml'), list.location())).map(asMapping),
    ]),
  git: fromGit,
  clusters: fromClusters,
  matrix: fromMatrix,
  merge: fromMerge,
};

const kindsIn = (generator: Field) => Object.keys(generator.mapping()).filter((key) => key !== 'selector');
export const kindOf = (generator: Field) => kindsIn(generator)[0] ?? '';

const LIVE = ['clusterDecisionResource', 'plugin', 'pullRequest', 'scmProvider'];

export async function parametersOf(generator: Field, scope: Scope): Promise<Mapping[]> {
  const [kind = '', rival] = kindsIn(generator);
  const settings = generator.at(kind);
  if (rival)
    throw generator.at(rival).fault(`${rival} stands beside ${kind}. Indent it further, or start it with "- ".`);
  if (LIVE.includes(kind)) throw settings.unchecked(`its ${kind} generator needs live data`);
  const generate = Object.hasOwn(GENERATORS, kind) ? GENERATORS[kind] : undefined;
  if (!generate)
    throw settings.fault(`Argo CD has no generator "${kind}". ${suggest(kind, [...Object.keys(GENERATORS), ...LIVE])}`);
  const sets = await generate(settings, scope);
  assertFewEnough(sets.length, generator, scope.files.limits);
  return sets.filter((set) => isSelected(set, generator.at('selector')));
}
