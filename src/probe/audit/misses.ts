// Why a placement value that the user gave, and that the chart does read, is missing from a pod.
import { podFinderOf } from '../../analysis/facts/pod-finder.ts';
import type { RenderedChart } from '../../model/analysis.ts';
import type { ValuesLayer } from '../../model/chart.ts';
import { objectName } from '../../model/object.ts';
import { type AuditedField, pathOfField, standsForNodeAffinity } from '../../model/placement-fields.ts';
import type { IgnoredValue, StoppedValue } from '../../model/policy-input.ts';
import type { Settings } from '../../model/settings.ts';
import { isTestHook } from '../../model/workload.ts';
import { outlineOf, placeOfSite } from '../../render/helm/outline/outline.ts';
import type { Site } from '../../render/helm/outline/walk.ts';
import { valueIn, winnerOf } from '../../render/helm/values.ts';
import { type KeyPath, valueAt } from '../../support/data.ts';
import { dotted, isScalar, leavesOf, startsWithKeys } from '../../support/keys.ts';
import { overriddenIn } from '../../support/yaml/tree.ts';
import { breadthOf, type CandidatePath } from '../placement/candidates.ts';
import { podsIn } from '../placement/installs.ts';
import { outlinesOf, type PodOutline, podOutlinesIn, printsOf, unrelatedGate } from '../placement/prints.ts';
import { firstLost } from '../placement/samples.ts';
import type { EvidenceList } from './evidence.ts';

/** A placement value from -f or --set, in one rendering. */
export interface Given extends CandidatePath<AuditedField> {
  layer: ValuesLayer;
  rendering: RenderedChart;
  /** Its key is a path with dots, which only --set would split. */
  isDotted: boolean;
}

type Miss = Omit<IgnoredValue, 'name' | 'field'> | Omit<StoppedValue, 'name' | 'field'>;

/** The labels and taints that it names. */
function wordsOf(value: unknown): string[] {
  const words = leavesOf(value).flatMap(({ path, value: leaf }) =>
    path.length === 1 ? [path[0], leaf] : /^(?:key|topologyKey)$/.test(String(path.at(-1))) ? [leaf] : [],
  );
  return words.map(String);
}

/** The value that a subchart's pod takes in place of the parent's, if the user left that alone. */
function subchartsOwn({ field, path, rendering: { release } }: Given, outlines: PodOutline[]): KeyPath | undefined {
  const { chart, values } = release;
  const scope = outlines[0]?.template.chart.scope ?? [];
  if (breadthOf(path, chart) !== 'chart' || scope.length < path.length || !startsWithKeys(scope, path.slice(0, -1)))
    return undefined;
  const own = outlines.flatMap(({ prints }) => prints).flatMap((print) => (print.field === field ? [print.path] : []));
  const isLeftAlone = (keys: KeyPath) => (winnerOf(values(), keys)?.role ?? 'defaults') === 'defaults';
  return own.every(isLeftAlone) ? own.find((keys) => startsWithKeys(keys, scope)) : undefined;
}

export function missesOf(given: Given, evidence: EvidenceList, settings: Settings): Miss[] {
  const { field, path, rendering, layer } = given;
  const value = valueIn(layer, path);
  const expected = standsForNodeAffinity(path) ? { nodeAffinity: value } : value;
  const lacking = podsIn(rendering).filter(
    ({ resource, workload }) =>
      !isTestHook(resource.hook) &&
      firstLost(expected, valueAt(resource.rendered.object, pathOfField(workload, field))),
  );
  if (isScalar(value) || lacking.length === 0) return [];
  const outline = outlineOf(rendering.release);
  const finder = podFinderOf(settings.workloads);
  const words = wordsOf(value);

  return lacking.flatMap(({ resource, workload }): Miss[] => {
    const { text, template, reference } = resource.rendered;
    const outlines = outlinesOf(resource, rendering, podOutlinesIn(rendering.release, template, finder));
    const about = (site?: Site, message = '') => ({
      object: objectName(reference),
      evidence: evidence.add({ rendering, resource, related: evidence.related(site && placeOfSite(site), message) }),
    });
    const isPrinted = words.length > 0 && words.every((word) => text.includes(word));
    const [print] = outlines.flatMap((pod) => printsOf(pod, given));
    const repeated =
      isPrinted && print && overriddenIn(text).find((pair) => words.some((word) => pair.text.includes(word)));
    if (repeated) return [{ why: 'repeated', repeated: repeated.key, ...about(print, 'printed here') }];
    const [gate] = isPrinted ? [] : outlines.flatMap((pod) => unrelatedGate(pod, given, outline.values()) ?? []);
    if (gate) return [{ why: 'switch', switches: gate.switches.map(dotted), ...about(gate.print, 'printed here') }];
    const instead =
      workload.controller === 'daemon' && field !== 'tolerations' ? undefined : subchartsOwn(given, outlines);
    return instead ? [{ instead: dotted(instead), ...about() }] : [];
  });
}
