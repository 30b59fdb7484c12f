import { cloneDeep, mergeWith, uniq } from 'es-toolkit';
import { type Context, judged, renderSource, withFacts } from '../../analysis/analyze.ts';
import type { Analysis } from '../../model/analysis.ts';
import { type Profile, profilesOf } from '../../model/profile.ts';
import type { OpenSource, Release } from '../../model/release.ts';
import type { Settings } from '../../model/settings.ts';
import { chartRelease } from '../../render/helm/values.ts';
import type { DetailedCell } from '../../report/types.ts';
import { givenValuesReader } from '../../sources/kinds/chart.ts';
import { givesValues } from '../../sources/kinds/scenarios.ts';
import { isEmpty, isMapping, type Mapping } from '../../support/data.ts';
import { listSome } from '../../support/words.ts';
import { planValues } from '../fix/values.ts';
import { declaredImagesOf } from '../run/image-status.ts';
import { isError, statusOf } from './status.ts';

/** One file for helm -f that does what these do in turn. A null stays, since it still has a default to remove. */
function combined(layers: Mapping[]): Mapping {
  const replace = (_: unknown, upper: unknown) => (isMapping(upper) ? undefined : upper);
  return layers.reduce((lower, upper) => mergeWith(lower, cloneDeep(upper), replace), {});
}

/** The values that the config gives a source for one platform, if it has no scenario there that does without. */
function platformValues({ path, scenarios, releases, files }: OpenSource, { configuredSources }: Settings): Mapping[] {
  const written = configuredSources.filter((entry) => entry.path === path).flatMap((entry) => entry.scenarios);
  const own = scenarios.map(({ name }) => written.find((scenario) => scenario.name === name));
  const [[first], [release]] = [own, releases];
  if (!first || release?.kind !== 'chart' || !own.every((one) => one?.profiles && givesValues(one))) return [];
  const alone = chartRelease({
    ...release,
    given: givenValuesReader(files)(first),
    set: first.set,
    setString: first.setString,
  });
  return alone.values().layers.flatMap(({ role, values }) => (role === 'defaults' ? [] : [values]));
}

const hasGivenValues = (release: Release) =>
  release.kind === 'chart' &&
  release.values().layers.some(({ role, values }) => role !== 'defaults' && !isEmpty(values));

function caveatsOf(source: OpenSource, { placements }: Analysis, showsItsValues: boolean): string[] {
  const declared = uniq(placements.flatMap(({ workload, verdict }) => declaredImagesOf(workload, verdict) ?? []));
  const needsValues = source.kind === 'chart' && !showsItsValues && source.releases.every(hasGivenValues);
  return [
    ...(declared.length > 0 ? [`The platforms of ${listSome(declared)} are declared, and were not looked up.`] : []),
    ...(needsValues ? ['It was checked with values that are not shown here, and not with its defaults.'] : []),
  ];
}

export interface Judged extends Pick<DetailedCell, 'status' | 'values' | 'reasons' | 'caveats'> {
  /** With the values that were found. */
  analysis: Analysis;
}

/** Whether a source runs on one profile: as it is, or with safe values that are verified on that profile alone. */
export async function cellOf(source: OpenSource, profile: Profile, shared: Context): Promise<Judged> {
  const settings = { ...shared.settings, profiles: [profile] };
  const context = { ...shared, settings };
  const isHere = (own: { profiles?: string[] }) => profilesOf(own, settings).length > 0;
  const open = { ...source, scenarios: source.scenarios.filter(isHere), releases: source.releases.filter(isHere) };

  const asItIs = await judged(withFacts(await renderSource(open, context), context), context);
  const takesValues = open.releases.some(({ kind }) => kind === 'chart');
  const triesValues = settings.fixes && takesValues && asItIs.failures.length === 0 && asItIs.violations.some(isError);
  const { values: found, left } = triesValues ? await planValues(open, context) : { values: {}, left: asItIs };

  const { status, reasons } = statusOf(left, settings.rules);
  if (status !== 'works') return { status, values: {}, reasons, analysis: left };
  const own = platformValues(open, settings);
  const values = combined([...own, found]);
  const caveats = caveatsOf(open, left, !own.every(isEmpty));
  return {
    status: Object.keys(values).length > 0 ? 'works-with-values' : status,
    values,
    reasons,
    caveats,
    analysis: left,
  };
}
