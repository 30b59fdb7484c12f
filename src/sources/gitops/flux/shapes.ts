// The fields of Flux's two kinds of release, in all their versions.
import { objectWith, type Shape } from '../../declared/shape.ts';

const reference: Shape = {
  fields: { kind: 'string', name: 'string', namespace: 'string' },
  others: 'apiVersion',
  required: ['kind', 'name'],
};

const images: Shape = [{ fields: { name: 'string', newName: 'string', newTag: 'string', digest: 'string' } }];

const patching: Record<string, Shape> = {
  patches: [{ fields: { patch: 'string', target: 'mapping' } }],
  patchesStrategicMerge: ['any'],
  patchesJson6902: ['mapping'],
  images,
};

const chart: Shape = {
  fields: {
    chart: 'string',
    version: 'string',
    sourceRef: reference,
    reconcileStrategy: 'string',
    valuesFile: 'string',
    valuesFiles: ['string'],
    ignoreMissingValuesFiles: 'boolean',
  },
  others: 'interval verify',
  required: ['chart', 'sourceRef'],
};

export const HELM_RELEASE = objectWith({
  fields: {
    chart: { fields: { spec: chart }, others: 'metadata' },
    chartRef: reference,
    releaseName: 'string',
    targetNamespace: 'string',
    values: 'mapping',
    valuesFrom: [
      {
        fields: { kind: 'string', name: 'string', valuesKey: 'string', targetPath: 'string', optional: 'boolean' },
        others: 'literal',
        required: ['kind', 'name'],
      },
    ],
    postRenderers: [{ fields: { kustomize: { fields: patching } } }],
  },
  others:
    'commonMetadata dependsOn driftDetection healthCheckExprs install interval kubeConfig maxHistory persistentClient ' +
    'postRenderStrategy rollback serviceAccountName storageNamespace suspend test timeout uninstall upgrade waitStrategy',
  hints: {
    values: 'Write KEY: VALUE pairs below it, with no "|" and no "- ". To take them from a file, use valuesFrom.',
  },
  besideValues: true,
});

export const KUSTOMIZATION = objectWith({
  fields: {
    path: 'string',
    sourceRef: reference,
    targetNamespace: 'string',
    namePrefix: 'string',
    nameSuffix: 'string',
    components: ['string'],
    postBuild: {
      fields: {
        substitute: 'mapping',
        substituteFrom: [
          { fields: { kind: 'string', name: 'string', optional: 'boolean' }, required: ['kind', 'name'] },
        ],
      },
      others: 'substituteStrategy',
    },
    ...patching,
  },
  others:
    'buildMetadata commonMetadata decryption deletionPolicy dependsOn force healthCheckExprs healthChecks ignore ' +
    'ignoreMissingComponents interval kubeConfig prune retryInterval serviceAccountName suspend timeout validation wait',
  required: ['sourceRef'],
});
