import { uniq } from 'es-toolkit';
import type { Context } from '../../analysis/context.ts';
import { type Collected, isProblem, type ValueLink, type Violation } from '../../model/analysis.ts';
import { pathOfField, type SettableField } from '../../model/placement-fields.ts';
import type { Knobs, PlacementField, Workload } from '../../model/workload.ts';
import { groupBy, valueAt } from '../../support/data.ts';
import { orElse } from '../../support/debug.ts';
import { dotted, startsWithKeys } from '../../support/keys.ts';
import { locateFields } from '../lines/chart.ts';
import { fieldsAtStake, placementValuesFor } from './reach.ts';
import type { Probed, Probes } from './types.ts';

/** Beside the placement values, the values that feed a piece of a field, such as the arch in an affinity. */
function knobsOfPod(workload: Workload, probed: Probed | undefined, links: ValueLink[]): Knobs {
  const reaching = (field: PlacementField) => {
    const whole = placementValuesFor(probed, { workload }, field).map(({ path }) => path);
    const pieces = links.filter(({ path }) => startsWithKeys(path, pathOfField(workload, field)));
    return uniq([...whole, ...pieces.map(({ valuePath }) => valuePath)].map(dotted));
  };
  return {
    nodeSelector: reaching('nodeSelector'),
    tolerations: reaching('tolerations'),
    affinity: reaching('affinity'),
  };
}

function isRendered(violation: Violation): boolean {
  const { resource, workload } = violation;
  return fieldsAtStake(violation).some(
    (own) => workload && valueAt(resource?.rendered.object, pathOfField(workload, own)),
  );
}

/** For `input.workload.knobs`: those of each pod with a placement problem that no placement value reaches. */
export async function knobsOf(violations: Violation[], probes: Probes, context: Context): Promise<Collected['knobs']> {
  const open = violations.filter((violation) => {
    const probed = violation.rendering && probes.get(violation.rendering);
    const isUnreached = (field: SettableField) =>
      context.settings.policies.length > 0 || placementValuesFor(probed, violation, field).length === 0;
    return probed?.complete && isProblem(violation) && fieldsAtStake(violation).some(isUnreached);
  });
  // The fields of all violations are traced, so that finding their lines later repeats these renders, and costs none.
  const located = open.some(isRendered)
    ? await orElse('lines', undefined, () => locateFields(violations, context))
    : undefined;
  const byPod = groupBy(violations, ({ workload }) => workload);
  const knobs: Collected['knobs'] = new Map();
  for (const { rendering, workload } of open) {
    if (!rendering || !workload) continue;
    const links = byPod.get(workload)?.flatMap((own) => located?.get(own)?.origin?.links ?? []) ?? [];
    const own = knobs.get(rendering) ?? new Map<Workload, Knobs>();
    knobs.set(rendering, own.set(workload, knobsOfPod(workload, probes.get(rendering), links)));
  }
  return knobs;
}
