// The values through which a fix can reach a pod's fields.
import { differenceWith, isEqual, union } from 'es-toolkit';
import type { Context } from '../../analysis/context.ts';
import { podFinderOf } from '../../analysis/facts/pod-finder.ts';
import { isProblem, isRenderedChart, type RenderedChart, type Violation } from '../../model/analysis.ts';
import {
  AUDITED_FIELDS,
  pathOfField,
  PLACEMENT_FIELDS,
  type SettableField,
  type ValueField,
} from '../../model/placement-fields.ts';
import { outlineOf } from '../../render/helm/outline/outline.ts';
import {
  asList,
  distinct,
  groupBy,
  isEmpty,
  isMapping,
  type KeyPath,
  type Mapping,
  valueAt,
} from '../../support/data.ts';
import { overlap, startsWithKeys } from '../../support/keys.ts';
import { guessedIn } from './candidates.ts';
import { installOf, podsIn } from './installs.ts';
import { canBeSet, hasRoom, type OfferedValue, offeredValues, withShapes } from './offered.ts';
import { podOutlinesOf } from './prints.ts';
import { Sampler } from './sampler.ts';
import { firstLost, holds } from './samples.ts';
import type { PlacementValue, Probed, Probes } from './types.ts';

type Sampled = OfferedValue<ValueField>;
type Displaced = PlacementValue['displaces'];

/** The fields that would have to change for a violation to go. */
export function fieldsAtStake({ workload, path, remedies }: Violation): SettableField[] {
  if (!workload) return [];
  const paths = [path, ...remedies.flatMap((remedy) => ('path' in remedy ? [remedy.path] : []))];
  const adds = (action: string) => remedies.some((remedy) => remedy.action === action);
  return [...PLACEMENT_FIELDS, 'strategy' as const].filter(
    (field) =>
      paths.some((keys) => startsWithKeys(keys, pathOfField(workload, field))) ||
      (field === 'tolerations' && adds('tolerate')) ||
      (field === 'nodeSelector' && adds('select')),
  );
}

/** What a pod loses from a field once the value is set. */
function displacedBy({ field, path, asText }: Sampled, before: unknown, after: unknown, values: Mapping): Displaced {
  // One that is set already has displaced all that it can. An affinity that is a text cannot be added to.
  if (!isEmpty(valueAt(values, path)) && !(asText && field === 'affinity')) return [];
  if (isMapping(before)) return Object.entries(before).filter(([key, item]) => firstLost(item, valueAt(after, [key])));
  return differenceWith(asList(before), asList(after), isEqual).map((item) => ['', item]);
}

/** The values that have been seen to reach their own field of some pod. */
function reaching(sampled: Sampled[], sampler: Sampler<ValueField>, rendering: RenderedChart): PlacementValue[] {
  const { merged } = rendering.release.values();
  const pods = podsIn(rendering);
  return sampled.flatMap((value) => {
    const { field, path, asText, token } = value;
    const after = sampler.reachOf(value).pods;
    const reached = pods.filter(({ id }) => holds(after.get(id), token));
    if (reached.length === 0 || field === 'topologySpreadConstraints') return [];
    const displaced = reached.flatMap(({ id, resource, workload }) =>
      displacedBy(value, valueAt(resource.rendered.object, pathOfField(workload, field)), after.get(id), merged),
    );
    const reaches = new Set(reached.map(({ workload }) => workload));
    return { field, path, asText, reaches, displaces: distinct(displaced) };
  });
}

/** Whether what stands there now is of the field's type. Dapr has a string named ...Tolerations that is no placement value. */
function isOfType({ field, path }: Sampled, values: Mapping): boolean {
  const value = valueAt(values, path);
  if (isEmpty(value)) return typeof value !== 'boolean';
  if (typeof value === 'string') return path.at(-1) === field && value.includes(':');
  return field === 'tolerations' ? Array.isArray(value) : isMapping(value);
}

