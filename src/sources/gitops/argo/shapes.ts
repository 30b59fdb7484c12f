// The fields of an Application and of an ApplicationSet.
import { objectWith, type Shape } from '../../declared/shape.ts';

const helm: Shape = {
  fields: {
    values: 'string',
    valuesObject: 'mapping',
    valueFiles: ['string'],
    parameters: [{ fields: { name: 'string', value: 'string', forceString: 'boolean' }, required: ['name'] }],
    fileParameters: [{ fields: { name: 'string', path: 'string' }, required: ['name', 'path'] }],
    releaseName: 'string',
    namespace: 'string',
    kubeVersion: 'string',
    apiVersions: ['string'],
    ignoreMissingValueFiles: 'boolean',
  },
  others: 'passCredentials skipCrds skipSchemaValidation skipTests version',
  hints: {
    values: 'Rename it to valuesObject, or write "values: |".',
    valuesObject: 'Write KEY: VALUE pairs below it, with no "|". For a text of YAML, rename it to values.',
  },
  besideValues: true,
};

const kustomize: Shape = {
  fields: {
    images: ['string'],
    replicas: [{ fields: { name: 'string', count: 'scalar' } }],
    patches: ['mapping'],
    components: ['string'],
    commonLabels: 'mapping',
    commonAnnotations: 'mapping',
    namespace: 'string',
    namePrefix: 'string',
    nameSuffix: 'string',
  },
  others:
    'apiVersions commonAnnotationsEnvsubst forceCommonAnnotations forceCommonLabels ignoreMissingComponents kubeVersion ' +
    'labelIncludeTemplates labelWithoutSelector version',
};

const source: Shape = {
  fields: {
    repoURL: 'string',
    path: 'string',
    chart: 'string',
    targetRevision: 'string',
    ref: 'string',
    helm,
    kustomize,
    directory: {
      fields: { recurse: 'boolean', include: 'string', exclude: 'string' },
      others: 'disableExtensionFilter jsonnet',
    },
    plugin: 'mapping',
  },
  others: 'name tagPrefix',
  required: ['repoURL'],
};

export const APPLICATION = objectWith({
  fields: {
    source,
    sources: [source],
    sourceHydrator: { fields: { drySource: source }, others: 'hydrateTo syncSource', required: ['drySource'] },
    destination: { fields: { name: 'string', server: 'string', namespace: 'string' } },
  },
  others: 'ignoreDifferences info project revisionHistoryLimit syncPolicy',
});

/** Its generators may hold templates in place of any value. What it makes is held to the shape of an Application. */
export const APPLICATION_SET = objectWith({
  fields: { generators: ['mapping'], template: 'mapping', templatePatch: 'string', goTemplate: 'boolean' },
  others: 'applyNestedSelectors goTemplateOptions ignoreApplicationDifferences preservedFields strategy syncPolicy',
  required: ['generators', 'template'],
});
