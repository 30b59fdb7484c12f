import { readdirSync } from 'node:fs';
import path from 'node:path';
import type { HelmValues, Settings } from '../../model/settings.ts';
import type { Candidate, Scenario } from '../../model/source.ts';
import { assertInside } from '../../support/confine.ts';
import { compareText } from '../../support/data.ts';
import { InputError } from '../../support/errors.ts';
import { statOf } from '../../support/files.ts';
import { isInside, repositoryRoot } from '../../support/paths.ts';

type Layer = HelmValues & Pick<Scenario, 'name'> & Partial<Pick<Scenario, 'ci' | 'optional'>>;

const DEFAULTS: Layer = { name: 'default', valueFiles: [], set: [], setString: [] };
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
  try {
    const names = readdirSync(path.join(chart, 'ci')).filter((name) => name.endsWith(CI_SUFFIX));
    return names.sort(compareText).map((name) => path.join(chart, 'ci', name));
  } catch {
    return [];
  }
}

function configuredFor(source: string, { configuredSources }: Settings): Layer[] {
  return configuredSources.filter((configured) => configured.path === source).flatMap(({ scenarios }) => scenarios);
}

export function hasOwnScenarios(chart: string, settings: Settings): boolean {
  return ciFilesOf(chart).length > 0 || settings.configuredSources.some((configured) => configured.path === chart);
}

function ciLayers({ kind, path: chart, root }: Candidate, { cwd, helm }: Settings): Layer[] {
  const files = kind === 'chart' && path.isAbsolute(chart) ? ciFilesOf(chart) : [];
  const layers = files.map((file): Layer => {
    assertInside(file, root, cwd);
    return { ...DEFAULTS, name: `ci/${path.basename(file)}`, valueFiles: [file], ci: true };
  });
  const areBare = [helm.valueFiles, helm.set, helm.setString].every(({ length }) => length === 0);
  return [{ ...DEFAULTS, optional: layers.length > 0 && areBare }, ...layers];
}

/** The config's scenarios for a source, else its defaults and its ci/ values; each with the options on top. */
export function scenariosOf(candidate: Candidate, settings: Settings): Scenario[] {
  const { cwd, helm } = settings;
  const configured = configuredFor(candidate.path, settings);
  // The user may name a file elsewhere, but a pull request can turn one in the repository into a link.
  for (const file of [...configured, helm].flatMap(({ valueFiles }) => valueFiles)) {
    const root = [candidate.root, repositoryRoot(cwd, cwd)].find((folder) => isInside(folder, file));
    if (root) assertInside(file, root, cwd);
    refusePipe(file);
  }
  return (configured.length > 0 ? configured : ciLayers(candidate, settings)).map((layer) => ({
    name: layer.name,
    valueFiles: [...layer.valueFiles, ...helm.valueFiles],
    set: [...layer.set, ...helm.set],
    setString: [...layer.setString, ...helm.setString],
    namespace: checkedNamespace(helm.namespace || layer.namespace || 'default'),
    releaseName: helm.releaseName || layer.releaseName || 'release-name',
    ci: layer.ci ?? false,
    optional: layer.optional ?? false,
  }));
}
