import { workload } from '../../support/project.js';
import { toolPath } from '../../support/tools.js';
import {
  chartIn,
  checked,
  configMap,
  findingsOf,
  fluxKustomization,
  helmRelease,
  namesOf,
  noteOf,
  OWN_SOURCE,
  printedBy,
  repository,
} from './support.js';

beforeAll(() => toolPath('flux'), 900_000);

const withEnv = (...values) =>
  workload({ pod: { containers: [{ env: values.map((value, index) => ({ name: `V${index}`, value })) }] } });
const addReplicas = (value) => ({
  target: { kind: 'Deployment' },
  patch: `- {op: add, path: /spec/replicas, value: ${value}}`,
});
const ONE_APP = { 'apps/app.yaml': workload(), 'apps/kustomization.yaml': { resources: ['app.yaml'] } };

describe('a Kustomization gives the workloads that flux build gives', () => {
  test.each([
    [
      'with a namespace, a prefix and a suffix',
      { targetNamespace: 'blue', namePrefix: 'a-', nameSuffix: '-z' },
      ONE_APP,
    ],
    [
      "with patches after the folder's own, and images over its own",
      { patches: [addReplicas(3)], images: [{ name: 'example.com/app', newName: 'example.com/x86' }] },
      {
        ...ONE_APP,
        'apps/kustomization.yaml': {
          resources: ['app.yaml'],
          patches: [addReplicas(2)],
          images: [{ name: 'example.com/app', newName: 'example.com/old' }],
        },
      },
    ],
    [
      'with a component',
      { components: ['../shared/more'] },
      {
        ...ONE_APP,
        'shared/more/kustomization.yaml': {
          apiVersion: 'kustomize.config.k8s.io/v1alpha1',
          kind: 'Component',
          patches: [addReplicas(4)],
        },
      },
    ],
    [
      'with a file outside its folder',
      {},
      { 'shared/app.yaml': workload(), 'apps/kustomization.yaml': { resources: ['../shared/app.yaml'] } },
    ],
    [
      'in a folder with no kustomization',
      {},
      {
        'apps/a.yml': workload({ name: 'a' }),
        'apps/deep/er/b.yaml': workload({ name: 'b' }),
        'apps/own/kustomization.yaml': { resources: ['c.yaml'] },
        'apps/own/c.yaml': workload({ name: 'c' }),
        'apps/own/unlisted.yaml': workload({ name: 'unlisted' }),
      },
    ],
    [
      'with variables in each form',
      { postBuild: { substitute: { name: 'blue-green-blue' } } },
      {
        'apps/app.yaml': withEnv(
          '${name}',
          '${absent:=other}',
          '${name:5:5}',
          '${name/blue/red}',
          '${name//blue/red}',
          '${name#*-}',
          '${name%%-*}',
          '${name#[a-c]?}',
          '${name^^}',
          '$name',
          '$${name}',
        ),
      },
    ],
    ['with no variable at all', { postBuild: {} }, { 'apps/app.yaml': withEnv('${absent:=other}') }],
    [
      'with an object that is exempt from variables',
      { postBuild: { substitute: { name: 'blue' } } },
      {
        'apps/app.yaml': {
          ...withEnv('${name}'),
          metadata: { name: 'app', annotations: { 'kustomize.toolkit.fluxcd.io/substitute': 'disabled' } },
        },
      },
    ],
    [
      'with a child that its parent patches',
      {
        patches: [{ target: { kind: 'Kustomization' }, patch: '- {op: add, path: /spec/namePrefix, value: patched-}' }],
      },
      { 'apps/child.yaml': fluxKustomization('child', { path: './inner' }), 'inner/app.yaml': workload() },
    ],
  ])('%s', async (_, spec, files) => {
    const folder = repository({
      'cluster/apps.yaml': fluxKustomization('apps', { path: './apps', ...spec }),
      ...files,
    });
    const ours = await checked(folder, 'cluster');
    const build = [
      'build',
      'kustomization',
      'apps',
      '--path',
      'apps',
      '--kustomization-file',
      'cluster/apps.yaml',
      '--dry-run',
    ];
    expect(ours).toEqual(
      printedBy(folder, 'flux', ...build, '-r', '--local-sources', 'GitRepository/flux-system/flux-system=.'),
    );
  });
});

describe('a HelmRelease', () => {
  test('is rendered as helm template renders its values, and its chart is not checked bare', async () => {
    const valuesFrom = ['first', 'second'].map((name) => ({ kind: 'ConfigMap', name }));
    const folder = repository({
      'cluster/web.yaml': [
        helmRelease('web', { targetNamespace: 'blue', valuesFrom, values: { note: { c: 'inline' } } }),
        configMap('first', { 'values.yaml': 'note: {b: first, c: first, d: first}' }),
        configMap('second', { 'values.yaml': 'note: {d: second}' }),
      ],
    });
    const values = 'note.b=first,note.c=inline,note.d=second';
    expect(await checked(folder)).toEqual(
      printedBy(folder, 'helm', 'template', 'blue-web', 'charts/web', '-n', 'blue', '--set', values),
    );
  });

  test("takes valuesFiles in the place of the chart's own values", async () => {
    const chart = { spec: { chart: 'charts/web', sourceRef: OWN_SOURCE, valuesFiles: ['charts/web/small.yaml'] } };
    const folder = repository({
      'cluster/web.yaml': helmRelease('web', { chart }),
      'charts/web/small.yaml': { image: 'example.com/app:1', note: { b: 'small' } },
    });
    expect((await checked(folder)).map(noteOf)).toEqual([{ b: 'small' }]);
  });

  test('passes through its post-renderers', async () => {
    const folder = repository({
      'cluster/web.yaml': helmRelease('web', { postRenderers: [{ kustomize: { patches: [addReplicas(7)] } }] }),
    });
    expect(await checked(folder)).toMatchObject([{ spec: { replicas: 7 } }]);
  });

  test.each([
    [{}, ['web']],
    [{ test: { enable: true } }, ['probe', 'web']],
  ])('with %j runs %j', async (spec, names) => {
    const probe = workload({ kind: 'Job', name: 'probe', metadata: { annotations: { 'helm.sh/hook': 'test' } } });
    const folder = repository({
      'cluster/web.yaml': helmRelease('web', spec),
      'charts/web/templates/probe.yaml': probe,
    });
    expect(namesOf(await checked(folder))).toEqual(names);
  });
});

