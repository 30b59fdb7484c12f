// Where a chart's pod templates print placement values, and what may keep them from it.
import type { PodDocument, PodFinder } from '../../analysis/facts/pod-finder.ts';
import { resourcesFrom } from '../../analysis/facts/workload-templates.ts';
import type { RenderedChart } from '../../model/analysis.ts';
import { AUDITED_FIELDS, type AuditedField } from '../../model/placement-fields.ts';
import type { ChartRelease } from '../../model/release.ts';
import type { Resource } from '../../model/workload.ts';
import {
  blockersOf,
  mayBeReached,
  outlineOf,
  type PrintSite,
  valuesSeenBy,
  valuesTestedBy,
} from '../../render/helm/outline/outline.ts';
import { valuePathsIn } from '../../render/helm/outline/terms.ts';
import { isEmpty, type KeyPath, type Mapping, valueAt } from '../../support/data.ts';
import { overlap, samePath, startsWithKeys } from '../../support/keys.ts';
import { isSwitchName } from '../explore/guesses.ts';
import { type CandidatePath, namedAlong } from './candidates.ts';

export interface PlacementPrint extends PrintSite, CandidatePath<AuditedField> {
  /** It prints the value itself, rather than something below it. */
  isWhole: boolean;
}

export interface PodOutline extends PodDocument {
  prints: PlacementPrint[];
}

function placementPrintsAt(site: PrintSite): PlacementPrint[] {
  return valuePathsIn(site.term).flatMap((path) =>
    namedAlong(path, AUDITED_FIELDS).map((named) => ({
      ...site,
      ...named,
      isWhole: path.length === named.path.length,
    })),
  );
}

export const podOutlinesOf = (pods: PodDocument[]): PodOutline[] =>
  pods.map((pod) => ({ ...pod, prints: pod.document.prints.flatMap(placementPrintsAt) }));

export const printsOf = ({ prints }: PodOutline, { path }: { path: KeyPath }) =>
  prints.filter((print) => samePath(print.path, path));

/** The outlines that a rendered pod may have come from. */
export function outlinesOf(resource: Resource, rendering: RenderedChart, all: PodOutline[]): PodOutline[] {
  const { template, reference } = resource.rendered;
  const values = valuesSeenBy(rendering.release);
  const inTemplate = all.filter((pod) => pod.template.id === template);
  const likely = inTemplate.filter(({ kinds }) =>
    kinds.some((site) => ['', reference.kind].includes(site.kind) && mayBeReached(site, values)),
  );
  const twins = resourcesFrom(rendering, { id: template ?? '' }).filter(
    ({ rendered }) => rendered.reference.kind === reference.kind,
  );
  const own =
    twins.length === likely.length
      ? likely[twins.findIndex(({ rendered }) => rendered === resource.rendered)]
      : undefined;
  return own ? [own] : likely.length > 0 ? likely : inTemplate;
}

/** The names of switches that are about placement, or about how many pods there are. */
const ABOUT_PLACEMENT =
  /affin|tolera|taint|selector|topolog|spread|zone|schedul|node|placement|replica|kind|type$|mode$|daemon|deployment|stateful|^ha$|high/i;

function isRelated(tested: KeyPath, value: KeyPath, values: Mapping): boolean {
  const [other] = namedAlong(tested, AUDITED_FIELDS);
  // Another placement value may take precedence, but to need one is a slip.
  if (other && typeof valueAt(values, tested) !== 'boolean')
    return samePath(other.path, value) || !isEmpty(valueAt(values, tested));
  const isOwnSwitch = tested.length > 1 && isSwitchName(tested.at(-1)) && startsWithKeys(value, tested.slice(0, -1));
  return isOwnSwitch || startsWithKeys(value, tested) || tested.some((key) => ABOUT_PLACEMENT.test(String(key)));
}

/** Where a pod would print a value that is among `values`, were it not for switches that have nothing to do with it. */
export function unrelatedGate(pod: PodOutline, value: CandidatePath<AuditedField>, values: Mapping) {
  const own = printsOf(pod, value);
  if (own.some((print) => mayBeReached(print, values))) return undefined;
  const isAboutItself = ({ path, conditions }: PlacementPrint) =>
    blockersOf({ conditions }, values).every((blocker) =>
      valuesTestedBy([blocker], values).some((tested) => startsWithKeys(tested, path)),
    );
  // The chart then chooses between values, as for each of its modes.
  if (pod.prints.some((print) => print.field === value.field && !own.includes(print) && isAboutItself(print)))
    return undefined;
  return own
    .map((print) => {
      const tested = valuesTestedBy(blockersOf(print, values), values);
      return { print, switches: tested.filter((path) => !overlap(path, value.path)) };
    })
    .find(({ switches }) => switches.length > 0 && !switches.some((path) => isRelated(path, value.path, values)));
}

/** The pods of one template, as Helm names it. */
export function podOutlinesIn(release: ChartRelease, template: string | undefined, finder: PodFinder): PodOutline[] {
  return podOutlinesOf(finder.podsIn(outlineOf(release).named(template)));
}
