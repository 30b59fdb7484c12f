// Names a placement value that a chart lacks, and declares it in values.yaml and the schema.
import { camelCase, maxBy } from 'es-toolkit';
import type { Chart } from '../../../model/chart.ts';
import type { AuditedField } from '../../../model/placement-fields.ts';
import type { ChartRelease } from '../../../model/release.ts';
import { breadthOf } from '../../../probe/placement/candidates.ts';
import type { PodOutline } from '../../../probe/placement/prints.ts';
import { valuesSeenBy } from '../../../render/helm/outline/outline.ts';
import { valuePathsIn } from '../../../render/helm/outline/terms.ts';
import { MADE_UP_KEY } from '../../../render/helm/outline/walk.ts';
import { valueIn } from '../../../render/helm/values.ts';
import { groupBy, isEmpty, isMapping, type KeyPath, type Mapping, valueAt } from '../../../support/data.ts';
import { dotted, samePath, startsWithKeys } from '../../../support/keys.ts';
import { squeezed } from '../../../support/words.ts';
import type { YamlChange } from '../../../support/yaml/edit/changes.ts';
import { documentOf, YamlPlace } from '../../../support/yaml/place.ts';
import { changeAt } from '../../proposals/edits.ts';
import type { DocumentChange } from '../../proposals/types.ts';
import { besideItsLike, placeOfLayer } from '../values/layers.ts';

/** Mappings that describe a part of a pod, rather than a component. */
const NO_COMPONENT =
  /^(?:global|images?|resources|service\w*|ingress|rbac|config\w*|env\w*|persistence|metrics|auth|tls|common\w*|extra\w*|\w*(?:Context|Probe|Labels|Annotations))$/;

const ABOUT: Record<AuditedField, string> = {
  tolerations: 'Tolerations',
  nodeSelector: 'Node labels',
  affinity: 'Affinity',
  topologySpreadConstraints: 'Topology spread constraints',
};

const isList = (field: AuditedField) => field === 'tolerations' || field === 'topologySpreadConstraints';

/** The mapping of values that the pod's template reads most. */
function componentOf({ template, document }: PodOutline, values: Mapping): KeyPath | undefined {
  const depth = template.chart.scope.length + 1;
  const owners = document.prints
    .flatMap(({ term }) => valuePathsIn(term))
    .filter((path) => path.length > depth && startsWithKeys(path, template.chart.scope))
    .map((path) => path.slice(0, depth))
    .filter((path) => !NO_COMPONENT.test(String(path.at(-1))) && isMapping(valueAt(values, path)));
  const isNamesake = ([path]: KeyPath[]) => squeezed(template.name).includes(squeezed(path?.at(-1)));
  return maxBy([...groupBy(owners, dotted).values()], (own) => own.length + (isNamesake(own) ? owners.length : 0))?.[0];
}

/**
 * Where the chart's author would put it. `others` are the values that give other pods this field. With `isPrivate`, it
 * must reach no other pod.
 */
export function valueFor(
  pod: PodOutline,
  field: AuditedField,
  others: KeyPath[],
  isPrivate: boolean,
  release: ChartRelease,
): KeyPath | undefined {
  const values = valuesSeenBy(release);
  const { scope } = pod.template.chart;
  const ownerOf = (path: KeyPath) => release.chart.charts.findLast((chart) => startsWithKeys(path, chart.scope));
  const isInReach = (path: KeyPath) => path[0] === 'global' || samePath(ownerOf(path)?.scope ?? [], scope);
  const wide = others.filter((path) => isInReach(path) && breadthOf(path, release.chart) !== 'component');
  const siblings = pod.prints.map(({ path }) => [...path.slice(0, -1), field]);
  const component = [componentOf(pod, values) ?? []]
    .filter((path) => path.length > 0 && isInReach(path))
    .map((path) => [...path, field]);
  const hasGlobals = release.chart.charts[0].defaults().some((layer) => !isEmpty(layer.values.global));
  const shared = [...(hasGlobals ? [['global', field]] : []), [...scope, field]];
  const ownSiblings = siblings.filter((path) => breadthOf(path, release.chart) === 'component');
  const named = [...scope, camelCase(pod.template.name.replace(/^templates\/|\.\w+$/g, '')), field];
  const candidates = isPrivate
    ? [...ownSiblings, ...component, named]
    : [...siblings, ...wide, ...(others.length > 0 ? component : []), ...shared];
  return candidates.find((path) => {
    const value = valueAt(values, path);
    const isOfType = isList(field) ? Array.isArray(value) : isMapping(value);
    const isFree = isEmpty(value) ? typeof value !== 'boolean' : isOfType;
    const isShared = isPrivate && others.some((other) => samePath(other, path));
    return isFree && !isShared && path.every((key) => typeof key === 'string' && key !== MADE_UP_KEY);
  });
}

