import { intersection, memoize, uniq } from 'es-toolkit';
import {
  isDeclared,
  isRenderedChart,
  type PodTemplate,
  type RenderedChart,
  type RenderedRelease,
} from '../../model/analysis.ts';
import { type Chart, pathInChart } from '../../model/chart.ts';
import { qualifiedKind } from '../../model/fields.ts';
import type { SourceFacts, WorkloadTemplate } from '../../model/policy-input.ts';
import type { OpenSource } from '../../model/release.ts';
import { isTestHook, type Resource, type WorkloadSettings } from '../../model/workload.ts';
import {
  blockersOf,
  type ChartOutline,
  type DocumentOutline,
  mayBeReached,
  outlineOf,
  placeOfSite,
  type Template,
  valuesSeenBy,
  valuesTestedBy,
} from '../../render/helm/outline/outline.ts';
import { asksCluster, Evaluator, UPGRADE } from '../../render/helm/outline/terms.ts';
import type { Site } from '../../render/helm/outline/walk.ts';
import { groupBy } from '../../support/data.ts';
import { logLoss } from '../../support/debug.ts';
import { dotted } from '../../support/keys.ts';
import { kindTable } from '../workloads/kinds.ts';

const COMPUTED_KIND = /(?:^|\n|\}\})kind: *["']?\{\{/;
const MAY_BE_PRINTED = /^(?!templates\/|crds\/|ci\/).*\.(?:ya?ml|tpl)$/;
const CONTAINERS = /\bcontainers:/;
const TEST_HOOK = /helm\.sh\/hook["']?: *["']?test/;

/** Assumed where the apiVersion names no group or is computed, so that a Service is not taken for Knative's. */
const CORE_GROUPS = ['', 'apps', 'batch'];

const isInstalledWorkload = ({ workloads, hook }: Resource) => workloads.length > 0 && !isTestHook(hook);

/** Finds where a chart's templates declare workloads. */
export class PodFinder {
  readonly #kinds: Set<string>;
  readonly #anywhere: RegExp;
  /** Matches a line that gives a workload's kind. */
  readonly pattern: RegExp;

  constructor({ kinds }: WorkloadSettings) {
    const rows = [...kindTable(kinds).values()].flat();
    this.#kinds = new Set(rows.map(({ kind, group }) => qualifiedKind(kind, group)));
    const names = uniq(rows.map(({ kind }) => kind.replace(/\W/g, ''))).filter((kind) => kind !== 'Service');
    this.#anywhere = new RegExp(String.raw`^[ -]*kind: *["']?(?:${names.join('|')})\b`, 'm');
    this.pattern = new RegExp(
      String.raw`(?:^|\n|\}\})kind: *["']?(?:${names.join('|')}|List)\b|serving\.knative\.dev/`,
    );
  }

  /** Every template that declares one, and a few more. */
  templatesIn(outline: ChartOutline): Template[] {
    const computed = intersection(outline.installing(COMPUTED_KIND), outline.installing(CONTAINERS));
    const holdsPod = memoize(({ files }: Chart) =>
      [...files].some(
        ([name, { text }]) =>
          MAY_BE_PRINTED.test(name) && text().includes('containers:') && this.#anywhere.test(text()),
      ),
    );
    // One without a kind of its own may print a file or a value.
    const printing = outline.templates.filter(
      ({ name, chart, file }) => /\.ya?ml$/.test(name) && !/^kind:/m.test(file.text()) && holdsPod(chart),
    );
    return intersection(outline.templates, [...outline.installing(this.pattern), ...computed, ...printing]);
  }

  /** The lines that give it a workload's kind, or a computed kind above containers that have an image. */
  podsIn({ kinds, keys }: DocumentOutline): DocumentOutline['kinds'] {
    return kinds.filter(({ kind, group }) =>
      kind === ''
        ? keys.some(({ key }) => key === 'containers')
        : (group ? [group] : CORE_GROUPS).some((own) => this.#kinds.has(qualifiedKind(kind, own))),
    );
  }
}

export const resourcesFrom = ({ resources }: RenderedRelease, { id }: Pick<Template, 'id'>) =>
  resources.filter(({ rendered }) => rendered.template === id);

/** Whether a render holds the object that starts at this line, be it a workload or not. */
export function isShownIn(rendering: RenderedChart, template: Template, site: Site & { kind: string }): boolean {
  const isOfKind = ({ rendered }: Resource) => site.kind === '' || rendered.reference.kind === site.kind;
  return resourcesFrom(rendering, template).some(isOfKind) && mayBeReached(site, valuesSeenBy(rendering.release));
}

function describeHidden(template: Template, site: Site, outline: ChartOutline): WorkloadTemplate {
  const values = outline.values();
  const blockers = blockersOf(site, values);
  const undecided = site.conditions.filter(({ term }) => new Evaluator(values).truth(term) === undefined);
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
  const isRendered = renderings.some((own) =>
    resourcesFrom(own, template).some(({ workloads }) => workloads.length > 0),
  );
  // It is not walked unless it may hold a second pod.
  const text = template.file.text();
  const count = (pattern: RegExp) => text.split(pattern).length - 1;
  if (isRendered && count(finder.pattern) + count(COMPUTED_KIND) < 2) return [];
  return outline.of(template).documents.flatMap((document) => {
    const pods = finder.podsIn(document);
    const isShown = pods.some((site) => renderings.some((own) => isShownIn(own, template, site)));
    return pods[0] && !isShown ? describeHidden(template, pods[0], outline) : [];
  });
}

/** Each template file that holds a pod: the first render that shows it, and its pods that none shows. */
export function podTemplatesOf(source: OpenSource, all: RenderedRelease[], settings: WorkloadSettings): PodTemplate[] {
  const [release] = source.releases;
  if (source.kind !== 'chart' || release?.kind !== 'chart') return [];
  const renderings = all.filter(isRenderedChart);
  const outline = outlineOf(release);
  const finder = new PodFinder(settings);
  const likely = new Set(finder.templatesIn(outline));

  // One file under two aliases is two templates.
  return [...groupBy(outline.templates, ({ file }) => file.name).values()].flatMap((uses) => {
    const shows = (own: RenderedChart) =>
      uses.some((use) => resourcesFrom(own, use).some(({ workloads }) => workloads.length > 0));
    const rendering = renderings.find(shows);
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
