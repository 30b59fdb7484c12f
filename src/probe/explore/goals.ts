import { TELLS_UPGRADES } from '../../analysis/facts/lookups.ts';
import type { PodDocument } from '../../analysis/facts/pod-finder.ts';
import { isShownIn, resourcesFrom, showsPodOf } from '../../analysis/facts/workload-templates.ts';
import type { RenderedChart } from '../../model/analysis.ts';
import { textAt } from '../../model/fields.ts';
import {
  type ChartOutline,
  type KeySite,
  mayBeReached,
  type Template,
  type TemplateOutline,
  valuesSeenBy,
  valuesTestedBy,
} from '../../render/helm/outline/outline.ts';
import { type Term, UPGRADE, valuePathsIn } from '../../render/helm/outline/terms.ts';
import type { Site } from '../../render/helm/outline/walk.ts';
import { type Mapping, valueAt } from '../../support/data.ts';
import type { Goal } from './search.ts';

/** For a pod or another object, which a render either has or lacks. */
function goalToShow(template: TemplateOutline, site: Parameters<typeof isShownIn>[2]): Goal {
  return { template, conditions: site.conditions, isMet: (own) => isShownIn(own, template, site) };
}

/** For a place within a pod, which a render shows once it has the pod and meets the place's conditions. */
export function goalAt(template: TemplateOutline, { conditions }: Pick<Site, 'conditions'>): Goal {
  const isMet = (rendering: RenderedChart) =>
    showsPodOf(rendering, template) && mayBeReached({ conditions }, valuesSeenBy(rendering.release));
  return { template, conditions, isMet };
}

/** Whether it is another way to write the image of a container, as with a digest or with its own registry. */
function onlyRespells({ conditions }: Site, values: Mapping): boolean {
  const tested = valuesTestedBy(conditions.slice(-1), values);
  const isPiece = conditions.at(-1)?.code.includes('contains "/"') ? /image/i : /(?:sha(?:256)?|digest|tag|registry)$/i;
  return tested.length > 0 && tested.every((path) => isPiece.test(path.join('.')));
}

/** Whether it prints a container that the values hold. */
function printsContainer(term: Term, values: Mapping): boolean {
  return valuePathsIn(term).some((path) =>
    [valueAt(values, path)].flat().some((own) => textAt(own, ['name']) && textAt(own, ['image'])),
  );
}

/** Every pod, then every container. */
export function podGoals(pods: PodDocument[], values: Mapping): Goal[] {
  const isImage = (site: KeySite) => site.key === 'image' && !onlyRespells(site, values);
  return [
    ...pods.flatMap(({ template, kinds }) => kinds.map((site) => goalToShow(template, site))),
    ...pods.flatMap(({ template, document }) => document.keys.filter(isImage).map((site) => goalAt(template, site))),
    ...pods.flatMap(({ template, document }) =>
      document.prints.filter(({ term }) => printsContainer(term, values)).map((site) => goalAt(template, site)),
    ),
  ];
}

/** The kinds beside pods that charts most often get wrong behind a switch. */
const CHECKED_KIND = /^(?:Ingress|Service|HorizontalPodAutoscaler|PodDisruptionBudget|NetworkPolicy|ConfigMap|Secret)$/;
const PRINTS_CHECKED_KIND = new RegExp(`^kind: *["']?${CHECKED_KIND.source.slice(1, -1)}\\b`, 'm');

/** Each such object in a template of the top chart that no render has shown, since the API server may refuse it. */
export function objectGoals(outline: ChartOutline, seen: RenderedChart[]): Goal[] {
  const isHidden = (template: Template) =>
    template.chart.scope.length === 0 &&
    PRINTS_CHECKED_KIND.test(template.file.text()) &&
    seen.every((own) => resourcesFrom(own, template).length === 0);
  return outline.templates
    .filter(isHidden)
    .map(outline.of)
    .flatMap((template) =>
      template.documents
        .flatMap(({ kinds }) => kinds.filter(({ kind }) => CHECKED_KIND.test(kind)))
        .map((site) => goalToShow(template, site)),
    );
}

/** A render as an upgrade, if what the chart installs can depend on that. */
export function upgradeGoals(outline: ChartOutline): Goal[] {
  const canTell = outline
    .installing(TELLS_UPGRADES)
    .some(
      (template) =>
        TELLS_UPGRADES.test(template.file.text()) ||
        outline.of(template).documents.some(({ keys }) => keys.some(({ key }) => key === 'containers')),
    );
  const conditions = [{ term: { is: 'value' as const, path: [UPGRADE] }, code: '.Release.IsUpgrade' }];
  return canTell ? [{ conditions, isMet: ({ release }) => release.upgrade === true }] : [];
}
