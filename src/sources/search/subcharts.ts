import { existsSync, readdirSync } from 'node:fs';
import path from 'node:path';
import { memoize } from 'es-toolkit';
import type { Note } from '../../model/api.ts';
import type { Settings } from '../../model/settings.ts';
import { checkoutReader, type Dependency, localPathOf, peekAtMetadata } from '../../render/helm/metadata.ts';
import { valueAt } from '../../support/data.ts';
import type { Files } from '../../support/files.ts';
import { parseYaml } from '../../support/yaml/parse.ts';
import { hasOwnScenarios } from '../kinds/scenarios.ts';
import { tops } from './graph.ts';

/** Whether the parent's defaults are sure to render the dependency, from its own folder rather than a copy. */
function isRenderedBy(parent: string, { name, condition, tagged }: Dependency, files: Files) {
  try {
    const charts = path.join(parent, 'charts');
    const copies = existsSync(charts) ? readdirSync(charts) : [];
    if (tagged || copies.some((copy) => copy === name || copy.startsWith(`${name}-`))) return false;
    if (!condition) return true;
    const values = parseYaml(checkoutReader(parent, files)('values.yaml')?.text ?? '');
    return valueAt(values, condition.split(',')[0]?.trim().split('.') ?? []) === true;
  } catch {
    return false;
  }
}

/**
 * Leaves out the charts that another one renders as its file:// dependency, unless they have scenarios
 * of their own.
 */
export function withoutSubcharts(folders: string[], files: Files, settings: Settings) {
  const subchartsOf = memoize((parent: string) =>
    (peekAtMetadata(parent, files)?.dependencies ?? []).flatMap((dependency) => {
      const local = localPathOf(dependency);
      const isRendered = local !== undefined && isRenderedBy(parent, dependency, files);
      return isRendered ? [path.resolve(parent, local)] : [];
    }),
  );
  const uppermost = new Set(tops(folders, subchartsOf));
  const isKept = (folder: string) => uppermost.has(folder) || hasOwnScenarios(folder, settings);
  const notes = folders
    .filter((folder) => !isKept(folder))
    .map((folder): Note => {
      const source = files.name(folder);
      return { source, message: `${source} is checked as a subchart of the charts that depend on it.` };
    });
  return { kept: folders.filter(isKept), notes };
}
