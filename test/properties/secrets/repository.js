// Repositories in which every private value holds a marked word. To cover a new kind of finding, add a row to FAULTS.
import { omitBy } from 'es-toolkit';
import fc from 'fast-check';
import { stringify } from 'yaml';
import { TAINTED_CLUSTER } from '../../support/charts.js';
import { APP_IMAGE, chartYaml, toYaml, workload } from '../../support/project.js';

/** Stands for the repository's own address, which is known only once it is served. */
export const OWN_URL = 'https://example.com/own';

const TOLERATED = { tolerations: [{ key: 'team', operator: 'Exists' }] };
const failing = (template) => ({ values: TOLERATED, files: { 'templates/fault.yaml': template }, shows: 'not render' });

const CLAIMS = `apiVersion: apps/v1
kind: StatefulSet
metadata: {name: db}
spec:
  selector: {matchLabels: {app: db}}
  template:
    metadata: {labels: {app: db}}
    spec: {containers: [{name: main, image: "${APP_IMAGE}"}], tolerations: {{ toJson .Values.tolerations }}}
  volumeClaimTemplates:
    - metadata:
        name: data
        annotations:
          unlock: {{ quote .Values.db.password }}
      spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
`;

const INVALID = `apiVersion: v1
kind: Secret
metadata: {name: raw}
data: {a: {{ print .Values.db.password "!" | quote }}}
stringdata: {b: {{ quote .Values.note }}}
---
apiVersion: v1
kind: Service
metadata: {name: web}
spec: {type: {{ quote .Values.db.password }}, ports: [{port: 80}]}
`;

const SWITCHED = `{{- if .Values.extra.enabled }}
{{ range .Values.db.password }}{{ end }}
apiVersion: v1
kind: Pod
metadata: {name: extra}
spec: {containers: [{name: main, image: "${APP_IMAGE}"}]}
{{- end }}
`;

const REFUSED = `{{- if .Values.agent.enabled }}
apiVersion: v1
kind: Pod
metadata: {name: agent}
spec:
  hostPID: true
  tolerations: {{ toJson .Values.tolerations }}
  containers: [{name: main, image: "${APP_IMAGE}", args: [{{ quote .Values.db.password }}]}]
{{- end }}
`;

const DEFAULTS = { note: '', db: { password: '' }, nodeSelector: {}, tolerations: [] };

/** `values` go beside the marked ones, and `files` into the chart. The report must then hold `shows`. */
export const FAULTS = {
  taint: { values: {}, shows: 'untolerated-taint' },
  'empty-list': { values: { tolerations: [] }, shows: 'untolerated-taint' },
  pin: { values: { ...TOLERATED, nodeSelector: { 'kubernetes.io/arch': 'arm64' } }, shows: 'arch-mismatch' },
  unread: { values: { ...TOLERATED, other: TOLERATED }, shows: 'ignored-value' },
  talkative: { values: { ...TOLERATED, talk: true }, shows: '"rule":"talkative"' },
  invalid: { values: TOLERATED, files: { 'templates/fault.yaml': INVALID }, shows: 'invalid-field' },
  // Its finding shows against a base, which has another password.
  upgrade: { values: TOLERATED, files: { 'templates/db.yaml': CLAIMS }, shows: '' },
  // Only a chart of one's own is explored.
  switch: {
    place: 'file',
    values: TOLERATED,
    files: {
      'values.yaml': { ...DEFAULTS, extra: { enabled: false } },
      'templates/fault.yaml': SWITCHED,
    },
    shows: 'broken-switch',
  },
  // The matrix says what the chart would work without.
  refused: {
    place: 'file',
    values: TOLERATED,
    files: { 'values.yaml': { ...DEFAULTS, agent: { enabled: true } }, 'templates/agent.yaml': REFUSED },
    shows: 'pod-security',
  },
  fail: failing('{{ fail (print (toJson .Values) .Values (b64enc .Values.note)) }}'),
  range: failing('{{ range .Values.note }}{{ end }}'),
  tpl: failing('{{ tpl (print .Values.db.password "{{ if") . }}'),
  anchor: failing('kind: *{{ regexFind "[a-zA-Z0-9]{6,}" .Values.note }}'),
  schema: {
    values: TOLERATED,
    files: { 'values.schema.json': JSON.stringify({ properties: { note: { pattern: '^x$' } } }) },
    shows: 'not render',
  },
};

