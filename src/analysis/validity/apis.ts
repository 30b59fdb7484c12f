// Who serves an object's kind: Kubernetes, a CRD that is at hand, or something that only the cluster has.
import { API_TABLE, apiOf, type Schema } from '../../model/api-table.ts';
import type { RenderedRelease } from '../../model/analysis.ts';
import type { ObjectReference } from '../../model/api.ts';
import type { ApiFacts } from '../../model/decoded.ts';
import { groupOf, textAt } from '../../model/fields.ts';
import type { RenderedObject } from '../../model/object.ts';
import type { Profile } from '../../model/profile.ts';
import { isInstalledByHelm, type Release } from '../../model/release.ts';
import { holdsUnknown } from '../../model/unknown.ts';
import { templatesOf } from '../../render/helm/outline/actions.ts';
import type { Resource } from '../../model/workload.ts';
import { isDefinition, schemaIn, servedVersionsOf, skimmedDefinition } from '../../render/objects/definitions.ts';
import { groupBy, once } from '../../support/data.ts';
import { nearest } from '../../support/words.ts';
import { timingOf } from '../workloads/tables.ts';

/** What a rule is told, and what the object is held to: a type of the table, or the schema of a CRD. */
export interface ServedApi {
  facts: ApiFacts;
  type?: string;
  schema?: () => Schema | undefined;
}

const BUILT_IN = Object.entries(API_TABLE.kinds).map(([api, { type }]) => {
  const [, apiVersion = '', kind = ''] = /(.*)\/(.*)/.exec(api) ?? [];
  return { apiVersion, kind, isCurrent: type !== undefined };
});
const BUILT_IN_GROUPS = new Set(BUILT_IN.map(({ apiVersion }) => groupOf(apiVersion)));

/** What came after the table and up to this minor version is listed in policies/lib/validity/later.rego. */
const NEWEST_KNOWN = 36;

/** OpenShift's own client takes these in the core group. */
const OPENSHIFT_KINDS = /^(?:DeploymentConfig|BuildConfig|ImageStream|Route|Template)$/;

/** A cluster that Flux or Argo CD deploys to has these. */
const CONTROLLERS_OWN = /^\w+\.toolkit\.fluxcd\.io\/|^argoproj\.io\/\w+\/App(?:lication|licationSet|Project)$/;

/** A CRD's group has a dot. Kubernetes' own groups may have further alpha and beta versions, once they are enabled. */
function mayBeServed({ apiVersion, kind }: ObjectReference): boolean {
  const [group, version] = [groupOf(apiVersion), apiVersion.split('/').at(-1) ?? ''];
  if (kind === '' || apiVersion.split('/').length > 2 || version === '') return false;
  if (!BUILT_IN_GROUPS.has(group)) return group.includes('.');
  if (group === '') return apiVersion === 'v1' && OPENSHIFT_KINDS.test(kind);
  return group.includes('.') && /^v\d+(?:alpha|beta)\d+$/.test(version);
}

function meantFor({ apiVersion, kind }: ObjectReference): ApiFacts['meant'] {
  const current = BUILT_IN.filter(({ isCurrent }) => isCurrent);
  const kinds = current.map((own) => own.kind);
  const name = kind && nearest(kind, kinds);
  const namesakes = current.filter((own) => own.kind === name);
  const meant = namesakes.find((own) => own.apiVersion === apiVersion) ?? namesakes.at(-1);
  return meant && { apiVersion: meant.apiVersion, kind: meant.kind };
}

/** A CRD is named PLURAL.GROUP, and an APIService VERSION.GROUP. */
const groupNamedBy = ({ rendered }: Resource) => rendered.reference.name.replace(/^[^.]*\./, '');

const isApiService = ({ reference }: RenderedObject) => reference.kind === 'APIService';

/** With no cluster to ask, Helm affirms every API that it knows, so a chart that asks may print one that it would not install. */
const asksForApis = (release: Release) =>
  release.kind === 'chart' &&
  release.chart.charts.flatMap(templatesOf).some(([, { text }]) => text().includes('APIVersions'));

/** Gives a function from an object of the render to its API on this profile. `shared` is what its neighbours create. */
export function apiFinder(rendering: RenderedRelease, profile: Profile, shared: RenderedObject[]) {
  const { resources, crds = [], release } = rendering;
  const minor = Number(profile.kubernetesVersion?.split('.')[1]);
  const isNewer = minor > NEWEST_KNOWN || undefined;
  const stated = [...profile.apiVersions, ...((release.kind === 'chart' && release.target?.apiVersions) || [])];
  const earlier = new Set([...crds, ...shared]);
  const byGroup = once(() => {
    const all = [...resources, ...[...earlier].map((rendered): Resource => ({ rendered, workloads: [] }))];
    return groupBy(
      all.filter(({ rendered }) => isDefinition(rendered) || isApiService(rendered)),
      groupNamedBy,
    );
  });

  function customApi(reference: ObjectReference): ServedApi {
    const { apiVersion, kind } = reference;
    const [group = '', version = ''] = apiVersion.split('/');
    const inGroup = byGroup().get(group) ?? [];
    const ofKind = inGroup.filter(
      ({ rendered }) =>
        isDefinition(rendered) && textAt(skimmedDefinition(rendered), ['spec', 'names', 'kind']) === kind,
    );
    const serving = ofKind.filter(({ rendered }) => servedVersionsOf(rendered).includes(version));
    const kinds = stated.filter((api) => api.startsWith(`${apiVersion}/`));
    const isStated = kinds.length > 0 ? kinds.includes(apiOf(reference)) : stated.includes(apiVersion);
    const [first] = serving;
    if (!first) {
      if (isStated || (release.controller && CONTROLLERS_OWN.test(apiOf(reference))))
        return { facts: { served: 'stated' } };
      if (inGroup.some(({ rendered }) => isApiService(rendered) && rendered.reference.name === `${version}.${group}`))
        return { facts: { served: 'defined' } };
      if (!mayBeServed(reference)) return { facts: { served: 'none', meant: meantFor(reference), isNewer } };
      const mayBeShared = shared.some((own) => isDefinition(own) && holdsUnknown(own.reference.name));
      return { facts: { served: 'other', versions: ofKind[0] && servedVersionsOf(ofKind[0].rendered), mayBeShared } };
    }
    const { rendered } = first;
    const isOnlyTemplate =
      !isStated && rendered.template !== undefined && !serving.some((own) => earlier.has(own.rendered));
    // Where two releases bring different CRDs of one kind, nothing says which is in force.
    const isAgreed = !earlier.has(rendered) || serving.every((own) => own.rendered.text === rendered.text);
    return {
      facts: {
        served: 'defined',
        namespaced: textAt(skimmedDefinition(rendered), ['spec', 'scope']) === 'Namespaced',
        template:
          isOnlyTemplate && isInstalledByHelm(release)
            ? { ...timingOf(first), name: rendered.reference.name }
            : undefined,
      },
      schema: () => (isAgreed ? schemaIn(rendered, version) : undefined),
    };
  }

  return ({ reference }: RenderedObject): ServedApi => {
    const builtIn = API_TABLE.kinds[apiOf(reference)];
    if (!builtIn) return customApi(reference);
    const { type, namespaced, removed, successor, since = 0 } = builtIn;
    const isEarly = minor < since && !stated.includes(apiOf(reference)) && !asksForApis(release);
    return {
      type,
      facts: { served: 'built-in', namespaced, removed, successor, since: isEarly ? since : undefined, isNewer },
    };
  };
}
