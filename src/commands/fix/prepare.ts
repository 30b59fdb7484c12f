import { existsSync } from 'node:fs';
import path from 'node:path';
import { resolveSettings } from '../../config/resolve.ts';
import type { CheckOptions, Failure } from '../../model/api.ts';
import type { Source } from '../../model/release.ts';
import type { Settings } from '../../model/settings.ts';
import { Gate } from '../../report/gate/gate.ts';
import { screen } from '../../report/gate/screen.ts';
import type { Screened } from '../../report/types.ts';
import { distinct } from '../../support/data.ts';
import { InputError } from '../../support/errors.ts';
import type { Texts } from '../../support/files.ts';
import { createContext, failureOfSource, type RunContext, validatePolicies, withSource } from '../run/context.ts';
import { selectSources } from '../select/select.ts';
import { type Rewrite, rewritesOf } from './files.ts';
import { Neighbours } from './neighbours.ts';
import { planFixes, type PlanOptions, type Step } from './plan.ts';
import { asInstalled, withoutFixtures, withValuesFile } from './values.ts';

export interface FixOptions {
  unsafe?: boolean;
  /** The file that takes all changes of values. `{profile}` in it stands for each profile's name. */
  into?: string;
}

/** The sources to fix, and all that were found. */
interface Selection {
  sources: Source[];
  all: Source[];
}

/** With the gate of its source, which the diff of its file must pass. */
type ShownStep = Step & { gate: Gate };

interface Progress {
  texts: Texts;
  steps: ShownStep[];
  /** What would still be found once the files are written. */
  left: Screened[];
  failures: Failure[];
}

export interface FixOutcome extends Omit<Progress, 'texts'> {
  settings: Settings;
  rewrites: Rewrite[];
}

/** Plans each source's fixes on top of the earlier ones'. A source is planned again if a later one changed its files. */
async function planSources(
  { sources, all }: Selection,
  run: RunContext,
  options: PlanOptions,
  start: Texts,
): Promise<Progress> {
  const neighbours = new Neighbours(all, run);
  const steps: ShownStep[] = [];
  const ends = new Map<Source, Omit<Progress, 'steps'>>();
  let texts = start;
  const plan = async (source: Source) => {
    try {
      const objection = neighbours.objectionsTo(source);
      const own = await withSource(source, run, (open, context) =>
        planFixes(open, texts, { ...options, objection }, context),
      );
      texts = own.texts;
      const gate = Gate.of(own.left, run.settings);
      steps.push(...own.steps.map((step) => ({ ...step, description: gate.text(step.description), gate })));
      const { violations, failures } = screen(own.left, gate);
      ends.set(source, { texts, left: violations.filter(({ ignored }) => !ignored), failures });
    } catch (error) {
      ends.set(source, { texts, left: [], failures: [failureOfSource(source, error)] });
    }
  };
  for (const source of sources) await plan(source);
  for (const [source, end] of [...ends]) if (await neighbours.isTouched(source, end.texts, texts)) await plan(source);
  const results = [...ends.values()];
  return {
    texts,
    steps,
    left: results.flatMap(({ left }) => left),
    failures: results.flatMap(({ failures }) => failures),
  };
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
  { sources, all }: Selection,
  run: RunContext,
  unsafe?: boolean,
): Promise<Progress> {
  if (!sources.some(({ kind }) => kind === 'chart'))
    throw new InputError('--into writes values for a chart, and there is none here. Name one, or leave it out.');
  const plans: Progress[] = [];
  for (const { file, run: own } of destinationsOf(into, run)) {
    const extended = new Map(all.map((source) => [source, withValuesFile(withoutFixtures(source), file)]));
    const given = { all: [...extended.values()], sources: sources.flatMap((source) => extended.get(source) ?? []) };
    const start = new Map(existsSync(file) ? [] : [[file, '']]);
    plans.push(await planSources(given, asInstalled(own), { unsafe, scope: { into: file } }, start));
  }
  return {
    texts: new Map(plans.flatMap(({ texts }) => [...texts].filter(([, text]) => text !== ''))),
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
  const run = createContext(settings);
  await validatePolicies(run);
  const { sources, all, failures } = await selectSources(settings);
  const { texts, ...planned } = await (into === undefined || sources.length === 0
    ? planSources({ sources, all }, run, { unsafe }, new Map())
    : planInto(into, { sources, all }, run, unsafe));
  const roots = all.map(({ root }) => root);
  return {
    ...planned,
    settings,
    failures: distinct([...failures, ...planned.failures]),
    rewrites: rewritesOf(texts, settings.cwd, roots, since),
  };
}
