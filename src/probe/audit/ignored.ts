// The placement values that a chart offers, and that do nothing.
import { resourcesFrom } from '../../analysis/facts/workload-templates.ts';
import type { RenderedChart } from '../../model/analysis.ts';
import { objectName } from '../../model/object.ts';
import type { IgnoredValue } from '../../model/policy-input.ts';
import {
  type ChartOutline,
  mayBeReached,
  placeOfSite,
  valuesSeenBy,
  valuesTestedBy,
} from '../../render/helm/outline/outline.ts';
import { valuePathsIn } from '../../render/helm/outline/terms.ts';
import type { Site } from '../../render/helm/outline/walk.ts';
import { placeOfDefault } from '../../render/helm/values.ts';
import { type KeyPath, valueAt } from '../../support/data.ts';
import type { Place } from '../../support/errors.ts';
import type { Files } from '../../support/files.ts';
import { dotted, samePath, startsWithKeys } from '../../support/keys.ts';
import { type Install, valuesOf } from '../explore/changes.ts';
import type { RenderedInstall } from '../explore/search.ts';
import { didRender } from '../explore/trials.ts';
import { plainestFor } from '../placement/installs.ts';
import { canBeSet, type OfferedValue } from '../placement/offered.ts';
import { printsOf, unrelatedGate } from '../placement/prints.ts';
import type { Sampler } from '../placement/sampler.ts';
import { sampledIn } from '../placement/samples.ts';
import { type EvidenceList, shownWith } from './evidence.ts';
import { nearestRead } from './given.ts';

const NEVER_TPL = /^(?:templates|ci|crds|tests?)\/|\.md|\.json$/;
const READS_ANY_KEY = /\b(?:index|get|pluck|dig|range)\b[^}]*\.Values(?![.\w])/;

/** Whether a template that no render reached, or a text that goes through `tpl`, may yet print it. */
function mayPrint({ path }: OfferedValue, outline: ChartOutline, rendered: RenderedChart[]): boolean {
  const name = `.${path.slice(-2).join('.')}`;
  const namesIt = (text: string) => text.split('\n').some((line) => line.includes('{{') && line.includes(name));
  const files = outline.release.chart.charts.flatMap((chart) => [...chart.files]);
  if (files.some(([file, { text }]) => !NEVER_TPL.test(file) && namesIt(text()))) return true;
  const reachedWith = rendered.map(({ release }) => valuesSeenBy(release));
  return outline.templates.some((template) => {
    if (template.name.endsWith('NOTES.txt')) return false;
    const { prints, isWhole } = outline.of(template);
    const printing = (test: (own: KeyPath) => boolean) => prints.filter(({ term }) => valuePathsIn(term).some(test));
    if (printing((own) => startsWithKeys(own, path)).length > 0) return true;
    const wider = printing((own) => startsWithKeys(path, own));
    if (rendered.some((rendering) => resourcesFrom(rendering, template).length > 0))
      return wider.some((print) => !reachedWith.some((values) => mayBeReached(print, values)));
    return !isWhole || wider.length > 0 || READS_ANY_KEY.test(template.file.text());
  });
}

/** A line that defines an anchor is there for its aliases. */
function definesAnchor({ file, line = 0 }: Place, files: Files): boolean {
  return /:\s*&/.test(files.text(file).split('\n')[line - 1] ?? '');
}

export function unreadValues(
  offered: OfferedValue[],
  sampler: Sampler,
  installs: RenderedInstall[],
  outline: ChartOutline,
  evidence: EvidenceList,
): IgnoredValue[] {
  const { release } = outline;
  const rendered = installs.map(({ rendering }) => rendering);
  return offered.flatMap((value) => {
    const { path, field } = value;
    const place = sampler.reachOf(value).shows === false ? placeOfDefault(release, path) : undefined;
    if (!place || path.includes('exports') || sampler.pods.some((pod) => printsOf(pod, value).length > 0)) return [];
    const owners = path.slice(0, -1).map((_, depth) => placeOfDefault(release, path.slice(0, depth + 1)));
    if ([place, ...owners].some((own) => own && definesAnchor(own, evidence.files))) return [];
    if (mayPrint(value, outline, rendered)) return [];
    const isTested = sampler.pods.some(({ template }) => template.reads.some((read) => startsWithKeys(read, path)));
    const alternatives = nearestRead(outline, value).filter((name) => name !== dotted(path));
    const why = isTested ? 'only-tested' : 'unread';
    return { name: dotted(path), field, why, alternatives, ...evidence.location(place) };
  });
}

/** For each boolean that these places depend on, the install with it the other way. */
function withOneFlipped(install: Install, sites: Site[]): Install[] {
  const values = valuesOf(install);
  const isFree = (path: KeyPath) =>
    typeof valueAt(values, path) === 'boolean' && !install.changes.some((change) => samePath(change.path, path));
  const conditions = sites.flatMap((site) => site.conditions);
  return valuesTestedBy(conditions, values)
    .filter(isFree)
    .map((path) => ({ ...install, changes: [...install.changes, { path, value: !valueAt(values, path) }] }));
}

/** Those that a pod prints only under an unrelated switch, which a render with just that value has to bear out. */
export async function gatedValues(
  offered: OfferedValue[],
  sampler: Sampler,
  installs: RenderedInstall[],
  evidence: EvidenceList,
): Promise<IgnoredValue[]> {
  const found: IgnoredValue[] = [];
  for (const pod of sampler.pods.filter(({ template }) => template.file.path)) {
    const isShown = (install: Install) => pod.kinds.some((site) => mayBeReached(site, valuesOf(install)));
    const plain = plainestFor(pod.template.id, installs).find(isShown);
    if (!plain) continue;
    for (const value of offered.filter((own) => printsOf(pod, own).length > 0 && canBeSet(own, valuesOf(plain)))) {
      const gateIn = (own: Install) => unrelatedGate(pod, value, sampledIn(own, [value]));
      const install = [plain, ...withOneFlipped(plain, printsOf(pod, value)).filter(isShown)].find(gateIn) ?? plain;
      const gate = gateIn(install);
      const rendering = gate && (await sampler.render(install, [value]));
      if (!gate || !didRender(rendering)) continue;
      const resources = resourcesFrom(rendering, pod.template);
      const resource = resources.find(({ workloads }) => workloads.length > 0);
      if (!resource || resources.some(({ rendered }) => rendered.text.includes(value.token))) continue;
      const related = evidence.offer(install.release, value.path);
      found.push({
        name: dotted(value.path),
        field: value.field,
        why: 'switch',
        switches: gate.switches.map(dotted),
        object: objectName(resource.rendered.reference),
        ...evidence.location(placeOfSite(gate.print)),
        evidence: evidence.add({ rendering, resource, related, shownBy: shownWith(install, [value]) }),
      });
    }
  }
  return found;
}
