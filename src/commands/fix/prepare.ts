import { existsSync } from 'node:fs';
import path from 'node:path';
import { resolveSettings } from '../../config/resolve.ts';
import type { CheckOptions } from '../../model/api.ts';
import type { Settings } from '../../model/settings.ts';
import { distinct } from '../../support/data.ts';
import { InputError } from '../../support/errors.ts';
import { type RunContext, startRun } from '../run/context.ts';
import { withSelection } from '../select/select.ts';
import { type FileRewrite, rewritesOf } from './files.ts';
import { type Planned, planSources, type FixSelection } from './sources.ts';
import { asInstalled, assertTakesValues, withoutFixtures, withValuesFile } from './values.ts';

export interface FixOptions {
  unsafe?: boolean;
  /** The file that takes all changes of values. `{profile}` in it stands for each profile's name. */
  into?: string;
}

export interface FixOutcome extends Omit<Planned, 'texts'> {
  settings: Settings;
  rewrites: FileRewrite[];
}

/** Each file that `--into` names, with the run that its values are verified on. */
function destinationsOf(into: string, run: RunContext): { file: string; run: RunContext }[] {
  const { settings } = run;
  if (!into.includes('{profile}')) return [{ file: path.resolve(settings.cwd, into), run }];
  return settings.profiles.map((profile) => ({
    file: path.resolve(settings.cwd, into.split('{profile}').join(profile.name.replace(/[^\w.@+-]/g, '-'))),
    run: { ...run, settings: { ...settings, profiles: [profile] } },
  }));
}

async function planInto(
  into: string,
  { sources, all, failures }: FixSelection,
  run: RunContext,
  unsafe?: boolean,
): Promise<Planned> {
  if (!sources.some(({ kind }) => kind === 'chart'))
    throw new InputError('--into writes values for a chart, and there is none here. Name one, or leave it out.');
  const plans: Planned[] = [];
  for (const { file, run: own } of destinationsOf(into, run)) {
    await assertTakesValues(file, run.settings);
    const extended = new Map(all.map((source) => [source, withValuesFile(withoutFixtures(source), file)]));
    const given = {
      failures,
      all: [...extended.values()],
      sources: sources.flatMap((source) => extended.get(source) ?? []),
    };
    const start = new Map(existsSync(file) ? [] : [[file, '']]);
    plans.push(await planSources(given, asInstalled(own), { unsafe, scope: { into: file } }, start));
  }
  return {
    texts: new Map(plans.flatMap(({ texts }) => [...texts])),
    steps: plans.flatMap(({ steps }) => steps),
    left: plans.flatMap(({ left }) => left),
    failures: plans.flatMap(({ failures }) => failures),
  };
}

/** Works out every source's fixes, and writes nothing. */
export async function prepareFixes(options: CheckOptions, { unsafe, into }: FixOptions = {}): Promise<FixOutcome> {
  if (options.base !== undefined || options.fixes === false || options.paths?.includes('-')) {
    throw new InputError('fix changes files as they are now. Leave out --base, --no-fixes and standard input.');
  }
  const since = Date.now();
  const settings = await resolveSettings(options);
  const run = await startRun(settings);
  return withSelection(settings, async ({ sources, all, failures, versions }) => {
    const upgrading = { ...run, previousOf: versions.of };
    const { texts, ...planned } = await (into === undefined || sources.length === 0
      ? planSources({ sources, all, failures }, upgrading, { unsafe }, new Map())
      : planInto(into, { sources, all, failures }, upgrading, unsafe));
    const roots = all.map(({ root }) => root);
    return {
      ...planned,
      settings,
      failures: distinct([...failures, ...planned.failures]),
      rewrites: rewritesOf(texts, settings.cwd, roots, since),
    };
  });
}