const flux = (name, spec) => ({
  apiVersion: 'helm.toolkit.fluxcd.io/v2',
  kind: 'HelmRelease',
  metadata: { name, namespace: 'apps' },
  spec: { chart: { spec: { chart: `./${name}/chart`, sourceRef: { kind: 'GitRepository', name: 'g' } } }, ...spec },
});
const argo = (name, helm) => ({
  apiVersion: 'argoproj.io/v1alpha1',
  kind: 'Application',
  metadata: { name },
  spec: { source: { repoURL: OWN_URL, path: `${name}/chart`, helm }, destination: { namespace: 'a' } },
});
const secret = (name, body) => ({ apiVersion: 'v1', kind: 'Secret', metadata: { name, namespace: 'apps' }, ...body });
const declared = (name, text) => ({ files: { [`${name}/release.yaml`]: text }, source: { path: name } });
const fromSecret = (name, body) =>
  declared(name, toYaml([flux(name, { valuesFrom: [{ kind: 'Secret', name }] }), secret(name, body)]));
const configured = (name, more, files) => ({ files, source: { path: `${name}/chart`, ...more } });

/** Each gives a source its `values`, which `text` spells and `spell` puts into a document. */
export const PLACES = {
  file: ({ name, text }) => configured(name, { values: [`${name}/prod.yaml`] }, { [`${name}/prod.yaml`]: text }),
  'in-chart': ({ name, text }) =>
    configured(name, { values: [`${name}/chart/prod.yaml`] }, { [`${name}/chart/prod.yaml`]: text }),
  inline: ({ name, values }) => configured(name, { values: [values] }),
  set: ({ name, values: { note, db, ...rest } }) =>
    configured(name, { values: [rest], set: [`note=${note},db.password=${db.password}`] }),
  flux: ({ name, spell }) => declared(name, spell(flux(name, { values: 'VALUES' }))),
  sops: ({ name, spell }) =>
    declared(
      name,
      spell(flux(name, { values: 'VALUES' }), (word) => `ENC[AES256_GCM,data:${word},type:str]`),
    ),
  secret: ({ name, text }) => fromSecret(name, { stringData: { 'values.yaml': text } }),
  base64: ({ name, text }) => fromSecret(name, { data: { 'values.yaml': btoa(text) } }),
  argo: ({ name, text }) => declared(name, toYaml(argo(name, { values: text }))),
  helmfile: ({ name, spell }) => ({
    files: { [`${name}/helmfile.yaml`]: spell({ releases: [{ name, chart: './chart', values: ['VALUES'] }] }) },
    source: { path: name },
  }),
};

const TEMPLATE = `apiVersion: v1
kind: Pod
metadata:
  name: web
  labels: {talk: "{{ .Values.talk }}"}
spec:
  containers:
    - name: main
      image: ${APP_IMAGE}
      args: [{{ quote .Values.note }}, {{ quote .Values.db.password }}]
  {{- with .Values.nodeSelector }}
  nodeSelector: {{- toYaml . | nindent 4 }}
  {{- end }}
  {{- with .Values.tolerations }}
  tolerations: {{- toYaml . | nindent 4 }}
  {{- end }}
---
apiVersion: v1
kind: Secret
metadata: {name: login}
data: {password: {{ b64enc .Values.db.password | quote }}}
`;

/** A rule that knows nothing of the gate, and quotes all that it sees. */
const TALKATIVE = `# METADATA
# title: Quotes everything
# custom: {level: warning}
package archlint.rules.team.talkative

findings contains {"message": json.marshal(input.object), "path": ["spec"]} if input.object.metadata.labels.talk == "true"
`;

/** Sources that take no values, and so have one fault each. */
const othersWith = (word) => ({
  'plain/app.yaml': `{apiVersion: v1, kind: Pod, metadata: {name: plain}, spec: {nodeSelector: {kubernetes.io/arch: arm64}, containers: [{name: c, image: "${APP_IMAGE}", env: [{name: DB_PASSWORD, value: ${word}}]}]}}\n`,
  'plain/slips.yaml': `apiVersion: v1\nkind: Secret\nmetadata:\n  name: a\n  tls.key: ${word}a\n  labels: {url: "pg://${word}b"}\nstringData: {url: "pg://${word}b"}\n---\n{apiVersion: v1, kind: secret, metadata: {name: b}, stringData: {name: ${word}c}}\n`,
  'literal/kustomization.yaml': { secretGenerator: [{ name: 's', literals: [word] }] },
  'nameless/kustomization.yaml': { resources: ['s.yaml'] },
  'nameless/s.yaml': { apiVersion: 'v1', kind: 'Secret', metadata: {}, stringData: { a: word } },
  'unparsed/app.yaml': `apiVersion: v1\nkind: Secret\nstringData:\n  a: |${word}\n`,
});

/** Two releases that fit one by one, and not together. */
function crowdedWith(word) {
  const container = { args: ['{{ .Values.note }}'], resources: { requests: { cpu: 3 } } };
  const pod = workload({ kind: 'Pod', name: 'x{{ .Release.Name }}', pod: { ...TOLERATED, containers: [container] } });
  const release = (name) => ({ ...argo('crowded', { values: `note: ${word}\n` }), metadata: { name } });
  return {
    'clusters/crowded/apps.yaml': ['one', 'two'].map(release),
    'crowded/chart/Chart.yaml': chartYaml(),
    'crowded/chart/templates/pod.yaml': pod,
  };
}

