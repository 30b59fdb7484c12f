// Which of a chart's own pods miss a placement value that others take. The rule decides which of these matter.
import { uniqBy } from 'es-toolkit';
import { grouped } from '../../analysis/workloads/tables.ts';
import { type Chart, findTemplate } from '../../model/chart.ts';
import { objectName } from '../../model/object.ts';
import { AUDITED_FIELDS, type AuditedField } from '../../model/placement-fields.ts';
import type { PlacementGap, PodCounts } from '../../model/policy-input.ts';
import { isTestHook } from '../../model/workload.ts';
import { mayBeReached, placeOfSite, valuesSeenBy } from '../../render/helm/outline/outline.ts';
import { type Term, valuePathsIn } from '../../render/helm/outline/terms.ts';
import { asList, isEmpty, type KeyPath, valueAt } from '../../support/data.ts';
import type { Place } from '../../support/errors.ts';
import { dotted } from '../../support/keys.ts';
import type { RenderedInstall } from '../explore/search.ts';
import { overlaysOf, POD_SPEC } from '../placement/candidates.ts';
import { plainestFor, podsIn, type RenderedPod } from '../placement/installs.ts';
import type { OfferedValue } from '../placement/offered.ts';
import { outlinesOf, type PodOutline, printsOf } from '../placement/prints.ts';
import type { Sampler } from '../placement/sampler.ts';
import { type EvidenceList, shownWith } from './evidence.ts';

const WORDS: Record<AuditedField, RegExp> = {
  nodeSelector: /node[_-]?selector|nodeName/i,
  tolerations: /tolerat/i,
  affinity: /(?<!session)affinity/i,
  topologySpreadConstraints: /spread/i,
};

const NAMED_AS_TEST = /templates\/(?:.*\/)?tests?[-_./]/;

interface Pod extends RenderedPod {
  chart: Chart;
  outlines: PodOutline[];
  takes: OfferedValue[];
}

/** Each pod of a template in the checkout, but for tests, as the first install to show it has it. */
function ownPods(installs: RenderedInstall[], offered: OfferedValue[], sampler: Sampler): Pod[] {
  const all = installs.flatMap(({ rendering }) => podsIn(rendering));
  return uniqBy(all, ({ id }) => id).flatMap((pod) => {
    const { chart, file } = findTemplate(pod.rendering.release.chart, pod.resource.rendered.template);
    if (!file?.path || isTestHook(pod.resource.hook) || NAMED_AS_TEST.test(file.name)) return [];
    const takes = offered.filter((value) => sampler.reachOf(value).pods.has(pod.id));
    return { ...pod, chart, outlines: outlinesOf(pod.resource, pod.rendering, sampler.pods), takes };
  });
}

const printsAsYaml = (term: Term): boolean =>
  term.is === 'call' && (term.name === 'toYaml' ? valuePathsIn(term).length > 0 : term.args.some(printsAsYaml));

/** A custom resource that has no pod spec of its own may get all of it from a value that is printed whole. */
function mayBeHandedItsSpec({ outlines, resource, workload }: Pod): boolean {
  return (
    valueAt(resource.rendered.object, workload.path) === undefined &&
    outlines.some(({ document }) =>
      document.prints.some(({ term, under = '' }) => printsAsYaml(term) && !/^(?:labels|annotations)$/.test(under)),
    )
  );
}

/** Whether some value may set the field in a way that the samples could not show. */
function mayTakeOtherwise({ outlines, rendering }: Pod, field: AuditedField): boolean {
  const isAboutField = (path: KeyPath) =>
    path.some((key) => WORDS[field].test(String(key))) || POD_SPEC.test(String(path.at(-1)));
  return (
    outlines.length === 0 ||
    outlines.some(
      ({ template, document }) =>
        !template.isWhole ||
        overlaysOf(template, valuesSeenBy(rendering.release)).length > 0 ||
        document.kinds.some(({ file }) => file.name === '') ||
        document.prints.some(({ term }) => valuePathsIn(term).some(isAboutField)),
    )
  );
}

/** The line of its containers, beside which the field belongs. */
function placeOfPod({ outlines, rendering }: Pod): { place?: Place; kind?: Place } {
  const [outline, rival] = outlines;
  const values = valuesSeenBy(rendering.release);
  const whole = outline?.template.file.path ? { file: outline.template.file.path } : undefined;
  if (!outline || rival) return { place: whole };
  const containers = outline.document.keys.find((site) => site.key === 'containers' && mayBeReached(site, values));
  const [kind] = outline.kinds.filter((site) => mayBeReached(site, values)).map(placeOfSite);
  return { place: (containers && placeOfSite(containers)) ?? kind ?? whole, kind };
}

