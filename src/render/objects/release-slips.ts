// A slip in the head of a GitOps release would make it an object like any other, and its pods would go unchecked.
import { distance } from 'fastest-levenshtein';
import { groupOf } from '../../model/fields.ts';
import type { RenderedObject } from '../../model/object.ts';
import { isMapping, type Mapping, valueAt } from '../../support/data.ts';
import { asSeen, spellInvisible } from '../../support/yaml/invisible.ts';

const ARGO = { tool: 'Argo CD', apiVersion: 'argoproj.io/v1alpha1', versions: /^v1alpha1$/ };
const FLUX = { tool: 'Flux', versions: /^v[12](?:(?:alpha|beta)\d)?$/ };

/** `marks` are fields of its `spec` that together belong to no other kind. */
const RELEASES = [
  { ...ARGO, kind: 'Application', marks: ['destination source.repoURL', 'destination sources'] },
  { ...ARGO, kind: 'ApplicationSet', marks: ['generators template.spec.destination'] },
  {
    ...FLUX,
    apiVersion: 'helm.toolkit.fluxcd.io/v2',
    kind: 'HelmRelease',
    marks: ['chart.spec.sourceRef', 'chartRef'],
  },
  {
    ...FLUX,
    apiVersion: 'kustomize.toolkit.fluxcd.io/v1',
    kind: 'Kustomization',
    marks: ['sourceRef path', 'sourceRef prune'],
  },
];

function hasMarks(object: Mapping, { marks }: (typeof RELEASES)[number]): boolean {
  const has = (mark: string) => valueAt(object, ['spec', ...mark.split('.')]) !== undefined;
  return isMapping(object.metadata) && marks.some((all) => all.split(' ').every(has));
}

/** Whether it is plainly a release, whatever its head says. */
export const looksLikeRelease = (object: Mapping) => RELEASES.some((release) => hasMarks(object, release));

/** What is wrong with the head of an object that is meant as a release, and in which key. */
export function releaseSlipOf({ reference: { apiVersion, kind }, object }: RenderedObject) {
  const [group, version = ''] = apiVersion.split('/');
  const isClose = (meant: string) => distance(asSeen(kind).toLowerCase(), meant.toLowerCase()) <= 1;
  const meant = RELEASES.find((release) => {
    // Each of Flux's two groups has one kind.
    if (group === groupOf(release.apiVersion))
      return release.tool === FLUX.tool || isClose(release.kind) || hasMarks(object, release);
    const isOfTheTool = !group?.includes('.') || /argo|flux|kustomize/i.test(apiVersion);
    return isOfTheTool && isClose(release.kind) && hasMarks(object, release);
  });
  if (!meant) return undefined;
  if (group !== groupOf(meant.apiVersion) || !meant.versions.test(version)) {
    const where = apiVersion ? `in ${spellInvisible(apiVersion)}` : 'without an apiVersion';
    return {
      key: 'apiVersion',
      message: `There is no ${meant.kind} ${where}. Write "apiVersion: ${meant.apiVersion}".`,
    };
  }
  if (RELEASES.some((release) => release.kind === kind && release.apiVersion === meant.apiVersion)) return undefined;
  const fault = kind === '' ? 'This object has no kind' : `${meant.tool} has no kind ${spellInvisible(kind)}`;
  return { key: 'kind', message: `${fault}. Write "kind: ${meant.kind}".` };
}
