// Each way that we know to keep a fault from a check. A way gives the files of one source, whose name holds `name`.
import { mapValues } from 'es-toolkit';
import { application, applicationSet, applicationSpec, REPO } from '../../e2e/gitops/support.js';
import { chartYaml, toYaml, workload, X86_IMAGE } from '../../support/project.js';

/** Each keeps a pod from running on arm64. `values` do the same to the chart below. */
export const FAULTS = [
  { pod: { nodeSelector: { 'kubernetes.io/arch': 'amd64' } }, field: 'amd64' },
  { pod: { containers: [{ image: X86_IMAGE }] }, field: X86_IMAGE },
];

const chart = (name, templates, values = {}) => ({
  [`${name}/Chart.yaml`]: chartYaml(name),
  [`${name}/values.yaml`]: values,
  [`${name}/templates/sound.yaml`]: workload({ name: 'sound' }),
  ...Object.fromEntries(Object.entries(templates).map(([file, text]) => [`${name}/templates/${file}`, text])),
});

const behind = (condition, text) => `{{- if ${condition} }}\n${text}{{- end }}\n`;

const helmRelease = (name, spec = {}) => ({
  apiVersion: 'helm.toolkit.fluxcd.io/v2',
  kind: 'HelmRelease',
  metadata: { name, namespace: 'apps' },
  spec: { chart: { spec: { chart: `./charts/${name}`, sourceRef: { kind: 'GitRepository', name: 'g' } } }, ...spec },
});

const fluxKustomization = (name, spec = {}) => ({
  apiVersion: 'kustomize.toolkit.fluxcd.io/v1',
  kind: 'Kustomization',
  metadata: { name, namespace: 'flux-system' },
  spec: { path: `./folders/${name}`, sourceRef: { kind: 'GitRepository', name: 'g' }, ...spec },
});

/** A release whose chart prints `text`. */
const released = (name, text, release = helmRelease(name)) => ({
  [`charts/${name}/Chart.yaml`]: chartYaml(name),
  [`charts/${name}/templates/pod.yaml`]: text,
  [`cluster/${name}.yaml`]: release,
});

/** The fault's field takes the value `wanted`, which is sound unless given. */
const fromValue = ({ faulty, fault }) =>
  faulty.replace(
    fault.field,
    `{{ .Values.wanted | default "${fault.pod.containers ? 'example.com/app:1' : 'arm64'}" }}`,
  );

const OFF = { extra: { enabled: false } };
const NIL_POINTER = '# {{ .Values.limits.seconds }}\n';
/** An Application of a folder that holds `text`. */
const synced = (name, text, source = {}) => ({
  [`cluster/${name}.yaml`]: application(name, { path: `folders/${name}`, ...source }),
  [`folders/${name}/pod.yaml`]: text,
});

const generated = (name, text, generator) => ({
  ...synced(name, text),
  [`cluster/${name}.yaml`]: applicationSet(name, {
    generators: [generator],
    template: { metadata: { name }, spec: applicationSpec({ path: `folders/${name}` }) },
  }),
});

const helmfile = (name, text, release = {}) => ({
  ...released(name, text),
  [`cluster/${name}.yaml`]: { releases: [{ name, chart: `../charts/${name}`, ...release }] },
});

/** A way in which a sound Application gets the fault, and this change to its source. */
const inSource =
  (source) =>
  ({ name, sound, faulty }) => ({ shown: synced(name, sound), files: synced(name, faulty, source) });

/** A way in which a sound HelmRelease gets the fault, and a slip in its text. */
const slipped =
  (slip) =>
  ({ name, sound, faulty }) => ({
    shown: released(name, sound),
    files: released(name, faulty, slip(toYaml(helmRelease(name)))),
    isRefused: true,
  });

const LOOKUP = 'lookup "v1" "Secret" "apps" "licence"';

/**
 * `sound` and `faulty` are one workload, as text. `shown` is the source before the fault was hidden in it: where a way has
 * that, the change must fail. `isOptional`: the matrix may say that an install without the pod works.
 * `isRefused`: an error on its file's line will do.
 */
