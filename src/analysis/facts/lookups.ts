// Helm's `lookup` finds nothing here, and may find something on the cluster.
import {
  type Collected,
  isDeclared,
  isRenderedChart,
  type RenderedChart,
  type RenderedRelease,
} from '../../model/analysis.ts';
import { AUDITED_FIELDS } from '../../model/placement-fields.ts';
import type { WorkloadTemplate } from '../../model/policy-input.ts';
import type { WorkloadSettings } from '../../model/workload.ts';
import {
  type DocumentOutline,
  type KeySite,
  mayBeReached,
  outlineOf,
  valuesSeenBy,
} from '../../render/helm/outline/outline.ts';
import { asksCluster } from '../../render/helm/outline/terms.ts';
import type { Site } from '../../render/helm/outline/walk.ts';
import { distinct } from '../../support/data.ts';
import { hiddenPodsOf, PodFinder, resourcesFrom } from './workload-templates.ts';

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
  const filled = prints.filter((print) => mayBeReached(print, values) && asksCluster(print.term));
  return keys
    .filter((site) => PLACING_KEYS.includes(site.key) && mayBeReached(site, values))
    .filter((site) => isSwitched(site) || filled.some((print) => liesBelow(site, print)))
    .map(({ key }) => key);
}

/** The pods that a lookup may bring, and the fields of rendered pods that one may change. */
export function lookupsIn(all: RenderedRelease[], settings: WorkloadSettings) {
  const finder = new PodFinder(settings);
  const renderings = all.filter(isRenderedChart).filter(isDeclared);
  const hidden: WorkloadTemplate[] = [];
  const fields: Collected['lookups'] = new Map();
  for (const rendering of renderings) {
    const outline = outlineOf(rendering.release);
    const asking = outline.matching(/\blookup\b/);
    for (const template of asking.length > 0 ? finder.templatesIn(outline).filter((own) => asking.includes(own)) : []) {
      hidden.push(...hiddenPodsOf(template, outline, [rendering], finder).filter((pod) => pod.asksCluster));
      const keys = outline.of(template).documents.flatMap((document) => keysFromLookups(document, rendering));
      for (const resource of keys.length > 0 ? resourcesFrom(rendering, template) : [])
        fields.set(resource, distinct(keys));
    }
  }
  return { hidden: distinct(hidden), fields };
}
