import { isDeepStrictEqual } from 'node:util';
import { uniq } from 'es-toolkit';
import type { Context } from '../../analysis/analyze.ts';
import { PodFinder } from '../../analysis/facts/workload-templates.ts';
import {
  type Violation,
  isProblem,
  isRenderedChart,
  type RenderedChart,
  type RenderedRelease,
} from '../../model/analysis.ts';
import { pathOfField, PLACEMENT_FIELDS, type SettableField } from '../../model/placement-fields.ts';
import { asList, asMapping, distinct, groupBy, isMapping, valueAt } from '../../support/data.ts';
import { startsWithKeys } from '../../support/keys.ts';
import { chartProbe } from '../runner.ts';
import { breadthOf, guessedCandidates, namedAlong, namedCandidates } from './candidates.ts';
import { enabledPlacementValues } from './enabling-values.ts';
import { podOutlinesIn } from './prints.ts';
import { renderWithTokens, type TokenRender } from './tokens.ts';
import type { PlacementCandidate, PlacementValue, Probed, Probes } from './types.ts';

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

function lostFrom(before: unknown, after: unknown): PlacementValue['displaces'] {
  if (isMapping(before)) return Object.entries(before).filter(([key]) => !Object.hasOwn(asMapping(after), key));
  const lost = asList(before).filter((item) => !asList(after).some((kept) => isDeepStrictEqual(kept, item)));
  return lost.map((item) => ['', item]);
}

function placementValuesShown(
  { counterparts, foundIn }: TokenRender,
  { resources }: RenderedRelease,
  fields: SettableField[],
): PlacementValue[] {
  const foundPaths = resources.flatMap(({ rendered, workloads }) =>
    workloads.flatMap((workload) =>
      fields.flatMap((field) => {
        const path = pathOfField(workload, field);
        const after = valueAt(counterparts.get(rendered)?.object, path);
        const shown = foundIn(JSON.stringify(after ?? null)).filter((candidate) => candidate.field === field);
        return shown.map((candidate) => ({
          candidate,
          workload,
          lost: lostFrom(valueAt(rendered.object, path), after),
        }));
      }),
    ),
  );
  return [...groupBy(foundPaths, ({ candidate }) => candidate)].map(([candidate, seen]) => ({
    ...candidate,
    reaches: new Set(seen.map(({ workload }) => workload)),
    displaces: distinct(seen.flatMap(({ lost }) => lost)),
  }));
}

async function probeRendering(rendering: RenderedChart, violations: Violation[], context: Context): Promise<Probed> {
  const objects = rendering.resources.flatMap(({ rendered, workloads }) => (workloads.length > 0 ? rendered : []));
  const chart = chartProbe(rendering, context, objects);
  const { tree } = chart;
  const { merged } = chart.values();
  const mentions = tree.mentions();
  const fields = uniq([...PLACEMENT_FIELDS, ...violations.flatMap(fieldsAtStake)]);
  const holders = uniq(violations.flatMap(({ resource }) => resource?.rendered ?? []));
  const probed: Probed = { placementValues: [], complete: true };
  const placementValuesAmong = async (batch: PlacementCandidate[]) => {
    const renders = await renderWithTokens(chart, batch);
    probed.complete &&= renders.every((marked) => marked && holders.every((object) => marked.counterparts.has(object)));
    return renders.flatMap((marked) => (marked ? placementValuesShown(marked, rendering, fields) : []));
  };
  const probe = async (candidates: PlacementCandidate[]) => {
    const batches = [...groupBy(candidates, ({ path }) => breadthOf(path, tree)).values()];
    probed.placementValues.push(...(await Promise.all(batches.map(placementValuesAmong))).flat());
  };

  const named = namedCandidates(merged, mentions, fields);
  await probe(named);
  const lackedBy = (violation: Violation) =>
    fieldsAtStake(violation).filter((field) => placementValuesFor(probed, violation, field).length === 0);
  const isNew = ({ path }: PlacementCandidate) =>
    !named.some((known) => startsWithKeys(path, known.path) || startsWithKeys(known.path, path));
  const lacking = violations.filter((violation) => lackedBy(violation).length > 0);
  const finder = new PodFinder(context.settings.workloads);
  const printed = uniq(lacking.map(({ resource }) => resource?.rendered.template))
    .flatMap((template) => podOutlinesIn(rendering.release, template, finder))
    .flatMap(({ prints }) => prints.flatMap(({ path }) => namedAlong(path, fields)));
  await probe(guessedCandidates(merged, mentions, uniq(lacking.flatMap(lackedBy)), printed).filter(isNew));
  const unreached = violations.flatMap((own) => (lackedBy(own).includes('tolerations') && own.workload) || []);
  probed.placementValues.push(...(await enabledPlacementValues(unreached, named, merged, placementValuesAmong)));
  return probed;
}

export function placementValuesFor(
  probed: Probed | undefined,
  { workload }: Pick<Violation, 'workload'>,
  field: SettableField,
) {
  return (
    probed?.placementValues.filter(
      (placementValue) => placementValue.field === field && workload && placementValue.reaches.has(workload),
    ) ?? []
  );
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
