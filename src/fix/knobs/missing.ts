import { startsWithKeys } from '../../chart/keys.ts';
import { evaluateRendering } from '../../policy/evaluate.ts';
import { groupBy, unique } from '../../support/data.ts';
import { displayPath } from '../../support/paths.ts';
import type { Assessment, Detection, Rendering, Run } from '../../types.ts';
import type { PlacementField, Workload } from '../../workload/types.ts';
import type { Probed, Probes } from '../types.ts';
import { isProblem } from '../wanted.ts';
import { dotted } from '../wording.ts';
import { pathOfField } from './fields.ts';
import { fieldsAtStake, knobsFor } from './probe.ts';

const isOpen = (detection: Detection) => isProblem(detection) && !detection.fix && fieldsAtStake(detection).length > 0;

/** Beside the knobs, the values that feed a piece of a field, such as the arch in an affinity. */
function withKnobs(workload: Workload, probed: Probed, detections: Detection[]): Workload {
  const feeds = detections.flatMap(({ origin }) => origin?.feeds ?? []);
  const reaching = (field: PlacementField) => {
    const pieces = feeds.filter(({ path }) => startsWithKeys(path, pathOfField(workload, field)));
    const paths = [...knobsFor(probed, { workload }, field).map(({ path }) => path), ...pieces.map((f) => f.valuePath)];
    return unique(paths.map(dotted));
  };
  const knobs = {
    nodeSelector: reaching('nodeSelector'),
    tolerations: reaching('tolerations'),
    affinity: reaching('affinity'),
  };
  return { ...workload, knobs };
}

async function judge(rendering: Rendering, probed: Probed, detections: Detection[], run: Run): Promise<Detection[]> {
  const known = groupBy(detections, ({ workload }) => workload);
  const originals = new Map<Workload | undefined, Workload>();
  const members = rendering.members.map((member) => ({
    ...member,
    workloads: member.workloads.map((workload) => {
      const told = withKnobs(workload, probed, known.get(workload) ?? []);
      originals.set(told, workload);
      return told;
    }),
  }));
  const policy = await run.policy();
  const again = rendering.profiles.flatMap(
    (profile) => evaluateRendering({ ...rendering, members }, profile, policy, run.settings).detections,
  );

  return again.flatMap((detection) => {
    const workload = originals.get(detection.workload);
    const earlier = (workload && known.get(workload))?.filter(({ profile }) => profile === detection.profile) ?? [];
    const open = earlier.filter(isOpen);
    const cause = open.find(({ path }) => startsWithKeys(path, detection.path)) ?? open[0];
    if (!cause || earlier.some(({ rule, key }) => rule === detection.rule && key === detection.key)) return [];
    const place = cause.origin?.template;
    const location = place ? { ...place, file: displayPath(run.settings.cwd, place.file) } : cause.location;
    return [{ ...detection, rendering, member: cause.member, workload, location }];
  });
}

/** What the policies find once they are told each workload's knobs. It sits on the template line of its cause. */
export async function knobFindings({ detections }: Assessment, probes: Probes, run: Run): Promise<Detection[]> {
  const found = [...groupBy(detections, ({ rendering }) => rendering)].map(async ([rendering, own]) => {
    const probed = rendering && probes.get(rendering);
    return rendering && probed?.complete && own.some(isOpen) ? judge(rendering, probed, own, run) : [];
  });
  return (await Promise.all(found)).flat();
}