const printsReplicas = ({ document }: PodOutline) =>
  document.prints.some(({ term, under = '' }) =>
    valuePathsIn(term).some(
      (path) => /replica|^(?:count|size|instances)$/i.test(under) || /replica/i.test(String(path.at(-1))),
    ),
  );

const parentOf = ({ path }: OfferedValue) => dotted(path.slice(0, -1));

/** Counts those of the pods that take a value, or without one, any value for the field. */
function tally(pods: Pod[], field: AuditedField, value?: OfferedValue): PodCounts {
  const isIt = (taken: OfferedValue) => (value ? taken === value : taken.field === field);
  const isOther = (taken: OfferedValue) => taken !== value && taken.field === field;
  return grouped(
    pods,
    ({ workload }) => workload.controller,
    (all) => {
      const taking = all.filter(({ takes }) => takes.some(isIt));
      return {
        all: all.length,
        taking: taking.length,
        asFallback: taking.filter(({ takes }) => takes.some(isOther)).length,
      };
    },
  );
}

/** One for each pod and field where another pod takes a value that this one does not. */
export function placementGaps(
  offered: OfferedValue[],
  sampler: Sampler,
  installs: RenderedInstall[],
  evidence: EvidenceList,
): PlacementGap[] {
  // A chart that comes with no values at all, and is given none, promises nobody that a value moves it.
  if (installs.every((install) => isEmpty(install.release.values().merged))) return [];
  const pods = ownPods(installs, offered, sampler);
  const gapOf = (pod: Pod, field: AuditedField): PlacementGap | undefined => {
    const { id, resource, workload, rendering, chart, outlines, takes } = pod;
    const own = takes.filter((value) => value.field === field);
    if (own.length === 0 && (mayTakeOtherwise(pod, field) || mayBeHandedItsSpec(pod))) return undefined;
    const inChart = pods.filter((other) => other.chart === chart);
    const within = ({ breadth }: OfferedValue) => (breadth === 'global' ? pods : inChart);
    const missed = offered.filter((value) => {
      const { pods: reached, triedOn } = sampler.reachOf(value);
      const isMissed =
        triedOn.has(id) && !reached.has(id) && outlines.every((one) => printsOf(one, value).length === 0);
      return value.field === field && isMissed && within(value).some((other) => reached.has(other.id));
    });
    const { template } = resource.rendered;
    const install = missed.length > 0 && plainestFor(template, installs)[0];
    if (!install) return undefined;

    const { place, kind } = placeOfPod(pod);
    const siblingsOf = (value: OfferedValue) =>
      takes.filter((taken) => parentOf(taken) === parentOf(value)).map((taken) => taken.field);
    const telling = missed.filter((value) => value.breadth !== 'component' || siblingsOf(value).length > 0);
    const others = missed.map(({ path }) => path);
    const evidenceFor = (value?: OfferedValue) =>
      evidence.add({
        rendering,
        resource,
        related: [
          ...evidence.related(kind?.file === place?.file ? undefined : kind, 'the workload starts here'),
          ...evidence.offer(install.release, value?.path ?? others[0] ?? []),
        ],
        audited: { field, fault: 'missed', valuePath: value?.path, others, release: rendering.release, template },
        shownBy: shownWith(install, value ? [value] : []),
      });
    return {
      object: `${objectName(workload)}${workload.part ? ` (${workload.part})` : ''}`,
      part: workload.part,
      controller: workload.controller,
      tolerations: asList(workload.pod.spec.tolerations),
      selects: Object.keys(workload.pod.spec.nodeSelector ?? {}),
      field,
      takesSelector: takes.some((value) => value.field === 'nodeSelector'),
      isSingle: workload.replicas === 1 && !outlines.some(printsReplicas),
      takes: own.map(({ path }) => dotted(path)),
      pods: tally(inChart, field),
      examples: others.slice(0, 2).map(dotted),
      missed: telling.map((value) => ({
        name: dotted(value.path),
        breadth: value.breadth,
        pods: tally(within(value), field, value),
        siblings: siblingsOf(value),
        evidence: evidenceFor(value),
      })),
      ...evidence.location(place),
      evidence: evidenceFor(),
    };
  };
  return pods.flatMap((pod) => AUDITED_FIELDS.flatMap((field) => gapOf(pod, field) ?? []));
}
