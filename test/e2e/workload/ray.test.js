import { normalise, resource } from './support.js';

const template = { spec: { containers: [{ name: 'ray', image: 'example.com/app:1' }] } };
const cluster = (group, more) => ({
  headGroupSpec: { template },
  workerGroupSpecs: [{ groupName: 'gpu', template, ...group }],
  ...more,
});

const podsOf = (kind, spec) =>
  normalise(resource('ray.io/v1', kind, spec)).workloads.map(
    ({ part, replicas, onDemand }) => `${part} ${onDemand ? 'on demand' : replicas}`,
  );

test.each([
  ['a cluster', 'RayCluster', cluster({ replicas: 2, numOfHosts: 2 }), ['head 1', 'gpu 4']],
  ['replicas within their bounds', 'RayCluster', cluster({ replicas: 1, minReplicas: 3 }), ['head 1', 'gpu 3']],
  [
    'an autoscaled group',
    'RayCluster',
    cluster({ replicas: 2 }, { enableInTreeAutoscaling: true }),
    ['head 1', 'gpu on demand'],
  ],
  ['a suspended group', 'RayCluster', cluster({ replicas: 2, suspend: true }), ['head 1', 'gpu 0']],
  ['a service', 'RayService', { rayClusterConfig: cluster({ replicas: 1 }) }, ['head 1', 'gpu 1']],
  [
    'a job',
    'RayJob',
    { rayClusterSpec: cluster({ replicas: 1 }), submitterPodTemplate: template },
    ['head 1', 'gpu 1', 'submitter 1'],
  ],
])('KubeRay runs the pods of %s', (_, kind, spec, expected) => {
  expect(podsOf(kind, spec)).toEqual(expected);
});