/** Samples what the chart offers; for a pod that none of it reaches, then what its template may read instead. */
async function probeRendering(rendering: RenderedChart, violations: Violation[], context: Context): Promise<Probed> {
  const outline = outlineOf(rendering.release);
  const values = outline.values();
  const finder = podFinderOf(context.settings.workloads);
  const pods = podOutlinesOf(finder.podsIn(finder.templatesIn(outline).map(outline.of)));
  const install = installOf(rendering);
  const sampler = Sampler.probing(pods, context);
  const sampled: Sampled[] = [];
  const sample = async (more: Sampled[]) => {
    sampled.push(...more);
    await sampler.sample(Sampler.batchesOf(install, more));
    return reaching(sampled, sampler, rendering);
  };
  const lackedAmong = (placementValues: PlacementValue[]) =>
    violations.flatMap((violation) =>
      fieldsAtStake(violation)
        .filter((field) => placementValuesFor({ placementValues }, violation, field).length === 0)
        .map((field) => ({ field, violation })),
    );

  // The same samples as the audit's, so that one render can serve both.
  const offered = offeredValues(outline, pods, union<ValueField>(AUDITED_FIELDS, violations.flatMap(fieldsAtStake)));
  const lacked = lackedAmong(await sample(offered.filter((value) => canBeSet(value, values))));
  const guesses = distinct(
    lacked.map(({ field, violation: { resource, workload } }) => ({
      field,
      id: resource?.rendered.template,
      at: workload ? pathOfField(workload, field) : [],
    })),
  ).flatMap(({ field, id, at }) => [
    ...offered.filter((value) => value.field === field),
    ...outline.named(id).flatMap((template) => guessedIn(template, field, at, values)),
  ]);
  const isNew = ({ path }: Sampled) => !sampled.some((own) => overlap(path, own.path));
  const found = await sample(
    withShapes(guesses, outline, pods, offered.length).filter(
      (own) => isNew(own) && hasRoom(own, values) && isOfType(own, values),
    ),
  );

  // Some templates test one value and print another: `if .Values.tolerations` around `.Values.job.tolerations`.
  // Only tolerations are set that way, since one that reaches other pods too keeps them from no node.
  const unreached = lackedAmong(found).flatMap(
    ({ field, violation }) => (field === 'tolerations' && violation.workload) || [],
  );
  const tolerations = sampled.filter((own): own is OfferedValue<'tolerations'> => own.field === 'tolerations');
  const emptyAbove = ({ path }: { path: KeyPath }) =>
    tolerations.filter(
      (own) =>
        own.path.length < path.length &&
        startsWithKeys(path, own.path.slice(0, -1)) &&
        isEmpty(valueAt(values, own.path)),
    );
  if (unreached.length > 0 && tolerations.some((own) => emptyAbove(own).length > 0))
    await sampler.sample([{ install, values: tolerations }]);
  const enabled = reaching(tolerations, sampler, rendering)
    .filter(({ reaches }) => unreached.some((workload) => reaches.has(workload)))
    .map((value) => ({ ...value, enablingValues: emptyAbove(value) }));

  const troubled = podsIn(rendering).filter(({ workload }) => violations.some((own) => own.workload === workload));
  const wasTried = (value: Sampled) => troubled.every(({ id }) => sampler.reachOf(value).triedOn.has(id));
  const complete = sampled.every((value) => value.field === 'topologySpreadConstraints' || wasTried(value));
  return { placementValues: [...found, ...enabled], complete };
}

export function placementValuesFor(
  probed: Pick<Probed, 'placementValues'> | undefined,
  { workload }: Pick<Violation, 'workload'>,
  field: SettableField,
) {
  return probed?.placementValues.filter((own) => own.field === field && workload && own.reaches.has(workload)) ?? [];
}

/** Finds which values reach each workload's placement fields, in the renderings where a problem concerns one. */
export async function probePlacementValues(violations: Violation[], context: Context): Promise<Probes> {
  const concerned = violations.filter((violation) => isProblem(violation) && fieldsAtStake(violation).length > 0);
  const probes = [...groupBy(concerned, ({ rendering }) => rendering)].flatMap(([rendering, own]) =>
    isRenderedChart(rendering)
      ? probeRendering(rendering, own, context).then((probed) => [rendering, probed] as const)
      : [],
  );
  return new Map(await Promise.all(probes));
}
