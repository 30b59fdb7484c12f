import type { Context } from '../../analysis/analyze.ts';
import { attachImages } from '../../analysis/images.ts';
import { evaluateRendering } from '../../analysis/policy/evaluate.ts';
import { inventoryOf } from '../../analysis/workloads/inventory.ts';
import type { Analysis, Diagnostic, RenderedRelease } from '../../model/analysis.ts';
import type { RenderedObject } from '../../model/object.ts';
import { groupBy, type Mapping } from '../../support/data.ts';
import { changeTreeOf, patched } from '../../support/yaml/edit/changes.ts';
import { objectChanges } from '../proposals/object-changes.ts';
import { partProfiles } from '../proposals/proposal.ts';

const REFUSED = { tolerate: 'toleration', select: 'selector', set: 'value', remove: 'removal' };

/** For each diagnostic whose first remedy another profile's admission refuses, the name of that profile. */
async function refusers(rendering: RenderedRelease, diagnostics: Diagnostic[], analysis: Analysis, context: Context) {
  const causes = new Map<RenderedObject, Diagnostic>(
    diagnostics.flatMap((diagnostic) => {
      const { resource } = diagnostic;
      const [remedy] = diagnostic.remedies;
      if (!resource || !remedy) return [];
      const object = patched(resource.rendered.object, changeTreeOf(objectChanges(remedy, diagnostic))) as Mapping;
      return [[{ ...resource.rendered, object, whole: undefined }, diagnostic]];
    }),
  );
  const release = inventoryOf([...causes.keys()], rendering.release, context.settings.workloads);
  const { resources } = await attachImages(release, context.resolveImage);
  const identity = ({ rule, key, profile, resource }: Diagnostic) =>
    JSON.stringify([rule, key, profile, resource?.rendered.reference]);
  const known = new Set(analysis.diagnostics.map(identity));
  const policy = await context.policy();
  return context.settings.profiles
    .flatMap((profile) => evaluateRendering({ ...rendering, resources }, profile, policy, context.settings).diagnostics)
    .flatMap((found): [Diagnostic, string][] => {
      const cause = found.resource && causes.get(found.resource.rendered);
      const isNewRefusal = found.rejects && !found.ignored && !known.has(identity(found));
      return cause && isNewRefusal && found.profile !== cause.profile ? [[cause, found.profile]] : [];
    });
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