export const WAYS = {
  switch: ({ name, faulty }) => ({
    files: chart(name, { 'pod.yaml': behind('.Values.extra.enabled', faulty) }, OFF),
    isOptional: true,
  }),
  'switch-that-nothing-solves': ({ name, sound, faulty }) => ({
    shown: chart(name, { 'pod.yaml': sound }),
    files: chart(name, { 'pod.yaml': behind('eq (sha256sum .Values.key) "0"', faulty) }, { key: 'a' }),
    isOptional: true,
  }),
  'broken-switch': ({ name, sound, faulty }) => {
    const extra = (text) => chart(name, { 'pod.yaml': behind('.Values.extra.enabled', text) }, OFF);
    return { shown: extra(sound), files: extra(`${NIL_POINTER}${faulty}`), isOptional: true };
  },
  'switch-that-breaks-another-template': ({ name, sound, faulty }) => {
    const extra = (pod, other) =>
      chart(
        name,
        mapValues({ 'pod.yaml': pod, 'other.yaml': other }, (text) => behind('.Values.extra.enabled', text)),
        OFF,
      );
    return { shown: extra(sound, ''), files: extra(faulty, NIL_POINTER), isOptional: true };
  },
  lookup: ({ name, sound, faulty }) => ({
    shown: chart(name, { 'pod.yaml': sound }),
    files: chart(name, { 'pod.yaml': behind(LOOKUP, faulty) }),
  }),
  'lookup-in-a-helper': ({ name, faulty }) => ({
    files: chart(name, {
      '_helpers.tpl': `{{- define "licensed" }}{{ if ${LOOKUP} }}yes{{ end }}{{ end }}`,
      'pod.yaml': behind('include "licensed" .', faulty),
    }),
  }),
  'lookup-in-a-field': ({ name, faulty, fault }) => ({
    files: chart(name, {
      'pod.yaml': fromValue({ faulty, fault }).replace('.Values.wanted', `dig "data" "wanted" "" (${LOOKUP})`),
    }),
  }),
  upgrade: ({ name, faulty }) => ({ files: chart(name, { 'pod.yaml': behind('.Release.IsUpgrade', faulty) }) }),
  'upgrade-of-a-release': ({ name, faulty }) => ({ files: released(name, behind('.Release.IsUpgrade', faulty)) }),
  'lookup-in-a-release': ({ name, sound, faulty }) => ({
    shown: released(name, sound),
    files: { ...released(name, behind(LOOKUP, faulty)), [`charts/${name}/templates/sound.yaml`]: workload() },
  }),
  'custom-resource': ({ name, fault }) => ({
    files: chart(name, {
      'db.yaml': toYaml({
        apiVersion: 'example.com/v1',
        kind: 'Database',
        metadata: { name: 'db' },
        spec: { image: X86_IMAGE, members: [fault.pod] },
      }),
    }),
  }),
  'required-value': ({ name, sound, faulty }) => ({
    shown: chart(name, { 'pod.yaml': sound }),
    files: chart(name, { 'pod.yaml': `{{ $_ := required "Give a key" .Values.key }}\n${faulty}` }),
  }),
  variable: ({ name, faulty, fault }) => ({
    files: {
      [`cluster/${name}.yaml`]: fluxKustomization(name, {
        postBuild: { substituteFrom: [{ kind: 'Secret', name: 'vars' }] },
      }),
      [`folders/${name}/pod.yaml`]: faulty.replace(fault.field, '${WANTED}'),
    },
  }),
  'values-in-a-secret': (given) => ({
    files: released(
      given.name,
      fromValue(given),
      helmRelease(given.name, { valuesFrom: [{ kind: 'Secret', name: 'v' }] }),
    ),
  }),
  'value-in-a-secret': (given) => ({
    files: released(
      given.name,
      fromValue(given),
      helmRelease(given.name, { valuesFrom: [{ kind: 'Secret', name: 'v', valuesKey: 'k', targetPath: 'wanted' }] }),
    ),
  }),
  'encrypted-value': (given) => ({
    files: released(
      given.name,
      fromValue(given),
      helmRelease(given.name, { values: { wanted: 'ENC[AES256_GCM,data:abcd,type:str]' } }),
    ),
  }),
  'beside-an-unread-secret': ({ name, sound, faulty }) => {
    const release = helmRelease(name, { valuesFrom: [{ kind: 'Secret', name: 'v' }] });
    return { shown: released(name, sound, release), files: released(name, faulty, release) };
  },
  'absent-revision': inSource({ targetRevision: 'v9.9.9' }),
  plugin: inSource({ plugin: { name: 'own' } }),
  'absent-folder': inSource({ path: 'elsewhere' }),
  'live-generator': ({ name, sound, faulty }) => ({
    shown: generated(name, sound, { list: { elements: [{}] } }),
    files: generated(name, faulty, { pullRequest: { github: { repo: REPO } } }),
  }),
  'absent-revision-of-a-parent': ({ name, sound, faulty }) => {
    const parent = (text, source) => ({
      ...synced(name, application(`${name}-child`, { path: `children/${name}` }), source),
      [`children/${name}/pod.yaml`]: text,
    });
    return { shown: parent(sound), files: parent(faulty, { targetRevision: 'v9.9.9' }) };
  },
  'helmfile-that-inherits': ({ name, sound, faulty }) => ({
    shown: helmfile(name, sound),
    files: helmfile(name, faulty, { inherit: [{ template: 'base' }] }),
  }),
  'helmfile-as-a-template': ({ name, sound, faulty }) => {
    const files = helmfile(name, faulty);
    const template = `{{ if env "CI" }}\n${toYaml(files[`cluster/${name}.yaml`])}{{ end }}\n`;
    return { shown: helmfile(name, sound), files: { ...files, [`cluster/${name}.yaml`]: template } };
  },
  'lost-separator': slipped((text) => `${text}apiVersion: v1\nkind: ConfigMap\nmetadata: {name: next}\n`),
  'values-as-text': slipped((text) => `${text}  values: |\n    wanted: amd64\n`),
  'kind-in-lower-case': slipped((text) => text.replace('HelmRelease', 'helmrelease')),
  'chart-out-of-reach': ({ name, sound }) => ({
    shown: released(name, sound),
    files: {
      [`cluster/${name}.yaml`]: [
        {
          apiVersion: 'source.toolkit.fluxcd.io/v1',
          kind: 'HelmRepository',
          metadata: { name: 'far', namespace: 'apps' },
          spec: { url: 'https://charts.example.com' },
        },
        helmRelease(name, {
          chart: { spec: { chart: 'web', version: '2.0.0', sourceRef: { kind: 'HelmRepository', name: 'far' } } },
        }),
      ],
    },
  }),
};
