// Sound objects, each with one slip of the kind that a template or a values file makes.
import { readFileSync } from 'node:fs';
import { parse } from 'yaml';

const read = (name) => JSON.parse(JSON.stringify(parse(readFileSync(new URL(name, import.meta.url), 'utf8'))));

export const DEFINITION = read('queues.yaml');

const labels = { app: 'web' };
const deploymentOf = (spec) => ({
  apiVersion: 'apps/v1',
  kind: 'Deployment',
  metadata: { name: 'web' },
  spec: { selector: { matchLabels: labels }, template: { metadata: { labels }, spec } },
});

export const SOUND = [...read('objects.yaml'), ...read('pods.yaml').map(deploymentOf)];

const isMapping = (value) => typeof value === 'object' && value !== null && !Array.isArray(value);

function fieldsOf(value, path = []) {
  const children = typeof value === 'object' ? Object.entries(value) : [];
  return children.flatMap(([key, child]) => {
    const own = [...path, Array.isArray(value) ? Number(key) : key];
    return [{ path: own, value: child }, ...fieldsOf(child, own)];
  });
}

/** Fields of one role may stand in for one another, and lend each other their keys. */
const roleOf = ({ kind }, path) =>
  [kind, ...path.filter((key) => typeof key === 'string')]
    .join('.')
    .replace(/\w+Probe/, 'probe')
    .replace('initContainers', 'containers');

const TEXTS = ['', 'Two_words here', 'a.b', '8080', '/a', '../a', 'a'.repeat(20), 'a'.repeat(64), 8080];

/** Other values that Kubernetes knows, for the fields that others depend on. */
const CHOICES = {
  type: ['NodePort', 'Recreate', 'OnDelete', 'Unconfined'],
  restartPolicy: ['Always', 'OnFailure'],
  schedule: [
    '@hourly',
    '@every 5m',
    '0 0 * * * *',
    '60 * * * *',
    '0 0 * * 7',
    '0 0 ? * *',
    '*/0 * * * *',
    'TZ=UTC 0 0 * * *',
  ],
  accessModes: [['ReadWriteOncePod'], ['ReadWriteOncePod', 'ReadWriteOnce']],
  host: ['192.0.2.1', 'shop.example.com:443', '*'],
  maxUnavailable: ['0%', '110%'],
  cidr: ['10.1.0.0/24', '::/0', '10.0.0.1'],
};

function replacementsOf(value, key, peers) {
  const common = [undefined, null, ...(CHOICES[key] ?? [])];
  if (typeof value === 'string') return [...common, ...TEXTS, value.toLowerCase(), value.toUpperCase(), ...peers];
  if (typeof value === 'number') return [...common, 0, -1, 2, 70000, 1.5, String(value), ...peers];
  if (typeof value === 'boolean') return [...common, !value, String(value)];
  if (Array.isArray(value)) return [...common, [], [...value, value[0]], value[0]];
  const lent = peers.filter(isMapping).flatMap(Object.entries);
  const additions = [['enabled', true], ['not a key', 'a'], ['spare', null], ...lent];
  return [
    ...common,
    {},
    [value],
    ...additions.filter(([name]) => !(name in value)).map(([name, item]) => ({ ...value, [name]: item })),
  ];
}

function replaced(object, path, value) {
  const copy = structuredClone(object);
  const parent = path.slice(0, -1).reduce((own, key) => own[key], copy);
  if (value === undefined && Array.isArray(parent)) parent.splice(path.at(-1), 1);
  else parent[path.at(-1)] = value;
  return JSON.parse(JSON.stringify(copy));
}

/** What many samples share is changed in the first alone. */
function isRepeated(object, { path, value }, seen) {
  const isShared = path.includes('containers') || path.includes('matchLabels') || path.at(-1) === 'metadata';
  const id = JSON.stringify([isShared ? path.slice(-3) : roleOf(object, path), path.at(-1) === 'name' || value, value]);
  return seen.has(id) || !seen.add(id);
}

/** Each as `{change, object}`. */
export function mutants() {
  const all = SOUND.flatMap((object) => fieldsOf(object).map((field) => ({ object, ...field })));
  const seen = new Set();
  return all
    .filter((field) => !['apiVersion', 'kind'].includes(field.path[0]) && !isRepeated(field.object, field, seen))
    .flatMap(({ object, path, value }) => {
      const role = roleOf(object, path);
      const peers = all.filter(
        (other) => typeof other.value === typeof value && roleOf(other.object, other.path) === role,
      );
      const values = replacementsOf(value, path.at(-1), peers.map((peer) => peer.value).slice(0, 6));
      const byText = new Map(values.map((own) => [JSON.stringify(own), own]));
      byText.delete(JSON.stringify(value));
      return [...byText].map(([text, own]) => ({
        change: `${object.kind} ${object.metadata.name}: ${path.join('.')} = ${text}`,
        object: replaced(object, path, own),
      }));
    });
}
