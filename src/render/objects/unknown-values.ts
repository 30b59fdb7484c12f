import { type RenderedObject, withObject } from '../../model/object.ts';
import { holdsUnknown } from '../../model/unknown.ts';
import { isMapping, type KeyPath, type Mapping } from '../../support/data.ts';

/** Here any word will do, so the one that stands for an unknown value can stay. */
const FREE_TEXT = /^(?:name|namespace|value|image|key|host|\w*Path|path|(?!node|\w+Class|scheduler)\w+Name)$/;
const FREE_TEXTS = /^(?:labels|annotations|matchLabels|selector|labelSelector|args|command|data|stringData)$/;

const EVERY_NODE = { key: 'kubernetes.io/hostname', operator: 'Exists' };

const mentionsUnknown = (value: unknown) => holdsUnknown(JSON.stringify(value));

function widestToleration({ key, effect }: Mapping): Mapping {
  const known = Object.entries({ key, effect }).filter(([, value]) => value !== undefined && !holdsUnknown(value));
  return { ...Object.fromEntries(known), operator: 'Exists' };
}

/** What a field becomes so that it asks nothing of the cluster; `undefined` if it goes. */
function relaxed(value: unknown, path: KeyPath, unknown: KeyPath[]): unknown {
  const [parent, key] = [path.at(-2), String(path.at(-1))];
  if (!mentionsUnknown(value) || FREE_TEXTS.test(key)) return value;
  const replace = (replacement: unknown) => (unknown.push(path), replacement);
  if (parent === 'tolerations' && isMapping(value)) return replace(widestToleration(value));
  if (parent === 'matchExpressions' && path.includes('nodeAffinity')) return replace(EVERY_NODE);
  if (Array.isArray(value))
    return value.map((item: unknown, index) => relaxed(item, [...path, index], unknown) ?? item);
  if (isMapping(value)) {
    const entries = Object.entries(value).map(([name, item]) => [name, relaxed(item, [...path, name], unknown)]);
    return Object.fromEntries(entries.filter(([, item]) => item !== undefined)) as Mapping;
  }
  // An empty class asks for none, where an absent one asks for the default.
  if (key === 'storageClassName') return replace('');
  return parent !== 'nodeSelector' && FREE_TEXT.test(key) ? value : replace(undefined);
}

/** The object without the demands that rest on an unknown value, so that these cause no finding and hide none. */
export function withoutUnknownDemands(rendered: RenderedObject): RenderedObject {
  if (rendered.whole || !mentionsUnknown(rendered.object)) return rendered;
  const unknown: KeyPath[] = [];
  const object = relaxed(rendered.object, [], unknown) as Mapping;
  return { ...withObject(rendered, object), unknown };
}
