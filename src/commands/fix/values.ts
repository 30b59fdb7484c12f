import { existsSync } from 'node:fs';
import path from 'node:path';
import type { Context } from '../../analysis/context.ts';
import { loadProfiles } from '../../config/profile-files/load.ts';
import { roleOf } from '../../fix/gate/off-limits.ts';
import type { Analysis } from '../../model/analysis.ts';
import type { OpenSource, Source } from '../../model/release.ts';
import type { Settings } from '../../model/settings.ts';
import { asMapping, type Mapping } from '../../support/data.ts';
import { InputError } from '../../support/errors.ts';
import { displayPath, realPath } from '../../support/paths.ts';
import { parseYaml } from '../../support/yaml/parse.ts';
import { planFixes } from './plan.ts';

/** The files in ci/ are the chart's tests, and promise its users nothing. */
export function withoutFixtures(source: Source): Source {
  const scenarios = source.scenarios.filter(({ ciFile }) => !ciFile).map((one) => ({ ...one, optional: false }));
  return scenarios.length > 0 ? { ...source, scenarios } : source;
}

/** The source with this file as the last values of each scenario, if it is a chart. */
export function withValuesFile<Own extends Source>(source: Own, file: string): Own {
  if (source.kind !== 'chart') return source;
  const scenarios = source.scenarios.map((own) => ({ ...own, valueFiles: [...own.valueFiles, file] }));
  return { ...source, scenarios };
}

/** Refuses a destination of `--into` that is some other file of ours. A profile need not be one of this run. */
export async function assertTakesValues(file: string, settings: Settings): Promise<void> {
  const { cwd, configFile } = settings;
  const isProfile = () => loadProfiles({ profiles: [file], arches: [], taints: [], cwd }).catch(() => undefined);
  const isConfig = configFile !== undefined && realPath(configFile) === realPath(file);
  const role =
    roleOf(file, settings) ?? (isConfig ? 'the config' : existsSync(file) && (await isProfile()) && 'a profile');
  if (!role) return;
  throw new InputError(`This is ${role}, which holds no values. Give --into another file.`, {
    file: displayPath(cwd, file),
  });
}

/** Values for an install are sought for the declared scenarios alone. */
export function asInstalled<Own extends Pick<Context, 'settings'>>(context: Own): Own {
  const { explore } = context.settings;
  return { ...context, settings: { ...context.settings, explore: { ...explore, wanted: explore.wanted ?? false } } };
}

/**
 * The safe values that clear a chart's errors on the context's profiles, and the chart as it is with them. With `turnsOff`,
 * also those that turn a refused part off. Nothing is written.
 */
export async function planValues(
  open: OpenSource,
  context: Context,
  turnsOff = false,
): Promise<{ values: Mapping; left: Analysis }> {
  const into = path.join(open.root, '.arch-lint-trial-values.yaml');
  const options = { scope: { into, onlyErrors: true, weakensNothing: turnsOff }, unsafe: turnsOff };
  const start = new Map([[into, '']]);
  const { texts, left } = await planFixes(withValuesFile(open, into), start, options, asInstalled(context));
  return { values: asMapping(parseYaml(texts.get(into) ?? '')), left };
}
