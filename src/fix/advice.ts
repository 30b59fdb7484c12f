import { attachImages } from '../image/attach.ts';
import { evaluateRendering } from '../policy/evaluate.ts';
import { groupBy, type Mapping } from '../support/data.ts';
import type { Assessment, Detection, Rendering, Run } from '../types.ts';
import { normaliseRelease } from '../workload/release.ts';
import { objectChanges } from './patch/object-changes.ts';
import { partProfiles } from './wording.ts';
import { patched, patchOf } from './yaml/changes.ts';

const REFUSED = { tolerate: 'toleration', select: 'selector', set: 'value', remove: 'removal' };

/** For each detection whose first remedy another profile's admission refuses, the name of that profile. */
async function refusers(rendering: Rendering, detections: Detection[], assessment: Assessment, run: Run) {
  const causes = new Map(
    detections.flatMap((detection) => {
      const {
        member,
        remedies: [remedy],
      } = detection;
      if (!member || !remedy) return [];
      const object = patched(member.rendered.object, patchOf(objectChanges(remedy, detection))) as Mapping;
      return [[{ ...member.rendered, object }, detection]];
    }),
  );
  const release = normaliseRelease([...causes.keys()], rendering.scenario, run.settings.workloads);
  const { members } = await attachImages(release, run.resolveImage);
  const identity = ({ rule, key, profile, member }: Detection) =>
    JSON.stringify([rule, key, profile, member?.rendered.reference]);
  const known = new Set(assessment.detections.map(identity));
  const policy = await run.policy();
  return run.settings.profiles
    .flatMap((profile) => evaluateRendering({ ...rendering, members }, profile, policy, run.settings).detections)
    .flatMap((found): [Detection, string][] => {
      const cause = found.member && causes.get(found.member.rendered);
      const isNewRefusal = found.rejects && !found.ignored && !known.has(identity(found));
      return cause && isNewRefusal && found.profile !== cause.profile ? [[cause, found.profile]] : [];
    });
}

/**
 * Withdraws advice that another profile of the run would refuse. It changes the rendered objects, and
 * so needs no Helm.
 */
export async function screenAdvice(assessment: Assessment, run: Run): Promise<Assessment> {
  if (run.settings.profiles.length < 2) return assessment;
  const advised = assessment.detections.filter(({ remedies, ignored }) => remedies.length > 0 && !ignored);
  const found = [...groupBy(advised, ({ rendering }) => rendering)].map(async ([rendering, own]) =>
    rendering ? refusers(rendering, own, assessment, run) : [],
  );
  const refused = new Map((await Promise.all(found)).flat());
  const detections = assessment.detections.map((detection) => {
    const profile = refused.get(detection);
    const [remedy, ...others] = detection.remedies;
    if (!profile || !remedy) return detection;
    return {
      ...detection,
      remedies: others,
      details: [...detection.details, `${profile} refuses the ${REFUSED[remedy.action]} that would help here.`],
      advice: partProfiles(detection.profile, profile),
    };
  });
  return { ...assessment, detections };
}
