import { omit } from 'es-toolkit';
import { type Context, rulesOf } from '../../analysis/context.ts';
import { attachImages } from '../../analysis/images.ts';
import { judgeRendering } from '../../analysis/judge.ts';
import { holdsOnProfile } from '../../analysis/policy/ignore.ts';
import { inventoryOf } from '../../analysis/workloads/inventory.ts';
import type { Violation, RenderedRelease } from '../../model/analysis.ts';
import type { RenderedObject } from '../../model/object.ts';
import { NOT_FOR_POLICIES, type Profile, profilesOf } from '../../model/profile.ts';
import type { Settings } from '../../model/settings.ts';
import { groupBy, type Mapping, type NonEmpty } from '../../support/data.ts';
import { changeTreeOf, patched } from '../../support/yaml/edit/changes.ts';
import { objectChanges } from '../proposals/object-changes.ts';
import { partProfiles } from '../proposals/proposal.ts';

const REFUSED = { tolerate: 'toleration', select: 'selector', set: 'value', remove: 'removal' };

/** Profiles that differ only in their nodes refuse the same objects, so one can answer for them all. */
function byAdmission(profiles: Profile[], { ignores }: Settings): NonEmpty<Profile>[] {
  const keyOf = (profile: Profile) =>
    JSON.stringify([
      omit(profile, [...NOT_FOR_POLICIES, 'name', 'pools']),
      ignores.map((entry) => holdsOnProfile(entry, profile)),
    ]);
  return [...groupBy(profiles, keyOf).values()];
}

/** The objects as the violations' first remedies would leave them, each with those that ask for it. */
function remediedObjects(violations: Violation[]): Map<RenderedObject, Violation[]> {
  const wishes = violations.flatMap((violation) => {
    const [{ resource }, remedy] = [violation, violation.remedies[0]];
    return resource && remedy ? { violation, ...resource, changes: objectChanges(remedy, violation) } : [];
  });
  const alike = groupBy(wishes, ({ rendered, changes }) =>
    JSON.stringify([rendered.reference, rendered.line, changes]),
  );
  return new Map(
    [...alike.values()].map((own) => {
      const [{ rendered, changes }] = own;
      const object = patched(rendered.object, changeTreeOf(changes)) as Mapping;
      return [{ ...rendered, object, whole: undefined }, own.map(({ violation }) => violation)];
    }),
  );
}

/** For each violation whose first remedy another profile's admission refuses, the name of that profile. */
async function refusers(rendering: RenderedRelease, violations: Violation[], all: Violation[], context: Context) {
  const { settings } = context;
  const causes = remediedObjects(violations);
  const release = inventoryOf([...causes.keys()], rendering.release, settings.workloads);
  const { resources } = await attachImages(release, context.resolveImage);
  const identity = ({ rule, key, profile, resource }: Violation) =>
    JSON.stringify([rule, key, profile, resource?.rendered.reference]);
  const known = new Set(all.map(identity));
  const rules = await rulesOf(context);
  return byAdmission(profilesOf(rendering.release, settings), settings).flatMap((alike) =>
    judgeRendering(rendering, context.around, rules, { profiles: [alike[0]], resources })
      .filter((found) => found.rejects && !found.ignored && !known.has(identity(found)))
      .flatMap(({ resource }) => (resource && causes.get(resource.rendered)) ?? [])
      .flatMap((cause): [Violation, string][] => {
        const other = alike.find(({ name }) => name !== cause.profile);
        return other ? [[cause, other.name]] : [];
      }),
  );
}

/**
 * Withdraws advice that another profile of the run would refuse. It changes the rendered objects, and
 * so needs no Helm.
 */
export async function screenAdvice(violations: Violation[], context: Context): Promise<Violation[]> {
  if (context.settings.profiles.length < 2) return violations;
  const advised = violations.filter(({ remedies, ignored }) => remedies.length > 0 && !ignored);
  const found = [...groupBy(advised, ({ rendering }) => rendering)].map(async ([rendering, own]) =>
    rendering ? refusers(rendering, own, violations, context) : [],
  );
  const refused = new Map((await Promise.all(found)).flat());
  return violations.map((violation) => {
    const profile = refused.get(violation);
    const [remedy, ...others] = violation.remedies;
    if (!profile || !remedy) return violation;
    return {
      ...violation,
      remedies: others,
      details: [...violation.details, `${profile} refuses the ${REFUSED[remedy.action]} that would help here.`],
      advice: partProfiles(violation.profile, profile),
    };
  });
}