export function commentOn(field: AuditedField, path: KeyPath, { chart }: ChartRelease): string[] {
  const whose = breadthOf(path, chart) === 'component' ? `the ${dotted(path.slice(0, -1))} pods` : "the chart's pods";
  const defaults = chart.charts[0].files.get('values.yaml')?.text() ?? '';
  // The ways in which helm-docs and Bitnami's README generator find a value's description.
  const leads: [RegExp, string][] = [
    [/^\s*# -- /gm, '# --'],
    [/^\s*# [\w.]+ -- /gm, `# ${dotted(path)} --`],
    [/^\s*## @param /gm, `## @param ${dotted(path)}`],
  ];
  const used = leads.map(([pattern, lead]) => ({ lead, count: defaults.match(pattern)?.length ?? 0 }));
  const most = maxBy(used, ({ count }) => count);
  return [`${most?.count ? most.lead : '#'} ${ABOUT[field]} for ${whose}.`];
}

/** The entry that a schema needs if it allows no other keys there. */
function schemaEntry(chart: Chart, keys: KeyPath, field: AuditedField): DocumentChange[] {
  const file = chart.files.get('values.schema.json');
  if (!file?.path) return [];
  let place = documentOf({ text: file.text(), path: file.path });
  for (const [depth, key] of keys.entries()) {
    const reference = place.text('$ref');
    if (reference.startsWith('#/')) place = new YamlPlace(place.document, reference.split('/').slice(1));
    if (place.at('properties', key).value !== undefined) place = place.at('properties', key);
    else if (place.at('additionalProperties').value !== false) return [];
    else {
      const nest = (inner: Mapping, outer: KeyPath[number]) => ({ type: 'object', properties: { [outer]: inner } });
      const value = keys.slice(depth + 1).reduceRight<Mapping>(nest, { type: isList(field) ? 'array' : 'object' });
      return [{ ...changeAt(place, { op: 'set', path: ['properties', key], value }), phrase: 'add it to the schema' }];
    }
  }
  return [];
}

/** Its entries in the schemas and, unless `isSetThere` says that another change writes it, its empty default. */
export function declaring(
  field: AuditedField,
  path: KeyPath,
  release: ChartRelease,
  isSetThere: boolean,
): DocumentChange[] {
  const { charts, home } = release.chart;
  const inSchemas = charts.flatMap((chart) =>
    path[0] === 'global' || startsWithKeys(path, chart.scope)
      ? schemaEntry(chart, path[0] === 'global' ? path : path.slice(chart.scope.length), field)
      : [],
  );
  const hasDefault = release
    .values()
    .layers.some((layer) => layer.role === 'defaults' && valueIn(layer, path) !== undefined);
  const [defaults] = charts[0].defaults().slice(-1);
  if (isSetThere || hasDefault || !defaults) return inSchemas;
  const comment = commentOn(field, path, release);
  const change: YamlChange = { op: 'set', path, value: isList(field) ? [] : {}, comment };
  return [{ ...changeAt(placeOfLayer(defaults, home), besideItsLike(change)), phrase: '' }, ...inSchemas];
}
