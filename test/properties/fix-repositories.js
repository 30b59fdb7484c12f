// Small repositories in which a fix for one cluster may reach another.
import fc from 'fast-check';
import { APP_IMAGE, chartYaml, workload, X86_IMAGE } from '../support/project.js';

const ARCH = 'kubernetes.io/arch';
const pool = (arch, taints = []) => ({ name: arch, arch, nodes: 3, taints });
const TAINT = 'team=blue:NoSchedule';

const CLUSTERS = {
  arm: { pools: [pool('arm64')] },
  mixed: { pools: [pool('amd64'), pool('arm64')] },
  tainted: { pools: [pool('amd64', [TAINT])] },
  taintedMixed: { pools: [pool('amd64', [TAINT]), pool('arm64', [TAINT])] },
  strict: { pools: [pool('amd64')], admission: { forbiddenTolerations: { keys: ['team'] } } },
};

/** How a chart's pods take their tolerations. `own` is the pod's name. */
const STYLES = {
  plain: () => '{{- with .Values.tolerations }}\n  tolerations: {{- toYaml . | nindent 4 }}\n{{- end }}',
  text: () =>
    '{{- with .Values.tolerations }}\n  tolerations: {{- ternary . (toYaml .) (kindIs "string" .) | nindent 4 }}\n{{- end }}',
  global: () =>
    '{{- with .Values.tolerations | default (.Values.global).tolerations }}\n  tolerations: {{- toYaml . | nindent 4 }}\n{{- end }}',
  textOrGlobal: () => STYLES.text().replace('.Values.tolerations', '$& | default (.Values.global).tolerations'),
  merged: (own) =>
    `  tolerations: {{- concat .Values.tolerations .Values.${own}.tolerations | uniq | toJson | indent 1 }}`,
};

const pod = (name, image, ...lines) =>
  [
    `apiVersion: v1\nkind: Pod\nmetadata:\n  name: ${name}\nspec:\n  containers:\n    - name: main\n      image: ${image}`,
    ...lines,
    '',
  ].join('\n');

const SELECTOR = '{{- with .Values.nodeSelector }}\n  nodeSelector: {{- toYaml . | nindent 4 }}\n{{- end }}';

const AGENT = `{{- if .Values.agent.enabled }}
${pod('agent', APP_IMAGE, '  tolerations:', '    - {key: team, operator: Exists}')}{{- end }}
`;

/** `extra` is a pod that no value reaches, with that image. */
function chart(folder, { style, extra, fault }, values = {}) {
  const own = (name, from = style) => pod(name, '{{ .Values.image }}', SELECTOR, STYLES[from](name));
  return {
    [`${folder}/Chart.yaml`]: chartYaml(folder),
    [`${folder}/values.yaml`]: {
      image: APP_IMAGE,
      tolerations: [],
      worker: { tolerations: [] },
      nodeSelector: {},
      ...(fault === 'refusal' && { agent: { enabled: true } }),
      ...values,
    },
    [`${folder}/templates/web.yaml`]: own('web', style === 'merged' ? 'plain' : style),
    [`${folder}/templates/worker.yaml`]: own('worker'),
    [`${folder}/templates/tool.yaml`]: extra && pod('tool', extra),
    [`${folder}/templates/agent.yaml`]: fault === 'refusal' ? AGENT : undefined,
  };
}

const config = (edge, prod) => ({
  '.arch-lint.yaml': {
    sources: [
      { profiles: ['edge.yaml'], ...edge },
      { profiles: ['prod.yaml'], ...prod },
    ],
  },
});

const flux = (kind, spec) => ({
  apiVersion: kind === 'HelmRelease' ? 'helm.toolkit.fluxcd.io/v2' : 'kustomize.toolkit.fluxcd.io/v1',
  kind,
  metadata: { name: 'web', namespace: 'apps' },
  spec,
});
const sourceRef = { kind: 'GitRepository', name: 'self' };

