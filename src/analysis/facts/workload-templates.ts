// Which pods of a chart's templates the renders show, and what hides the others.
import { uniq } from 'es-toolkit';
import {
  isDeclared,
  isRenderedChart,
  type PodTemplate,
  type RenderedChart,
  type RenderedRelease,
} from '../../model/analysis.ts';
import { pathInChart } from '../../model/chart.ts';
import type { SourceFacts, WorkloadTemplate } from '../../model/policy-input.ts';
import type { OpenSource } from '../../model/release.ts';
import { isTestHook, type Resource, type WorkloadSettings } from '../../model/workload.ts';
import {
  blockersOf,
  type ChartOutline,
  mayBeReached,
  outlineOf,
  placeOfSite,
  type Template,
  undecidedOf,
  valuesSeenBy,
  valuesTestedBy,
} from '../../render/helm/outline/outline.ts';
import { asksCluster, UPGRADE } from '../../render/helm/outline/terms.ts';
import type { Site } from '../../render/helm/outline/walk.ts';
import { groupBy } from '../../support/data.ts';
import { logLoss } from '../../support/debug.ts';
import { dotted } from '../../support/keys.ts';
import { type PodFinder, podFinderOf } from './pod-finder.ts';

const TEST_HOOK = /helm\.sh\/hook["']?: *["']?test/;

const isInstalledWorkload = ({ workloads, hook }: Resource) => workloads.length > 0 && !isTestHook(hook);

export const resourcesFrom = ({ resources }: RenderedRelease, { id }: Pick<Template, 'id'>) =>
  resources.filter(({ rendered }) => rendered.template === id);

export const showsPodOf = (rendering: RenderedRelease, template: Template) =>
  resourcesFrom(rendering, template).some(({ workloads }) => workloads.length > 0);

/** Whether a render holds the object that starts at this line, be it a workload or not. */
export function isShownIn(rendering: RenderedChart, template: Template, site: Site & { kind: string }): boolean {
  const isOfKind = ({ rendered }: Resource) => site.kind === '' || rendered.reference.kind === site.kind;
  return resourcesFrom(rendering, template).some(isOfKind) && mayBeReached(site, valuesSeenBy(rendering.release));
}

function describeHidden(template: Template, site: Site, outline: ChartOutline): WorkloadTemplate {
  const values = outline.values();
  const blockers = blockersOf(site, values);
  const undecided = undecidedOf(site, values);
  const tested = valuesTestedBy(blockers, values).map((path) =>
    path[0] === UPGRADE ? '.Release.IsUpgrade' : dotted(path),
  );
  const { chart, file, id } = template;
  const place = placeOfSite(site) ?? (file.path && { file: file.path });
  return {
    template: pathInChart(id),
    ...(place || chart.standIn()),
    inSubchart: chart.scope.length > 0,
    isTest: TEST_HOOK.test(file.text()),
    asksCluster:
      blockers.length === 0
        ? undecided.some(({ term }) => asksCluster(term))
        : mayBeReached(site, { ...values, [UPGRADE]: true }),
    switches: tested.length > 0 ? tested : uniq(undecided.map(({ code }) => code)),
  };
}

export function hiddenPodsOf(
  template: Template,
  outline: ChartOutline,
  renderings: RenderedChart[],
  finder: PodFinder,
) {
  if (renderings.some((own) => showsPodOf(own, template)) && !finder.mayHoldSeveral(template)) return [];
  return finder.podsIn([outline.of(template)]).flatMap(({ kinds }) => {
    const isShown = kinds.some((site) => renderings.some((own) => isShownIn(own, template, site)));
    return kinds[0] && !isShown ? describeHidden(template, kinds[0], outline) : [];
  });
}

/** Each template file that holds a pod: the first render that shows it, and its pods that none shows. */
export function podTemplatesOf(source: OpenSource, all: RenderedRelease[], settings: WorkloadSettings): PodTemplate[] {
  const [release] = source.releases;
  if (source.kind !== 'chart' || release?.kind !== 'chart') return [];
  const renderings = all.filter(isRenderedChart);
  const outline = outlineOf(release);
  const finder = podFinderOf(settings);
  const likely = new Set(finder.templatesIn(outline));

  // One file under two aliases is two templates.
  return [...groupBy(outline.templates, ({ file }) => file.name).values()].flatMap((uses) => {
    const rendering = renderings.find((own) => uses.some((use) => showsPodOf(own, use)));
    let hidden: WorkloadTemplate[] = [];
    try {
      hidden = uses.filter((use) => likely.has(use)).flatMap((use) => hiddenPodsOf(use, outline, renderings, finder));
    } catch (error) {
      logLoss('the pods that a template hides', error);
    }
    const [{ file }] = uses;
    return rendering || hidden.length > 0 ? { file, templates: uses.map(({ id }) => id), rendering, hidden } : [];
  });
}

/** The templates that exploring got a pod from, each with what hides it from the first scenario. */
function dormantIn({ releases: [release] }: OpenSource, templates: PodTemplate[]): WorkloadTemplate[] {
  if (release?.kind !== 'chart') return [];
  const outline = outlineOf(release);
  return templates.flatMap(({ rendering, templates: ids }) => {
    const installs = (template: Template) =>
      ids.includes(template.id) && rendering && resourcesFrom(rendering, template).some(isInstalledWorkload);
    const template = outline.templates.find(installs);
    const kinds = template ? outline.of(template).documents.flatMap((document) => document.kinds) : [];
    const site = template && rendering && kinds.find((own) => isShownIn(rendering, template, own));
    return site ? describeHidden(template, site, outline) : [];
  });
}

/** What policies see as `input.source`. */
export function sourceFacts(source: OpenSource, renderings: RenderedRelease[], templates: PodTemplate[]): SourceFacts {
  const installing = renderings.filter(({ resources }) => resources.some(isInstalledWorkload));
  const isDormant = renderings.some(isDeclared) && !installing.some(isDeclared);
  return {
    kind: source.kind,
    name: source.name,
    rendersWorkloads: installing.length > 0,
    dormantTemplates: isDormant ? dormantIn(source, templates) : [],
    workloadTemplates: templates.flatMap(({ hidden }) => hidden),
  };
}
