// A rule sees one object. Whether its advice can be followed depends on where that object comes from.
import { memoize } from 'es-toolkit';
import type { Context } from '../analysis/context.ts';
import { pairObjects } from '../analysis/identity.ts';
import {
  type Explained,
  isProblem,
  isRenderedChart,
  objectsOf,
  type RenderedChart,
  type Violation,
} from '../model/analysis.ts';
import { findTemplate } from '../model/chart.ts';
import { textAt } from '../model/fields.ts';
import { probeToken } from '../probe/render/runner.ts';
import { chartRelease } from '../render/helm/values.ts';
import { render } from '../render/render.ts';
import { orElse } from '../support/debug.ts';
import { releaseOf } from './proposals/proposal.ts';

const ELSEWHERE = probeToken(0);

/** Whether each object goes where its release goes. Nothing is known if the chart renders nowhere else. */
function followsRelease(rendering: RenderedChart, context: Context) {
  const { release, target } = rendering;
  return orElse('another namespace', undefined, async () => {
    const moved = await render(chartRelease({ ...release, namespace: ELSEWHERE }), target, context);
    const twins = pairObjects(objectsOf(rendering), moved);
    return ({ resource }: Violation) =>
      (resource && twins.get(resource.rendered))?.reference.namespace !== release.namespace;
  });
}

/** Keeps the advice to pass --namespace only where that would move the object. */
export async function withNamespaceAdvice(violations: Violation[], context: Context): Promise<Violation[]> {
  const follows = memoize((rendering: RenderedChart) => followsRelease(rendering, context));
  const advised = async (violation: Violation): Promise<Violation> => {
    const { rule, advice, rendering, resource } = violation;
    if (rule !== 'protected-namespace' || !advice?.includes('--namespace')) return violation;
    const isChart = isRenderedChart(rendering);
    const isWritten = isChart
      ? (await follows(rendering))?.(violation) === false
      : !!textAt(resource?.rendered.object, ['metadata', 'namespace']);
    if (isWritten) {
      const own = isChart
        ? "The chart names this namespace whatever the release's is. Put the object in a namespace of your own."
        : 'Write a namespace of your own here.';
      return { ...violation, advice: own, cause: undefined };
    }
    return rendering?.release.controller
      ? { ...violation, advice: 'Give the release a namespace of your own, where it is declared.' }
      : violation;
  };
  return Promise.all(violations.map(advised));
}

/** Whether the template is one that the user installs but does not keep. */
function isOthersTemplate(violation: Explained): boolean {
  const release = releaseOf(violation);
  const template = violation.audited?.template ?? violation.resource?.rendered.template;
  if (release?.kind !== 'chart' || template === undefined) return false;
  const { file } = findTemplate(release.chart, template);
  return !!file && !file.path;
}

const BY_PATCH =
  "The template is somebody else's: change the rendered object with a post-renderer or a Kustomize patch, or ask the chart's maintainers to mend it.";

/** Advice to edit a template becomes advice to patch its output, where the chart is packaged or downloaded. */
export function withPatchAdvice(violation: Explained, tracesValues: boolean): Explained {
  const { inTemplate, audited, origin, rejects, remedies, details, fix, resource, path } = violation;
  if (fix || !isProblem(violation) || !isOthersTemplate(violation)) return violation;
  if (inTemplate) return { ...violation, details: [], advice: BY_PATCH };
  if (audited) return { ...violation, advice: BY_PATCH };
  const isLiteral = tracesValues && origin?.links.length === 0 && !resource?.rendered.patchedAt?.(path);
  const isAboutField = rejects === true || remedies.some((remedy) => 'path' in remedy);
  return isLiteral && isAboutField ? { ...violation, details: [...details, BY_PATCH] } : violation;
}