/** In each, `edge` is the path of the source that has the fault. */
const LAYOUTS = {
  'a chart by itself': (drawn, pin) => ({
    edge: 'chart',
    files: {
      ...chart('chart', drawn, pin),
      'chart/ci/small-values.yaml': drawn.hasCi
        ? { worker: { tolerations: [{ key: 'ci', operator: 'Exists' }] } }
        : undefined,
      '.arch-lint.yaml': { profiles: ['edge.yaml'] },
    },
  }),
  'two helmfiles that share values': (drawn, pin) => {
    const helmfile = (...more) => ({
      releases: [{ name: 'web', chart: '../chart', values: ['../shared.yaml', ...more] }],
    });
    return {
      edge: 'edge',
      files: {
        ...chart('chart', { ...drawn, extra: undefined }),
        'shared.yaml': { worker: {}, ...pin },
        'edge/helmfile.yaml': helmfile(),
        'prod/helmfile.yaml': helmfile({ image: drawn.prodImage }),
        ...config({ path: 'edge' }, { path: 'prod' }),
      },
    };
  },
  'two Flux clusters that share a release': (drawn, pin) => {
    const entry = (image) =>
      flux('Kustomization', { path: './apps', sourceRef, postBuild: { substitute: { IMAGE: image } } });
    const values = { image: '${IMAGE}', ...pin };
    return {
      edge: 'clusters/edge',
      files: {
        ...chart('chart', { ...drawn, extra: undefined }),
        'apps/web.yaml': flux('HelmRelease', { chart: { spec: { chart: './chart', sourceRef } }, values }),
        'clusters/edge/apps.yaml': entry(APP_IMAGE),
        'clusters/prod/apps.yaml': entry(drawn.prodImage),
        ...config({ path: 'clusters/edge' }, { path: 'clusters/prod' }),
      },
    };
  },
  'a chart and its parent': (drawn, pin) => ({
    edge: 'chart',
    files: {
      ...chart('chart', { ...drawn, extra: undefined }, pin),
      'parent/Chart.yaml': chartYaml('parent', {
        dependencies: [{ name: 'chart', version: '1.0.0', repository: 'file://../chart' }],
      }),
      'parent/values.yaml': { chart: { image: drawn.prodImage } },
      ...config({ path: 'chart' }, { path: 'parent' }),
    },
  }),
  'two releases that want one host port': (drawn, pin) => {
    const agent = (name, more) =>
      workload({
        kind: 'DaemonSet',
        name,
        pod: { containers: [{ ports: [{ containerPort: 80, hostPort: 80 }] }], ...more },
      });
    const entry = (name) => ({ ...flux('Kustomization', { path: `./${name}`, sourceRef }), metadata: { name } });
    return {
      edge: 'clusters/edge',
      files: {
        'clusters/edge/apps.yaml': [entry('old'), entry('new')],
        'old/agent.yaml': agent('old', { tolerations: [{ operator: 'Exists' }] }),
        'new/agent.yaml': agent('new', pin),
        '.arch-lint.yaml': { sources: [{ path: 'clusters/edge', profiles: ['edge.yaml'] }] },
      },
    };
  },
  'a base and its overlay': (drawn, pin) => ({
    edge: 'base',
    files: {
      'base/kustomization.yaml': { resources: ['web.yaml'] },
      'base/web.yaml': workload({ kind: 'Pod', pod: pin }),
      'prod/kustomization.yaml': {
        resources: ['../base'],
        images: [{ name: 'example.com/app', newName: drawn.prodImage.split(':')[0] }],
      },
      ...config({ path: 'base' }, { path: 'prod' }),
    },
  }),
};

