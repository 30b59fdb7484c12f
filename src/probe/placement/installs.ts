// The renders on top of which placement values are tried.
import { maxBy } from 'es-toolkit';
import { objectId } from '../../analysis/identity.ts';
import { resourcesFrom } from '../../analysis/facts/workload-templates.ts';
import { isDeclared, isRenderedChart, type RenderedChart, type RenderedRelease } from '../../model/analysis.ts';
import { AUDITED_FIELDS } from '../../model/placement-fields.ts';
import type { Profile } from '../../model/profile.ts';
import type { ChartRelease } from '../../model/release.ts';
import type { Resource, Workload } from '../../model/workload.ts';
import { type KeySite, valuesSeenBy, valuesTestedBy } from '../../render/helm/outline/outline.ts';
import type { Condition, Site } from '../../render/helm/outline/walk.ts';
import { variantRelease } from '../../render/helm/values.ts';
import { distinct, type Mapping, type NonEmpty } from '../../support/data.ts';
import { type ValueChange, variantFrom, withChanges } from '../explore/changes.ts';
import type { Exploration } from '../explore/explore.ts';
import { goalAt } from '../explore/goals.ts';
import type { Goal, Plan } from '../explore/search.ts';
import { namedAlong } from './candidates.ts';
import type { PodOutline } from './prints.ts';

/** A declared release, with what exploring changed in it. */
export interface Install {
  release: ChartRelease;
  changes: ValueChange[];
  profiles: NonEmpty<Profile>;
}

export interface RenderedInstall extends Install {
  rendering: RenderedChart;
  /** Where it turns many things on: the changes that each of them needs. */
  plans: Plan[];
}

export function installOf(rendering: RenderedChart): RenderedInstall {
  const { release, profiles } = rendering;
  return { release, changes: [], profiles, rendering, plans: [] };
}

export const valuesOf = ({ release, changes }: Install) => withChanges(valuesSeenBy(release), changes);

export function releaseOf({ release, changes }: Install): ChartRelease {
  return changes.length > 0 ? variantRelease(release, variantFrom(release, changes)) : release;
}

/** Names a pod across renders. */
const podId = (rendering: RenderedRelease, resource: Resource, { part }: Workload) =>
  objectId(rendering, resource) + (part ?? '');

export function podsIn(rendering: RenderedChart) {
  return rendering.resources.flatMap((resource) =>
    resource.workloads.map((workload) => ({ id: podId(rendering, resource, workload), resource, workload })),
  );
}

/** The origin first, then the other declared scenarios, then what exploring reached. */
export function installsOf({ origin, batches }: Exploration, renderings: RenderedRelease[]): RenderedInstall[] {
  const { release, profiles } = origin;
  const declared = renderings
    .filter(isRenderedChart)
    .filter((own) => isDeclared(own) && own.profiles.includes(profiles[0]))
    .map((rendering) => ({ ...installOf(rendering), profiles }));
  return [
    ...declared,
    ...batches.map(({ changes, rendering, plans }) => ({ release, changes, profiles, rendering, plans })),
  ];
}

/** A place in a pod, without the conditions that placement values themselves decide. */
function apartFromPlacement({ conditions }: Site, values: Mapping) {
  const testsPlacement = (condition: Condition) =>
    valuesTestedBy([condition], values).some((path) => namedAlong(path, AUDITED_FIELDS).length > 0);
  return { conditions: conditions.filter((condition) => !testsPlacement(condition)) };
}

/** Each place where a placement value is printed, each key that may clash with it, and each claim template that it may stray into. */
export function placementGoals(pods: PodOutline[], values: Mapping): Goal[] {
  return pods.flatMap(({ template, document, prints }) => {
    const isRival = ({ key }: KeySite) => key === 'volumeClaimTemplates' || prints.some(({ field }) => field === key);
    const sites = [...prints, ...(prints.length > 0 ? document.keys.filter(isRival) : [])].map((site) =>
      apartFromPlacement(site, values),
    );
    return distinct(sites, ({ conditions }) => conditions.map(({ code }) => code)).map((site) =>
      goalAt(template, site),
    );
  });
}

/** As few as show every pod and meet every goal. */
export function covering(installs: RenderedInstall[], goals: Goal[]): RenderedInstall[] {
  const covered = new Set<unknown>();
  const shown = installs.map((install) => ({
    install,
    items: [...podsIn(install.rendering).map(({ id }) => id), ...goals.filter(({ isMet }) => isMet(install.rendering))],
  }));
  const chosen: RenderedInstall[] = [];
  for (;;) {
    const gain = ({ items }: (typeof shown)[number]) => items.filter((item) => !covered.has(item)).length;
    const best = maxBy(shown, gain);
    if (!best || gain(best) === 0) return chosen.length > 0 ? chosen : installs.slice(0, 1);
    chosen.push(best.install);
    for (const item of best.items) covered.add(item);
  }
}

/** The installs that may show a template, the plainest first. */
export function plainestFor(template: string | undefined, installs: RenderedInstall[]): Install[] {
  const showing = installs.filter(({ rendering }) => resourcesFrom(rendering, { id: template ?? '' }).length > 0);
  const all = showing.flatMap((install) => [
    ...install.plans
      .filter(({ goal }) => goal.template?.id === template)
      .map(({ changes }) => ({ ...install, changes })),
    install,
  ]);
  return distinct(all, ({ release, changes }) => [release.scenario, changes]).sort(
    (a, b) => a.changes.length - b.changes.length,
  );
}
