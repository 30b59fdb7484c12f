// What templates are told about the cluster, against what an install tells them.
import { APP_IMAGE, project } from '../../support/project.js';
import { chartAt, checkIn, podsOf } from './support.js';

const podNamed = (name) =>
  `{apiVersion: v1, kind: Pod, metadata: {name: "${name}"}, spec: {containers: [{name: c, image: "${APP_IMAGE}"}]}}`;

describe('the Kubernetes version', () => {
  const files = chartAt('web', {}, { 'templates/pod.yaml': podNamed('{{ .Capabilities.KubeVersion.Version }}') });

  test.each([
    ['has a patch number', { profiles: ['aks-standard'] }, 'v1.36.0'],
    ['has the suffix of EKS', { profiles: ['eks-graviton'] }, 'v1.36.0-eks-0000000'],
    ['keeps that at another version', { profiles: ['eks-graviton'], kubeVersion: '1.33' }, 'v1.33.0-eks-0000000'],
    ['is as it was given', { profiles: ['gke-arm'], kubeVersion: 'v1.33.4-gke.12' }, 'v1.33.4-gke.12'],
    ['is as a profile states it', { profiles: ['own.yaml'] }, 'v1.34.2-eks-4f2d1a'],
    ['may lose an inherited suffix', { profiles: ['plain.yaml'] }, 'v1.36.0'],
  ])('%s', async (_, options, seen) => {
    const folder = project({
      ...files,
      'own.yaml': { extends: 'eks-graviton', kubernetesVersion: 'v1.34.2-eks-4f2d1a' },
      'plain.yaml': { extends: 'eks-graviton', kubernetesVersionSuffix: '' },
    });
    expect(podsOf(await checkIn(folder, { paths: ['web'], ...options }))).toEqual([seen]);
  });

  test.each([
    ['>=1.21.0-0', 'eks-graviton'],
    ['>= 1.21-0, < 1.99-0', 'gke-arm'],
    ['>=1.21.0', 'raspberry-pi'],
  ])("meets the chart's kubeVersion %s on %s", async (kubeVersion, profile) => {
    const folder = project(chartAt('web', { kubeVersion }));
    expect(podsOf(await checkIn(folder, { profiles: [profile] }))).toEqual(['web']);
  });

  test.each(['>=1.21.0', '1.21 - 1.99', '<1.20.0-0 || >=1.21.0'])(
    'with a suffix is outside %s, as it is for helm install',
    async (kubeVersion) => {
      const folder = project(chartAt('web', { kubeVersion }));
      const { failures } = await checkIn(folder, { profiles: ['eks-graviton'] });
      expect(failures).toMatchObject([{ message: expect.stringMatching(/kubeVersion.*end each bound with -0/s) }]);
    },
  );
});

describe('the APIs of crds/', () => {
  const crd = (kind) => ({
    apiVersion: 'apiextensions.k8s.io/v1',
    kind: 'CustomResourceDefinition',
    spec: {
      group: 'example.com',
      names: { kind },
      versions: [
        { name: 'v1', served: true },
        { name: 'v0', served: false },
      ],
    },
  });
  const asked = ['v1', 'v0', 'v1/Own', 'v1/Second', 'v1/Sub'];
  const template = asked
    .map((api) => `{{ if .Capabilities.APIVersions.Has "example.com/${api}" }}${podNamed(api)}{{ end }}`)
    .join('\n---\n');
  const OWN = ['v1', 'v1/Own', 'v1/Second'];

  test.each([
    ["are served, with a subchart's", {}, [], [...OWN, 'v1/Sub']],
    ['but not where its condition is off', { condition: 'unset,store.on' }, ['store.on=false'], OWN],
    ['nor where its tags are', { tags: ['data'] }, ['tags.data=false'], OWN],
    [
      'unless its condition is on',
      { condition: 'go', tags: ['data'] },
      ['tags.data=false,go=true'],
      [...OWN, 'v1/Sub'],
    ],
  ])('%s', async (_, use, set, served) => {
    const dependencies = [{ name: 'db', alias: 'store', version: '1.0.0', ...use }];
    const folder = project({
      ...chartAt(
        'web',
        { dependencies },
        { 'templates/pod.yaml': template, 'crds/a/b.yml': ['Own', 'Second'].map(crd) },
      ),
      ...chartAt('web/charts/db', {}, { 'templates/pod.yaml': '', 'crds/sub.json': JSON.stringify(crd('Sub')) }),
    });
    expect(podsOf(await checkIn(folder, { paths: ['web'], set }))).toEqual(served);
  });
});