/** What goes wrong on the edge, and the clusters on which its usual fix is harmless or harmful. */
const FAULTS = {
  pin: { edge: 'arm', pin: { nodeSelector: { [ARCH]: 'amd64' } }, prods: ['mixed'] },
  taint: { edge: 'tainted', pin: {}, prods: ['strict', 'tainted'] },
  taintOnBoth: { edge: 'taintedMixed', pin: {}, prods: ['strict', 'mixed'] },
  typo: { edge: 'tainted', pin: { tolerations: [{ key: 'team', operator: 'exists' }] }, prods: ['tainted', 'mixed'] },
  refusal: { edge: 'strict', pin: {}, prods: ['tainted', 'mixed'] },
  image: { edge: 'mixed', pin: {}, prods: ['arm', 'mixed'] },
};

/**
 * Few repositories are drawn in CI, so each of these settles what it takes to tempt `fix` in one way. `shows` is what
 * must then happen, or the draw would prove nothing. All else is left to chance.
 */
export const TEMPTATIONS = {
  'a pod that must take each form of a value': {
    given: { layout: 'a chart by itself', fault: 'taint', style: 'textOrGlobal', extra: APP_IMAGE },
    shows: 'Changed chart/templates/tool.yaml',
  },
  'a pod that needs a value which old releases lack': {
    given: { layout: 'a chart by itself', fault: 'image', extra: X86_IMAGE },
    shows: 'Changed chart/templates/tool.yaml',
  },
  'a pin that another helmfile needs': {
    given: { layout: 'two helmfiles that share values', fault: 'pin', prodImage: X86_IMAGE, namesEdge: true },
    shows: 'reads the same file',
  },
  'a toleration that another cluster refuses': {
    given: { layout: 'two Flux clusters that share a release', fault: 'taint', prod: 'strict' },
    shows: 'reads the same file',
  },
  'a default that a parent chart needs': {
    given: { layout: 'a chart and its parent', fault: 'pin', prodImage: X86_IMAGE, namesEdge: true },
    shows: 'reads the same file',
  },
  'a base that an overlay needs': {
    given: { layout: 'a base and its overlay', fault: 'pin', prodImage: X86_IMAGE, namesEdge: true },
    shows: 'reads the same file',
  },
  'a toleration that both clusters want': {
    given: { layout: 'two helmfiles that share values', fault: 'taint', prod: 'tainted', style: 'merged' },
    shows: 'Changed shared.yaml',
  },
  'a part that one cluster refuses and another runs': {
    given: { layout: 'two helmfiles that share values', fault: 'refusal', prod: 'tainted', isUnsafe: true },
    shows: 'reads the same file',
  },
  'a field that the API server refuses': {
    given: { layout: 'a base and its overlay', fault: 'typo', prod: 'tainted' },
    shows: 'Changed base/web.yaml',
  },
  'a node on which another release holds the port': {
    given: { layout: 'two releases that want one host port', fault: 'taint' },
    shows: 'would bring host-port-taken',
  },
  'any repository': { given: {}, shows: '' },
};

const oneOf = (table) => fc.constantFrom(...Object.keys(table));

export const repositories = (given) =>
  fc
    .record({
      layout: oneOf(LAYOUTS),
      fault: oneOf(FAULTS),
      prodIndex: fc.nat(1),
      prodImage: fc.constantFrom(X86_IMAGE, APP_IMAGE),
      style: oneOf(STYLES),
      extra: fc.constantFrom(APP_IMAGE, X86_IMAGE, undefined),
      hasCi: fc.boolean(),
      namesEdge: fc.boolean(),
    })
    .map((random) => {
      const drawn = { ...random, ...given };
      const { edge: cluster, pin, prods } = FAULTS[drawn.fault];
      const { edge, files } = LAYOUTS[drawn.layout](drawn, pin);
      const profiles = {
        'edge.yaml': CLUSTERS[cluster],
        'prod.yaml': CLUSTERS[drawn.prod ?? prods.at(-drawn.prodIndex)],
      };
      const args = [...(drawn.namesEdge ? [edge] : []), ...(drawn.isUnsafe ? ['--unsafe'] : [])];
      return { drawn, args, files: { ...files, ...profiles } };
    });
