/** A CRD of the kind Queue, whose spec has these properties. */
export const definition = (properties = {}, more = {}) => ({
  apiVersion: 'apiextensions.k8s.io/v1',
  kind: 'CustomResourceDefinition',
  metadata: { name: 'queues.example.com' },
  spec: {
    group: 'example.com',
    scope: 'Namespaced',
    names: { kind: 'Queue', plural: 'queues' },
    versions: [
      {
        name: 'v1',
        served: true,
        storage: true,
        schema: { openAPIV3Schema: { type: 'object', properties: { spec: { type: 'object', properties, ...more } } } },
      },
    ],
  },
});

export const queue = (spec) => ({
  apiVersion: 'example.com/v1',
  kind: 'Queue',
  metadata: { name: 'orders', namespace: 'apps' },
  spec,
});