describe('a value that only the cluster knows', () => {
  const postBuild = { substituteFrom: [{ kind: 'Secret', name: 'settings' }] };
  const checkPod = (pod) =>
    repository({
      'cluster/apps.yaml': fluxKustomization('apps', { path: './apps', postBuild }),
      'apps/app.yaml': workload({ pod }),
    }).check('cluster', '-p', 'tainted.yml');

  test('causes no error', async () => {
    const report = await checkPod({
      nodeSelector: { 'kubernetes.io/arch': '${ARCH}' },
      tolerations: [{ key: 'team', value: '${TEAM}' }],
    });
    expect(report.summary).toMatchObject({ workloads: 1, errors: 0, exitCode: 0 });
  });

  test('hides no other', async () => {
    expect(
      findingsOf(await checkPod({ nodeSelector: { 'kubernetes.io/arch': '${ARCH}' } }), 'untolerated-taint'),
    ).toHaveLength(1);
  });
});

describe('a cluster', () => {
  test('has the classes that any of its releases creates', async () => {
    const files = {
      'cluster.yml': { name: 'bare', priorityClasses: [], pools: [{ name: 'a', arch: 'amd64' }] },
      'cluster/all.yaml': ['apps', 'base'].map((name) => fluxKustomization(name, { path: name })),
      'apps/app.yaml': workload({ pod: { priorityClassName: 'high' } }),
    };
    const errorsWith = async (name) => {
      const priorityClass = { apiVersion: 'scheduling.k8s.io/v1', kind: 'PriorityClass', metadata: { name }, value: 1 };
      return (await repository({ ...files, 'base/class.yaml': priorityClass }).check('cluster', '-p', 'cluster.yml'))
        .summary.errors;
    };
    expect([await errorsWith('high'), await errorsWith('low')]).toEqual([0, 1]);
  });

  test('is named where two have a release of one name, also behind a generated artifact', async () => {
    const generator = {
      apiVersion: 'source.extensions.fluxcd.io/v1beta1',
      kind: 'ArtifactGenerator',
      metadata: { name: 'parts', namespace: 'flux-system' },
      spec: {
        sources: [{ alias: 'git', ...OWN_SOURCE }],
        artifacts: [{ name: 'apps', copy: [{ from: '@git/apps/**', to: '@artifact/' }] }],
      },
    };
    const clusters = ['one', 'two'].flatMap((name) => [
      [`clusters/${name}/parts.yaml`, generator],
      [
        `clusters/${name}/apps.yaml`,
        fluxKustomization('apps', { path: './web', sourceRef: { kind: 'ExternalArtifact', name: 'apps' } }),
      ],
    ]);
    const { placements } = await repository({
      ...Object.fromEntries(clusters),
      'apps/web/web.yaml': helmRelease('web'),
    }).check('-p', 'amd64');
    expect(placements.map(({ source }) => source)).toEqual([
      'HelmRelease/apps/web (clusters/one)',
      'HelmRelease/apps/web (clusters/two)',
    ]);
  });

  test('whose Kustomizations deploy each other in a loop is a failure', async () => {
    const deploying = (name) => fluxKustomization(name, { path: name });
    const folder = repository({
      'cluster/a.yaml': deploying('a'),
      'a/b.yaml': deploying('b'),
      'b/c.yaml': deploying('c'),
      'c/b.yaml': deploying('b'),
      'c/app.yaml': workload(),
    });
    const { failures } = await folder.check('cluster', '-p', 'amd64');
    expect(failures).toMatchObject([{ message: expect.stringContaining('in a loop'), location: { file: 'c/b.yaml' } }]);
  });

  test('cannot deploy a folder outside the repository', async () => {
    const { failures } = await repository({ 'cluster/a.yaml': fluxKustomization('a', { path: '../..' }) }).check(
      'cluster',
      '-p',
      'amd64',
    );
    expect(failures).toMatchObject([{ message: expect.stringContaining('outside the repository') }]);
  });

  test('with a misspelt kind fails, though a chart lies beside it', async () => {
    const folder = repository({ 'cluster/a.yaml': { ...helmRelease('web'), kind: 'Helmrelease' } });
    const { failures } = await folder.check('-p', 'amd64');
    expect(failures).toMatchObject([
      { message: expect.stringContaining('"kind: HelmRelease"'), location: { file: 'cluster/a.yaml', line: 2 } },
    ]);
  });

  test('with a broken release fails, and its other releases are still checked', async () => {
    const broken = helmRelease('broken', { chart: { spec: { chart: 'charts/broken', sourceRef: OWN_SOURCE } } });
    const folder = repository({
      'cluster/all.yaml': [broken, helmRelease('web')],
      ...chartIn('charts/broken', { 'templates/a.yaml': '{{ fail "no" }}' }),
    });
    const report = await folder.check('-p', 'amd64');
    expect(report.failures.map(({ source }) => source)).toEqual(['HelmRelease/apps/broken']);
    expect(report.summary).toMatchObject({ workloads: 1, exitCode: 2 });
  });
});
