import { evaluateRendering } from '../../analysis/policy/evaluate.ts';
import type { Probed, Probes } from '../../fix/proposals/types.ts';
import { dotted } from '../../fix/proposals/wording.ts';
import type { Analysis, Context, Diagnostic, RenderedRelease } from '../../model/analysis.ts';
import { isProblem } from '../../model/diagnostic.ts';
import { pathOfField } from '../../model/placement-fields.ts';
import type { PlacementField, Workload } from '../../model/workload.ts';
import { groupBy, unique } from '../../support/data.ts';
import { startsWithKeys } from '../../support/keys.ts';
import { displayPath } from '../../support/paths.ts';
import { fieldsAtStake, placementValuesFor } from './reach.ts';

const isOpen = (diagnostic: Diagnostic) =>
  isProblem(diagnostic) && !diagnostic.fix && fieldsAtStake(diagnostic).length > 0;

/** Beside the placement values, the values that link a piece of a field, such as the arch in an affinity. */
function withPlacementValues(workload: Workload, probed: Probed, diagnostics: Diagnostic[]): Workload {
  const links = diagnostics.flatMap(({ origin }) => origin?.links ?? []);
  const reaching = (field: PlacementField) => {
    const pieces = links.filter(({ path }) => startsWithKeys(path, pathOfField(workload, field)));
    const paths = [
      ...placementValuesFor(probed, { workload }, field).map(({ path }) => path),
      ...pieces.map((f) => f.valuePath),
    ];
    return unique(paths.map(dotted));
  };
  const placementValues = {
    nodeSelector: reaching('nodeSelector'),
    tolerations: reaching('tolerations'),
    affinity: reaching('affinity'),
  };
  return { ...workload, knobs: placementValues };
}

async function judge(
  rendering: RenderedRelease,
  probed: Probed,
  diagnostics: Diagnostic[],
  context: Context,
): Promise<Diagnostic[]> {
  const known = groupBy(diagnostics, ({ workload }) => workload);
  const originals = new Map<Workload | undefined, Workload>();
  const resources = rendering.resources.map((resource) => ({
    ...resource,
    workloads: resource.workloads.map((workload) => {
      const told = withPlacementValues(workload, probed, known.get(workload) ?? []);
      originals.set(told, workload);
      return told;
    }),
  }));
  const policy = await context.policy();
  const again = rendering.profiles.flatMap(
    (profile) => evaluateRendering({ ...rendering, resources }, profile, policy, context.settings).diagnostics,
  );

  return again.flatMap((diagnostic) => {
    const workload = originals.get(diagnostic.workload);
    const earlier = (workload && known.get(workload))?.filter(({ profile }) => profile === diagnostic.profile) ?? [];
    const open = earlier.filter(isOpen);
    const cause = open.find(({ path }) => startsWithKeys(path, diagnostic.path)) ?? open[0];
    if (!cause || earlier.some(({ rule, key }) => rule === diagnostic.rule && key === diagnostic.key)) return [];
    const place = cause.origin?.template;
    const location = place ? { ...place, file: displayPath(context.settings.cwd, place.file) } : cause.location;
    return [{ ...diagnostic, rendering, resource: cause.resource, workload, location }];
  });
}

/** What the policies find once they are told each workload's placement values. It sits on the template line of its cause. */
export async function placementValueFindings(
  { diagnostics }: Analysis,
  probes: Probes,
  context: Context,
): Promise<Diagnostic[]> {
  const found = [...groupBy(diagnostics, ({ rendering }) => rendering)].map(async ([rendering, own]) => {
    const probed = rendering && probes.get(rendering);
    return rendering && probed?.complete && own.some(isOpen) ? judge(rendering, probed, own, context) : [];
  });
  return (await Promise.all(found)).flat();
}
