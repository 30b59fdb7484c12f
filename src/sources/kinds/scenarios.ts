import { readdirSync } from 'node:fs';
import path from 'node:path';
import type { HelmValues, Settings } from '../../model/settings.ts';
import type { Scenario } from '../../model/release.ts';
import { compareText } from '../../support/data.ts';
import { statOf } from '../../support/disk.ts';
import { InputError, orNothing } from '../../support/errors.ts';
import { Files } from '../../support/files.ts';
import type { FoundSource } from './kind.ts';

type Recipe = HelmValues & Pick<Scenario, 'name'> & Partial<Pick<Scenario, 'ciFile' | 'optional'>>;

const DEFAULTS: Recipe = { name: 'default', valueFiles: [], set: [], setString: [] };
const CI_SUFFIX = '-values.yaml';

function checkedNamespace(namespace: string): string {
  if (/^[a-z\d](?:[a-z\d-]{0,61}[a-z\d])?$/.test(namespace)) return namespace;
  throw new InputError(`"${namespace}" cannot be a namespace. Use up to 63 lower-case letters, digits and hyphens.`);
}

/** Values are read for each render, and a pipe would be empty from the second reading on. */
function refusePipe(file: string): void {
  const stats = statOf(file);
  if (!stats?.isFIFO() && !stats?.isSocket()) return;
  throw new InputError(`The values in ${file} come through a pipe, which can be read only once. Write them to a file.`);
}

function ciFilesOf(chart: string): string[] {
  const names = orNothing(() => readdirSync(path.join(chart, 'ci')).sort(compareText)) ?? [];
  return names.filter((name) => name.endsWith(CI_SUFFIX)).map((name) => path.join(chart, 'ci', name));
}

function configuredFor(source: string, { configuredSources }: Settings): Recipe[] {
  return configuredSources.filter((configured) => configured.path === source).flatMap(({ scenarios }) => scenarios);
}

export function hasOwnScenarios(chart: string, settings: Settings): boolean {
  return ciFilesOf(chart).length > 0 || settings.configuredSources.some((configured) => configured.path === chart);
}

function ciRecipes({ kind, path: chart }: FoundSource, files: Files, { helm }: Settings): Recipe[] {
  const found = kind === 'chart' && path.isAbsolute(chart) ? ciFilesOf(chart) : [];
  const recipes = found.map((file): Recipe => {
    files.assertInside(file);
    return { ...DEFAULTS, name: `ci/${path.basename(file)}`, ciFile: file };
  });
  const areBare = [helm.valueFiles, helm.set, helm.setString].every(({ length }) => length === 0);
  return [{ ...DEFAULTS, optional: recipes.length > 0 && areBare }, ...recipes];
}

/** The config's scenarios for a source, else its defaults and its ci/ values; each with the options on top. */
export function scenariosOf(candidate: FoundSource, settings: Settings): Scenario[] {
  const { helm } = settings;
  const files = new Files(candidate.root, settings);
  const configured = configuredFor(candidate.path, settings);
  for (const file of [...configured, helm].flatMap(({ valueFiles }) => valueFiles)) {
    files.forNamed(file).assertInside(file);
    refusePipe(file);
  }
  return (configured.length > 0 ? configured : ciRecipes(candidate, files, settings)).map((recipe) => ({
    name: recipe.name,
    valueFiles: [...recipe.valueFiles, ...helm.valueFiles],
    set: [...recipe.set, ...helm.set],
    setString: [...recipe.setString, ...helm.setString],
    namespace: checkedNamespace(helm.namespace || recipe.namespace || 'default'),
    releaseName: helm.releaseName || recipe.releaseName || 'release-name',
    ciFile: recipe.ciFile,
    optional: recipe.optional ?? false,
  }));
}
