import { isDeepStrictEqual } from 'node:util';
import { startsWithKeys } from '../../chart/keys.ts';
import { loadChartTree } from '../../chart/tree.ts';
import type { ChartTree } from '../../chart/types.ts';
import { loadValues } from '../../chart/values.ts';
import { type Probe, withWorkbench, type Workbench } from '../../chart/workbench.ts';
import type { Limits } from '../../settings/limits.ts';
import { distinct, groupBy, isMapping, unique, valueAt } from '../../support/data.ts';
import type { Assessment, Detection, Rendering, Run } from '../../types.ts';
import type { Candidate, Knob, KnobField, Probed, Probes } from '../types.ts';
import { isProblem } from '../wanted.ts';
import { guessedCandidates, namedCandidates } from './candidates.ts';
import { asList, asMapping, pathOfField, PLACEMENT_FIELDS } from './fields.ts';
import { gatedKnobs } from './gates.ts';
import { mentionsIn } from './references.ts';
import { type Marked, renderMarked } from './sentinels.ts';

/** The fields that would have to change for a detection to go. */
export function fieldsAtStake({ workload, path, remedies }: Detection): KnobField[] {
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

/** A component's value hides the chart's, which hides a global, so each of these is probed apart. */
function breadthOf({ path }: Candidate, { charts }: ChartTree): 'global' | 'chart' | 'component' {
  if (path[0] === 'global') return 'global';
  const depth = charts.findLast(({ scope }) => startsWithKeys(path, scope))?.scope.length ?? 0;
  return path.length === depth + 1 || /^(?:default|common|shared)/i.test(String(path[depth])) ? 'chart' : 'component';
}

function lostFrom(before: unknown, after: unknown): Knob['displaces'] {
  if (isMapping(before)) return Object.entries(before).filter(([key]) => !Object.hasOwn(asMapping(after), key));
  const lost = asList(before).filter((item) => !asList(after).some((kept) => isDeepStrictEqual(kept, item)));
  return lost.map((item) => ['', item]);
}

function knobsShown({ counterparts, foundIn }: Marked, { members }: Rendering, fields: KnobField[]): Knob[] {
  const sightings = members.flatMap(({ rendered, workloads }) =>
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
  return [...groupBy(sightings, ({ candidate }) => candidate)].map(([candidate, seen]) => ({
    ...candidate,
    reaches: new Set(seen.map(({ workload }) => workload)),
    displaces: distinct(seen.flatMap(({ lost }) => lost)),
  }));
}

async function probeRendering(
  tree: ChartTree,
  bench: Workbench,
  rendering: Rendering,
  detections: Detection[],
  limits: Limits,
) {
  const { merged } = loadValues(tree, rendering.scenario, limits);
  const objects = rendering.members.flatMap(({ rendered, workloads }) => (workloads.length > 0 ? rendered : []));
  const render = (probe: Probe) => bench.probe(rendering, { ...probe, objects });
  const mentions = mentionsIn(tree);
  const fields = unique([...PLACEMENT_FIELDS, ...detections.flatMap(fieldsAtStake)]);
  const holders = unique(detections.flatMap(({ member }) => member?.rendered ?? []));
  const probed: Probed = { knobs: [], complete: true };
  const knobsAmong = async (batch: Candidate[]) => {
    const renders = await renderMarked(render, merged, batch);
    probed.complete &&= renders.every((marked) => marked && holders.every((object) => marked.counterparts.has(object)));
    return renders.flatMap((marked) => (marked ? knobsShown(marked, rendering, fields) : []));
  };
  const probe = async (candidates: Candidate[]) => {
    const batches = [...groupBy(candidates, (candidate) => breadthOf(candidate, tree)).values()];
    probed.knobs.push(...(await Promise.all(batches.map(knobsAmong))).flat());
  };

  const named = namedCandidates(merged, mentions, fields);
  await probe(named);
  const lackedBy = (detection: Detection) =>
    fieldsAtStake(detection).filter((field) => knobsFor(probed, detection, field).length === 0);
  const isNew = ({ path }: Candidate) =>
    !named.some((known) => startsWithKeys(path, known.path) || startsWithKeys(known.path, path));
  await probe(guessedCandidates(merged, mentions, unique(detections.flatMap(lackedBy))).filter(isNew));
  const unreached = detections.flatMap((own) => (lackedBy(own).includes('tolerations') && own.workload) || []);
  probed.knobs.push(...(await gatedKnobs(unreached, named, merged, knobsAmong)));
  return probed;
}

export function knobsFor(probed: Probed | undefined, { workload }: Pick<Detection, 'workload'>, field: KnobField) {
  return probed?.knobs.filter((knob) => knob.field === field && workload && knob.reaches.has(workload)) ?? [];
}

/** Finds which values reach each workload's placement fields, in the renderings where a problem concerns one. */
export async function probeKnobs({ source, detections }: Assessment, run: Run): Promise<Probes> {
  const concerned = detections.filter((detection) => isProblem(detection) && fieldsAtStake(detection).length > 0);
  const probes: Probes = new Map();
  if (source.kind !== 'chart' || concerned.length === 0) return probes;
  const tree = await loadChartTree(source);
  await withWorkbench(tree, run.settings, (bench) =>
    Promise.all(
      [...groupBy(concerned, ({ rendering }) => rendering)].map(async ([rendering, own]) => {
        if (rendering) probes.set(rendering, await probeRendering(tree, bench, rendering, own, run.settings.limits));
      }),
    ),
  );
  return probes;
}