const CLUSTER = {
  ...TAINTED_CLUSTER,
  pools: TAINTED_CLUSTER.pools.map((pool) => ({ ...pool, nodes: 1, allocatable: { cpu: 4, memory: '16Gi' } })),
  admission: { podSecurity: { enforce: 'baseline' } },
};

function sourceOf(word, { place, fault, isFlow, isFirst, shape }, passwordEnd) {
  const name = `${place}-${fault}`;
  const valuesWith = (wrap = shape) => {
    const marked = { note: wrap(word), db: { password: wrap(word + passwordEnd) } };
    return isFirst ? { ...marked, ...FAULTS[fault].values } : { ...FAULTS[fault].values, ...marked };
  };
  const values = valuesWith();
  const flow = (value) =>
    stringify(value, { collectionStyle: 'flow', lineWidth: 0 })
      .replace(/\s*\n\s*/g, ' ')
      .trim();
  const spell = (document, wrap) =>
    isFlow
      ? toYaml(document).replace('VALUES', () => flow(valuesWith(wrap)))
      : toYaml(JSON.parse(JSON.stringify(document).replace('"VALUES"', () => JSON.stringify(valuesWith(wrap)))));
  const { files, source } = PLACES[place]({ name, values, text: isFlow ? `${flow(values)}\n` : toYaml(values), spell });
  const chart = {
    'Chart.yaml': chartYaml(),
    'values.yaml': DEFAULTS,
    'templates/web.yaml': TEMPLATE,
    ...FAULTS[fault].files,
  };
  const inChart = Object.entries(chart).map(([file, content]) => [`${name}/chart/${file}`, content]);
  return { name, fault, source, files: { ...Object.fromEntries(inChart), ...files } };
}

function filesOf(word, sources) {
  const paths = ['plain/app.yaml', 'plain/slips.yaml', 'literal', 'nameless', 'unparsed/app.yaml', 'clusters'];
  const others = paths.map((path) => ({ path }));
  // A chart has its values in a scenario for the platform, which is what the matrix prints.
  const entries = sources.map(({ source: { path, ...given } }) =>
    given.values ? { path, scenarios: [{ name: 'prod', profiles: ['cluster.yaml'], ...given }] } : { path },
  );
  return Object.assign(othersWith(word), crowdedWith(word), ...sources.map((own) => own.files), {
    'cluster.yaml': CLUSTER,
    'policies/talkative.rego': TALKATIVE,
    '.arch-lint.yaml': { profiles: ['cluster.yaml'], policies: ['policies'], sources: [...entries, ...others] },
  });
}

const ANYWHERE = omitBy(FAULTS, ({ place }) => place !== undefined);
const shuffled = (table) => fc.shuffledSubarray(Object.keys(table), { minLength: Object.keys(table).length });
const COUNT = Math.max(Object.keys(PLACES).length, Object.keys(ANYWHERE).length);
const SHAPES = [(word) => word, (word) => `pg://app:${word}@db/x`, (word) => `${word} "and" more`];
const style = fc.record({ isFlow: fc.boolean(), isFirst: fc.boolean(), shape: fc.constantFrom(...SHAPES) });

/** Every place and every fault is in each repository, paired at random. */
export const repositories = fc
  .record({
    word: fc.stringMatching(/^zq[a-z]{5}[0-9][a-z]{3}$/),
    places: shuffled(PLACES),
    faults: shuffled(ANYWHERE),
    styles: fc.array(style, { minLength: COUNT, maxLength: COUNT }),
  })
  .map(({ word, places, faults, styles }) => {
    const pairs = [
      ...styles.map((own, index) => ({
        ...own,
        place: places[index % places.length],
        fault: faults[index % faults.length],
      })),
      ...Object.entries(FAULTS).flatMap(([fault, { place }]) => (place ? { ...styles[0], place, fault } : [])),
    ];
    const sourcesWith = (passwordEnd) => pairs.map((pair) => sourceOf(word, pair, passwordEnd));
    const sources = sourcesWith('2');
    const upgraded = sources.find(({ fault }) => fault === 'upgrade');
    // What SOPS has encrypted is unknown, and so is never at fault.
    const isKnown = ({ name }) => !name.startsWith('sops');
    return {
      word,
      files: filesOf(word, sources),
      upgrade: { path: upgraded.source.path, base: filesOf(word, sourcesWith('old')), isCompared: isKnown(upgraded) },
      expected: sources.map(({ name, fault }) => ({ name, shows: FAULTS[fault].shows })),
    };
  });
