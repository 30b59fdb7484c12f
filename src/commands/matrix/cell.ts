import { difference, uniq } from 'es-toolkit';
import { type Context, judged } from '../../analysis/context.ts';
import { isRefusedPart } from '../../fix/fixers/switch.ts';
import type { Analysis } from '../../model/analysis.ts';
import { type Profile, profilesOf } from '../../model/profile.ts';
import type { OpenSource, Release } from '../../model/release.ts';
import type { Settings } from '../../model/settings.ts';
import { withFacts } from '../../probe/collect.ts';
import { renderSource } from '../../probe/render/renderings.ts';
import { chartRelease } from '../../render/helm/values.ts';
import { Gate } from '../../report/gate/gate.ts';
import type { DetailedCell } from '../../report/types.ts';
import { givenValuesReader } from '../../sources/kinds/chart.ts';
import { givesValues } from '../../sources/kinds/scenarios.ts';
import { isEmpty, type Mapping } from '../../support/data.ts';
import { listSome } from '../../support/words.ts';
import { planValues } from '../fix/values.ts';
import { declaredImagesOf } from '../run/image-status.ts';
import { decisiveNamespace } from './namespace.ts';
import { excludedVersions, forCustomers, stableNamer, withoutTag } from './reasons.ts';
import { isError, statusOf } from './status.ts';
import { combined, givenTo, shownValues } from './values.ts';

/** The values that the config gives a source for one platform, if it has no scenario there that does without. */
function platformValues({ path, scenarios, releases, files }: OpenSource, { configuredSources }: Settings): Mapping[] {
  const written = configuredSources.filter((entry) => entry.path === path).flatMap((entry) => entry.scenarios);
  const own = scenarios.map(({ name }) => written.find((scenario) => scenario.name === name));
  const [[first], [release]] = [own, releases];
  if (!first || release?.kind !== 'chart' || !own.every((one) => one?.profiles && givesValues(one))) return [];
  const { set, setString } = first;
  return givenTo(chartRelease({ ...release, given: givenValuesReader(files)(first), set, setString }));
}

const hasGivenValues = (release: Release) => !givenTo(release).every(isEmpty);

function caveatsOf(source: OpenSource, { placements }: Analysis, showsItsValues: boolean): string[] {
  const declared = uniq(
    placements.flatMap(({ workload, verdict }) => declaredImagesOf(workload, verdict) ?? []).map(withoutTag),
  );
  const needsValues = source.kind === 'chart' && !showsItsValues && source.releases.every(hasGivenValues);
  return [
    ...(declared.length > 0 ? [`The platforms of ${listSome(declared)} are declared, and were not looked up.`] : []),
    ...(needsValues ? ['It was checked with values that are not shown here, and not with its defaults.'] : []),
  ];
}

function workloadsIn(analysis: Analysis): string[] {
  const nameOf = stableNamer(analysis);
  return uniq(analysis.placements.flatMap((placed) => nameOf(placed) ?? []));
}

/** What the chart would have to do without, if that is all that stands in its way. */
async function withoutRefused(open: OpenSource, refused: Analysis, context: Context): Promise<DetailedCell['without']> {
  if (!context.settings.fixes || !refused.violations.some(isRefusedPart)) return undefined;
  const { values, left } = await planValues(open, context, true);
  const { status, reasons } = statusOf(left, context.settings.rules);
  if (status === 'no' || left.failures.length > 0) return undefined;
  const workloads = difference(workloadsIn(refused), workloadsIn(left)).map((name) => forCustomers(name, []));
  return { workloads, values, ...(reasons.length > 0 && { doubts: reasons }) };
}

export interface Judged {
  cell: Pick<DetailedCell, 'status' | 'values' | 'reasons'> & Partial<DetailedCell>;
  /** With the values that were found. */
  analysis: Analysis;
}

/** Whether a source runs on one profile: as it is, or with safe values that are verified on that profile alone. */
export async function cellOf(source: OpenSource, profile: Profile, shared: Context): Promise<Judged> {
  const settings = { ...shared.settings, profiles: [profile] };
  const context = { ...shared, settings, rendersUpgrades: true };
  const isHere = (own: { profiles?: string[] }) => profilesOf(own, settings).length > 0;
  const open = { ...source, scenarios: source.scenarios.filter(isHere), releases: source.releases.filter(isHere) };

  const judgedWith = async (releases: Release[]) =>
    judged(withFacts(await renderSource({ ...open, releases }, context), context), context);
  const asItIs = await judgedWith(open.releases);
  const takesValues = open.releases.some(({ kind }) => kind === 'chart');
  const triesValues = settings.fixes && takesValues && asItIs.failures.length === 0 && asItIs.violations.some(isError);
  const { values: found, left } = triesValues ? await planValues(open, context) : { values: {}, left: asItIs };

  const { status, reasons } = statusOf(left, settings.rules);
  const gate = Gate.of(left, settings);
  const analysis = { ...left, failures: gate.data(left.failures) };
  const excluded = excludedVersions(analysis);
  if (excluded.length > 0) return { cell: { status: 'no', values: {}, reasons: excluded }, analysis };
  if (left.failures.length > 0) return { cell: { status, values: {}, reasons: gate.data(reasons) }, analysis };

  const statusWith = async (releases: Release[]) => statusOf(await judgedWith(releases), settings.rules);
  const answersAlike = async (releases: Release[]) => {
    const other = await statusWith(releases);
    if (other.status === 'works') return status !== 'no';
    return other.status === status && difference(other.reasons, reasons).length === 0;
  };
  const sameStatus = async (releases: Release[]) => (await statusWith(releases)).status === status;
  const namespace = await decisiveNamespace(left.source.releases, profile, sameStatus);
  const requires = gate.data(left.requires[0]?.apis);
  const common = { status, values: {}, reasons: gate.data(reasons), namespace, requires };
  if (status === 'no')
    return { cell: { ...common, without: gate.data(await withoutRefused(open, left, context)) }, analysis };

  const own = combined(platformValues(open, settings));
  const shown = await shownValues({ own, found, releases: left.source.releases, works: answersAlike }, gate);
  const caveats = caveatsOf(open, left, !isEmpty(own));
  const isConditional = shown && status === 'works';
  return { cell: { ...common, ...shown, caveats, ...(isConditional && { status: 'works-with-values' }) }, analysis };
}
