// Only the cluster knows what Helm's `lookup` finds, and whether the release is there already.
import {
  type Collected,
  isDeclared,
  isRenderedChart,
  type RenderedChart,
  type RenderedRelease,
} from '../../model/analysis.ts';
import { AUDITED_FIELDS } from '../../model/placement-fields.ts';
import type { WorkloadTemplate } from '../../model/policy-input.ts';
import { type ChartRelease, variantOf } from '../../model/release.ts';
import type { WorkloadSettings } from '../../model/workload.ts';
import {
  type DocumentOutline,
  type KeySite,
  mayBeReached,
  outlineOf,
  valuesSeenBy,
} from '../../render/helm/outline/outline.ts';
import { asksCluster, UPGRADE } from '../../render/helm/outline/terms.ts';
import type { Site } from '../../render/helm/outline/walk.ts';
import { variantRelease } from '../../render/helm/values.ts';
import { distinct } from '../../support/data.ts';
import { type PodFinder, podFinderOf } from './pod-finder.ts';
import { hiddenPodsOf, resourcesFrom } from './workload-templates.ts';

const PLACING_KEYS: readonly string[] = [...AUDITED_FIELDS, 'image'];

/** Whether a site lies in the YAML below a key of the same file. */
function liesBelow({ file, offset }: KeySite, site: Site): boolean {
  if (site.file !== file || site.offset < offset) return false;
  const text = file.text();
  const [first = '', ...lines] = text.slice(text.lastIndexOf('\n', offset + 1) + 1, site.offset).split('\n');
  const depth = (line: string) => line.search(/[^ -]|$/);
  return lines.every((line) => /^\s*(?:\{\{|$)/.test(line) || depth(line) > depth(first));
}

/** The keys that place a pod, and that a lookup switches or fills. */
function keysFromLookups({ kinds, keys, prints }: DocumentOutline, rendering: RenderedChart): string[] {
  const values = valuesSeenBy(rendering.release);
  const ofWholePod = new Set(kinds.flatMap(({ conditions }) => conditions));
  const isSwitched = ({ conditions }: Site) => conditions.some((own) => !ofWholePod.has(own) && asksCluster(own.term));
  const isFilled = (site: KeySite) =>
    prints.some((print) => liesBelow(site, print) && asksCluster(print.term) && mayBeReached(print, values));
  return keys
    .filter((site) => PLACING_KEYS.includes(site.key) && (isSwitched(site) || isFilled(site)))
    .filter((site) => mayBeReached(site, values))
    .map(({ key }) => key);
}

export const TELLS_UPGRADES = /\.Release\.Is(?:Upgrade|Install)\b/;
const ASKS_CLUSTER = new RegExp(String.raw`\blookup\b|${TELLS_UPGRADES.source}`);

/** The templates with a pod that match. None where the controller runs `helm template`, which never asks the cluster. */
function podTemplatesMatching(pattern: RegExp, { release }: RenderedChart, finder: PodFinder) {
  const outline = outlineOf(release);
  const asking = release.controller?.hasNoLookup ? [] : outline.matching(pattern);
  return asking.length > 0 ? finder.templatesIn(outline).filter((own) => asking.includes(own)) : [];
}

/** The release as it is upgraded, if that brings a pod which its install lacks. */
export function upgradeWithNewPods(rendering: RenderedChart, settings: WorkloadSettings): ChartRelease | undefined {
  const [{ release }, finder] = [rendering, podFinderOf(settings)];
  const outline = outlineOf(release);
  const pods = finder.podsIn(podTemplatesMatching(TELLS_UPGRADES, rendering, finder).map(outline.of));
  const isNew = (site: Site) =>
    !mayBeReached(site, outline.values()) && mayBeReached(site, { ...outline.values(), [UPGRADE]: true });
  if (!pods.some(({ kinds }) => kinds.some(isNew))) return undefined;
  const scenario = release.scenario === 'default' ? 'upgrade' : `${release.scenario},upgrade`;
  return variantRelease(release, { of: release.scenario, scenario, values: {}, upgrade: true, placeholders: [] });
}

/** The pods that the cluster may bring, and the fields of rendered pods that a lookup may change. */
export function lookupsIn(all: RenderedRelease[], settings: WorkloadSettings) {
  const finder = podFinderOf(settings);
  const charts = all.filter(isRenderedChart);
  const renderings = charts.filter(isDeclared);
  const hidden: WorkloadTemplate[] = [];
  const fields: Collected['lookups'] = new Map();
  for (const rendering of renderings) {
    const outline = outlineOf(rendering.release);
    const upgrades = charts.filter(({ release }) => release.chart === rendering.release.chart && variantOf(release));
    for (const template of podTemplatesMatching(ASKS_CLUSTER, rendering, finder)) {
      const pods = hiddenPodsOf(template, outline, [rendering, ...upgrades], finder);
      hidden.push(...pods.filter((pod) => pod.asksCluster));
      const keys = outline.of(template).documents.flatMap((document) => keysFromLookups(document, rendering));
      for (const resource of keys.length > 0 ? resourcesFrom(rendering, template) : [])
        fields.set(resource, distinct(keys));
    }
  }
  return { hidden: distinct(hidden), fields };
}
