import { omit } from 'es-toolkit';
import type { Context } from '../../analysis/analyze.ts';
import { attachImages } from '../../analysis/images.ts';
import { evaluateRendering } from '../../analysis/policy/evaluate.ts';
import { holdsOnProfile } from '../../analysis/policy/ignore.ts';
import { inventoryOf } from '../../analysis/workloads/inventory.ts';
import type { Analysis, Diagnostic, RenderedRelease } from '../../model/analysis.ts';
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

/** The objects as the diagnostics' first remedies would leave them, each with those that ask for it. */
function remediedObjects(diagnostics: Diagnostic[]): Map<RenderedObject, Diagnostic[]> {
  const wishes = diagnostics.flatMap((diagnostic) => {
    const [{ resource }, remedy] = [diagnostic, diagnostic.remedies[0]];
    return resource && remedy ? { diagnostic, ...resource, changes: objectChanges(remedy, diagnostic) } : [];
  });
  const alike = groupBy(wishes, ({ rendered, changes }) =>
    JSON.stringify([rendered.reference, rendered.line, changes]),
  );
  return new Map(
    [...alike.values()].map((own) => {
      const [{ rendered, changes }] = own;
      const object = patched(rendered.object, changeTreeOf(changes)) as Mapping;
      return [{ ...rendered, object, whole: undefined }, own.map(({ diagnostic }) => diagnostic)];
    }),
  );
}

/** For each diagnostic whose first remedy another profile's admission refuses, the name of that profile. */
async function refusers(rendering: RenderedRelease, diagnostics: Diagnostic[], analysis: Analysis, context: Context) {
  const { settings } = context;
  const causes = remediedObjects(diagnostics);
  const release = inventoryOf([...causes.keys()], rendering.release, settings.workloads);
  const { resources } = await attachImages(release, context.resolveImage);
  const identity = ({ rule, key, profile, resource }: Diagnostic) =>
    JSON.stringify([rule, key, profile, resource?.rendered.reference]);
  const known = new Set(analysis.diagnostics.map(identity));
  const policy = await context.policy();
  return byAdmission(profilesOf(rendering.release, settings), settings).flatMap((alike) =>
    evaluateRendering({ ...rendering, resources }, alike[0], policy, settings)
      .diagnostics.filter((found) => found.rejects && !found.ignored && !known.has(identity(found)))
      .flatMap(({ resource }) => (resource && causes.get(resource.rendered)) ?? [])
      .flatMap((cause): [Diagnostic, string][] => {
        const other = alike.find(({ name }) => name !== cause.profile);
        return other ? [[cause, other.name]] : [];
      }),
  );
}

/**
 * Withdraws advice that another profile of the run would refuse. It changes the rendered objects, and
 * so needs no Helm.
 */
export async function screenAdvice(analysis: Analysis, context: Context): Promise<Analysis> {
  if (context.settings.profiles.length < 2) return analysis;
  const advised = analysis.diagnostics.filter(({ remedies, ignored }) => remedies.length > 0 && !ignored);
  const found = [...groupBy(advised, ({ rendering }) => rendering)].map(async ([rendering, own]) =>
    rendering ? refusers(rendering, own, analysis, context) : [],
  );
  const refused = new Map((await Promise.all(found)).flat());
  const diagnostics = analysis.diagnostics.map((diagnostic) => {
    const profile = refused.get(diagnostic);
    const [remedy, ...others] = diagnostic.remedies;
    if (!profile || !remedy) return diagnostic;
    return {
      ...diagnostic,
      remedies: others,
      details: [...diagnostic.details, `${profile} refuses the ${REFUSED[remedy.action]} that would help here.`],
      advice: partProfiles(diagnostic.profile, profile),
    };
  });
  return { ...analysis, diagnostics };
}
