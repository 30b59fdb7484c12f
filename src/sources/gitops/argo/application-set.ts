import path from 'node:path';
import { partition } from 'es-toolkit';
import { mergeValues } from '../../../render/helm/values.ts';
import { asList, asMapping, asText, type KeyPath, type Mapping, valueAt } from '../../../support/data.ts';
import { InputError, UncheckedError } from '../../../support/errors.ts';
import { leavesOf, withValueAt } from '../../../support/keys.ts';
import { parseYaml } from '../../../support/yaml/parse.ts';
import { readDocuments } from '../../../support/yaml/place.ts';
import { Field } from '../../declared/field.ts';
import { assertFewEnough, orUnchecked, type ReleaseKind, type Scope } from '../../declared/kind.ts';
import { entriesBelow, matchesLoosely, matchesPath } from '../../declared/globs.ts';
import { filledWith } from './templating.ts';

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
  const isGo = valueAt(git.owner.object, ['spec', 'goTemplate']) === true;
  const parameters = isGo ? { path: { path: folder, segments, ...names } } : (Object.fromEntries(flat) as Mapping);
  return git.text('pathParamPrefix') ? { [git.text('pathParamPrefix')]: parameters } : parameters;
}

async function fromGit(git: Field, scope: Scope): Promise<Mapping[]> {
  const { files, checkout } = scope;
  checkout.assertMayBe({ url: git.text('repoURL'), top: files.root }, git.at('repoURL'));
  const wantsFolders = git.has('directories');
  const [excluded, included] = partition(git.items(wantsFolders ? 'directories' : 'files'), (entry) =>
    entry.isOn('exclude'),
  );
  const matches = (name: string) => (entry: Field) =>
    (wantsFolders ? matchesPath : matchesLoosely)(path.posix.normalize(entry.text('path')).replace(/\/$/, ''), name);
  const names = entriesBelow(files.root, files)
    .filter(({ name, isFolder }) => isFolder === wantsFolders && !(isFolder && /(?:^|\/)\./.test(name)))
    .map(({ name }) => name)
    .filter((name) => included.some(matches(name)) && !excluded.some(matches(name)));
  if (names.length === 0)
    throw new UncheckedError(
      'its git generator matches nothing in this checkout',
      git.location(),
      'Correct its paths, or run arch-lint in the repository that it names.',
    );
  const sets = names.flatMap((name): Mapping[] => {
    if (wantsFolders) return [pathParameters(name, undefined, git)];
    const contents = readDocuments(path.join(files.root, name), files).flatMap(({ value }) => value ?? {});
    return contents.map((content) => ({
      ...asMapping(content),
      ...pathParameters(path.posix.dirname(name), path.posix.basename(name), git),
    }));
  });
  const values = await filledWith(sets, git.at('values'), scope);
  return sets.map((set, index) => (git.has('values') ? { ...set, values: values[index] } : set));
}

/** The second generator may use the parameters of the first. */
async function fromMatrix(matrix: Field, scope: Scope): Promise<Mapping[]> {
  const [first, second, third] = matrix.items('generators');
  if (!first || !second || third)
    throw new InputError('A matrix takes exactly two generators. Nest another matrix for more.', matrix.location());
  const outer = await parametersOf(first, scope);
  const filled = await filledWith(outer, second, scope);
  const sets: Mapping[] = [];
  for (const [index, own] of outer.entries()) {
    const object = withValueAt(second.owner.object, second.path, filled[index]) as Mapping;
    sets.push(
      ...(await parametersOf(new Field({ ...second.owner, object }, second.path), scope)).map(
        (inner) => mergeValues(inner, own) as Mapping,
      ),
    );
    assertFewEnough(sets.length, matrix, scope.files.limits);
  }
  return sets;
}

function isSelected(parameters: Mapping, selector: Field): boolean {
  const flat = new Map(leavesOf(parameters).map(({ path: keys, value }) => [keys.join('.'), String(value)]));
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
  matrix: fromMatrix,
};

const kindOf = (generator: Field) => Object.keys(generator.mapping()).find((key) => key !== 'selector') ?? '';

async function parametersOf(generator: Field, scope: Scope): Promise<Mapping[]> {
  const kind = kindOf(generator);
  const generate = Object.hasOwn(GENERATORS, kind) ? GENERATORS[kind] : undefined;
  if (!generate)
    throw new UncheckedError(
      `its ${kind} generator ${kind === 'merge' ? 'is not supported' : 'needs live data'}`,
      generator.at(kind).location(),
    );
  const sets = await generate(generator.at(kind), scope);
  assertFewEnough(sets.length, generator, scope.files.limits);
  return sets.filter((set) => isSelected(set, generator.at('selector')));
}

async function applicationsOf(generator: Field, set: Field, scope: Scope): Promise<Field[]> {
  if (set.has('spec', 'templatePatch'))
    throw new UncheckedError('it has a templatePatch', set.at('spec', 'templatePatch').location());
  const [template, own] = [set.at('spec', 'template'), generator.at(kindOf(generator), 'template')];
  const object = withValueAt(set.owner.object, template.path, mergeValues(template.value, own.value ?? {})) as Mapping;
  const filled = await filledWith(
    await parametersOf(generator, scope),
    new Field({ ...set.owner, object }, template.path),
    scope,
  );
  return filled.map((application) => {
    const reference = {
      ...set.owner.reference,
      kind: 'Application',
      name: asText(valueAt(application, ['metadata', 'name'])),
    };
    const writers = (keys: KeyPath) => [template, own].flatMap((field) => field.at(...keys).writers());
    return new Field({ reference, object: asMapping(application), writers, standIn: set.location() });
  });
}

export const applicationSet: ReleaseKind = {
  group: 'argoproj.io',
  kind: 'ApplicationSet',
  async generate(declared, scope) {
    const objects: Field[] = [];
    const unchecked: UncheckedError[] = [];
    for (const generator of declared.items('spec', 'generators')) {
      const parts = await orUnchecked(async () => {
        objects.push(...(await applicationsOf(generator, declared, scope)));
        return { releases: [] };
      });
      unchecked.push(...(parts.unchecked ?? []));
    }
    return { objects, unchecked };
  },
};
