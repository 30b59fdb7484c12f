// The renders on top of which placement values are tried.
import { maxBy } from 'es-toolkit';
import { resourcesFrom } from '../../analysis/facts/workload-templates.ts';
import { objectId } from '../../analysis/identity.ts';
import { isDeclared, isRenderedChart, type RenderedChart, type RenderedRelease } from '../../model/analysis.ts';
import { AUDITED_FIELDS } from '../../model/placement-fields.ts';
import type { ChartRelease } from '../../model/release.ts';
import { type KeySite, valuesTestedBy } from '../../render/helm/outline/outline.ts';
import type { Condition, Site } from '../../render/helm/outline/walk.ts';
import { variantRelease } from '../../render/helm/values.ts';
import { distinct, type Mapping } from '../../support/data.ts';
import { type Install, variantFrom } from '../explore/changes.ts';
import type { Exploration } from '../explore/explore.ts';
import { goalAt } from '../explore/goals.ts';
import type { Goal, RenderedInstall } from '../explore/search.ts';
import { namedAlong } from './candidates.ts';
import type { PodOutline } from './prints.ts';

export function installOf(rendering: RenderedChart): RenderedInstall {
  const { release, profiles } = rendering;
  return { release, changes: [], profiles, rendering, plans: [] };
}

export function releaseOfInstall({ release, changes }: Install): ChartRelease {
  return changes.length > 0 ? variantRelease(release, variantFrom(release, changes)) : release;
}

/** A pod's `id` names it across renders. */
export function podsIn(rendering: RenderedChart) {
  return rendering.resources.flatMap((resource) =>
    resource.workloads.map((workload) => {
      const id = objectId(rendering, resource) + (workload.part ?? '');
      return { id, rendering, resource, workload };
    }),
  );
}

export type RenderedPod = ReturnType<typeof podsIn>[number];

/** The declared scenarios, then what exploring reached. */
export function installsOf(
  { start: { profiles }, batches }: Exploration,
  renderings: RenderedRelease[],
): RenderedInstall[] {
  const declared = renderings
    .filter(isRenderedChart)
    .filter((own) => isDeclared(own) && own.profiles.includes(profiles[0]));
  return [...declared.map((rendering) => ({ ...installOf(rendering), profiles })), ...batches];
}

/** A place in a pod, without the conditions that placement values themselves decide. */
function apartFromPlacement({ conditions }: Site, values: Mapping) {
  const testsPlacement = (condition: Condition) =>
    valuesTestedBy([condition], values).some((path) => namedAlong(path, AUDITED_FIELDS).length > 0);
  return { conditions: conditions.filter((condition) => !testsPlacement(condition)) };
}

/** Each place where a placement value is printed, each key that may clash with it, and each claim template above it, into which it may stray. */
export function placementGoals(pods: PodOutline[], values: Mapping): Goal[] {
  return pods.flatMap(({ template, document, prints }) => {
    const isRival = ({ key, inText }: KeySite) =>
      prints.some(({ field, after }) => key === field || (key === 'volumeClaimTemplates' && after > inText));
    const sites = [...prints, ...document.keys.filter(isRival)].map((site) => apartFromPlacement(site, values));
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
