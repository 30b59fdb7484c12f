// What may pass in a release that has always been so must not be brought by a change.
import type { Analysis, Detected } from '../model/analysis.ts';
import type { ObjectReference } from '../model/api.ts';
import { type Earlier, wasRendered } from '../model/checked.ts';
import type { WorkloadTemplate } from '../model/policy-input.ts';
import type { Profile } from '../model/profile.ts';
import type { OpenSource } from '../model/release.ts';
import type { Settings } from '../model/settings.ts';
import { toneOf } from '../model/verdicts.ts';
import { dotted, leavesOf } from '../support/keys.ts';
import { isDecided } from './decided.ts';
import { isExplored } from './explored.ts';

type Now = Pick<Analysis, 'source' | 'facts' | 'placements'>;

function placedAtBase({ placements }: Earlier, profile: Profile, { kind, namespace, name }: ObjectReference) {
  return placements.filter(
    ({ object, ...own }) =>
      own.profile === profile.name && object.name === name && object.kind === kind && object.namespace === namespace,
  );
}

function isHiddenOnPurpose({ switches }: WorkloadTemplate, { releases: [release] }: OpenSource): boolean {
  if (release?.kind !== 'chart') return false;
  const values = release.values();
  return leavesOf(values.merged).some(({ path }) => switches.includes(dotted(path)) && isDecided(values, path));
}

function lostTemplate({ key }: Detected, { checked }: Earlier, { source, facts }: Now, settings: Settings): boolean {
  const hidden = facts.workloadTemplates?.filter(({ template }) => template === key) ?? [];
  // In the check of one install, or where a scenario says so, a pod whose switch was turned off is gone rather than unchecked.
  const isTurnedOff = !isExplored(source, settings) || hidden.every((own) => isHiddenOnPurpose(own, source));
  const isSought = !isTurnedOff || hidden.some(({ asksCluster }) => asksCluster);
  return isSought && checked.templates.some((template) => template === key);
}

/** For a release that was checked only in part: there is a new reason, and a workload has lost its verdict. */
function lostPart({ message }: Detected, { checked, placements }: Earlier, now: Now): boolean {
  const isKept = ({ kind, name }: ObjectReference) =>
    now.placements.some(({ workload }) => workload.kind === kind && workload.name === name);
  return (
    !checked.gaps.some(({ reason }) => message.startsWith(reason)) && !placements.every(({ object }) => isKept(object))
  );
}

/** Marks the results that tell of lost coverage, or of a verdict that has worsened though unread values may mend it. */
export function comparedWithBase(
  results: Detected[],
  profile: Profile,
  base: Earlier,
  now: Now,
  settings: Settings,
): Detected[] {
  const isWorse = (result: Detected) => {
    const { rule, level, rendering, resource, workload } = result;
    const before = () => (resource ? placedAtBase(base, profile, resource.rendered.reference) : []);
    if (rule === 'unchecked-release') return wasRendered(base.checked) || lostPart(result, base, now);
    if (rule === 'broken-switch')
      return !!now.facts.brokenSwitches?.some(
        ({ evidence, hides }) =>
          evidence === result.evidence && hides.some((template) => base.checked.templates.includes(template)),
      );
    if (rule === 'nothing-rendered')
      return level !== 'notice' && base.placements.length > 0 && isExplored(now.source, settings);
    if (rule === 'unchecked-workload')
      return resource ? before().length > 0 : lostTemplate(result, base, now, settings);
    if (!workload || !rendering?.release.controller?.unknownValues?.length) return false;
    const isBad = now.placements.some(
      (own) => own.workload === workload && own.profile === profile.name && toneOf(own.verdict) === 'bad',
    );
    return isBad && before().some(({ part, verdict }) => part === workload.part && toneOf(verdict) !== 'bad');
  };
  return results.map((result) => (isWorse(result) ? { ...result, isWorseThanBase: true } : result));
}
