import { workload } from '../../support/project.js';
import {
  application,
  applicationSet,
  applicationSpec,
  chartIn,
  checked,
  findingsOf,
  namesOf,
  noteOf,
  printedBy,
  REPO,
  repository,
} from './support.js';

const hooked = (name, annotations) => workload({ kind: 'Job', name, metadata: { annotations } });

describe('an Application', () => {
  test('of a chart is rendered as helm template renders its files, values and parameters', async () => {
    const helm = {
      releaseName: 'shop',
      valueFiles: ['prod.yaml', '/env/all.yaml'],
      values: 'note: {lost: to valuesObject}',
      valuesObject: { note: { d: 'object', e: 'object' } },
      parameters: [
        { name: 'note.e', value: '1', forceString: true },
        { name: 'note.f', value: '$ARGOCD_APP_NAME' },
      ],
    };
    const folder = repository({
      'argo/web.yaml': application('web', { path: 'charts/web', helm }),
      'charts/web/prod.yaml': { note: { b: 'prod', c: 'prod' } },
      'env/all.yaml': { note: { c: 'all', d: 'all' } },
    });
    const values = [
      '-f',
      'charts/web/prod.yaml',
      '-f',
      'env/all.yaml',
      '--set-string',
      'note.d=object,note.e=1,note.f=web',
    ];
    expect(await checked(folder)).toEqual(
      printedBy(folder, 'helm', 'template', 'shop', 'charts/web', '-n', 'apps', ...values),
    );
  });

  test('takes values from another of its sources', async () => {
    const sources = [
      { repoURL: REPO, path: 'charts/web', helm: { valueFiles: ['$env/env/all.yaml'] } },
      { repoURL: REPO, ref: 'env' },
    ];
    const folder = repository({ 'argo/web.yaml': application('web', sources), 'env/all.yaml': { note: { a: 'env' } } });
    expect((await checked(folder)).map(noteOf)).toEqual([{ a: 'env' }]);
  });

  test('of a kustomization is built as kustomize builds its overrides', async () => {
    const kustomize = {
      namePrefix: 'a-',
      images: ['example.com/app=example.com/x86:1'],
      replicas: [{ name: 'app', count: '4' }],
    };
    const folder = repository({
      'argo/web.yaml': application('web', { path: 'apps', kustomize }),
      'apps/app.yaml': workload(),
      'apps/kustomization.yaml': { resources: ['app.yaml'] },
    });
    const ours = await checked(folder, 'argo');
    const images = [{ name: 'example.com/app', newName: 'example.com/x86', newTag: '1' }];
    folder.write({
      'apps/kustomization.yaml': {
        resources: ['app.yaml'],
        namePrefix: 'a-',
        images,
        replicas: [{ name: 'app', count: 4 }],
      },
    });
    expect(ours).toEqual(printedBy(folder, 'kustomize', 'build', 'apps'));
  });

  test.each([
    [{}, ['a', 'b']],
    [{ recurse: true }, ['a', 'b', 'c']],
    [{ recurse: true, exclude: '{a,deep/*}.yaml' }, ['b']],
  ])('of a plain folder with %j holds %j', async (directory, names) => {
    const files = Object.fromEntries(
      ['a', 'b', 'deep/c'].map((name) => [`apps/${name}.yaml`, workload({ name: name.at(-1) })]),
    );
    const folder = repository({ 'argo/web.yaml': application('web', { path: 'apps', directory }), ...files });
    expect(namesOf(await checked(folder, 'argo'))).toEqual(names);
  });

  test("drops what is marked Skip, and runs Helm's hooks beside its own", async () => {
    const jobs = [
      hooked('skipped', { 'argocd.argoproj.io/hook': 'Skip' }),
      hooked('own', { 'argocd.argoproj.io/hook': 'PreSync' }),
      hooked('helms', { 'helm.sh/hook': 'pre-install' }),
    ];
    const folder = repository({
      'argo/web.yaml': application('web', { path: 'charts/web' }),
      'charts/web/templates/jobs.yaml': jobs,
    });
    expect(namesOf(await checked(folder))).toEqual(['helms', 'own', 'web']);
  });

  test('is found where a chart renders it', async () => {
    const folder = repository({
      'root/Chart.yaml': { apiVersion: 'v2', name: 'root', version: '1.0.0' },
      'root/templates/web.yaml': application('inner', { path: 'charts/web' }),
    });
    expect(namesOf(await checked(folder))).toEqual(['inner']);
  });
});

describe('an ApplicationSet', () => {
  const FILES = {
    'teams/blue/team.yaml': { size: 'small' },
    'teams/green/team.yaml': { size: 'large' },
    'teams/.old/x.txt': '',
  };
  const list = { list: { elements: [{ env: 'dev' }, { env: 'prod' }] } };
  const folders = (...directories) => ({ git: { repoURL: REPO, directories: [{ path: 'teams/*' }, ...directories] } });
  const files = { git: { repoURL: REPO, files: [{ path: 'teams/*/team.yaml' }] } };
  const setOf = (generator, name, goTemplate) =>
    repository({
      ...FILES,
      'argo/set.yaml': applicationSet('set', {
        goTemplate,
        generators: [generator],
        template: { metadata: { name }, spec: applicationSpec({ path: 'charts/web' }) },
      }),
    });

  test.each([
    ['a list', list, '{{env}}', false, ['dev', 'prod']],
    ['folders', folders({ path: 'teams/green', exclude: true }), '{{path.basename}}', false, ['blue']],
    ['files', files, '{{ .path.basename }}-{{ .size | trunc 2 }}', true, ['blue-sm', 'green-la']],
    [
      'a matrix',
      { matrix: { generators: [folders(), list] } },
      '{{ index .path.segments 1 }}-{{ .env }}',
      true,
      ['blue-dev', 'blue-prod', 'green-dev', 'green-prod'],
    ],
  ])('makes an Application for each entry of %s', async (_, generator, name, goTemplate, names) => {
    expect(namesOf(await checked(setOf(generator, name, goTemplate)))).toEqual(names);
  });

  test('is refused past the limit on releases', async () => {
    const { failures } = await setOf({ matrix: { generators: [folders(), list] } }, '{{env}}-{{path.basename}}').check(
      '-p',
      'amd64',
      '--limit',
      'releases=3',
    );
    expect(failures).toMatchObject([
      { message: expect.stringContaining('more than 3 releases'), location: { file: 'argo/set.yaml' } },
    ]);
  });
});

describe('a release that cannot be rendered here', () => {
  const onClusters = applicationSet('other', {
    generators: [{ clusters: {} }],
    template: { metadata: { name: 'x' }, spec: applicationSpec({ path: 'charts/web' }) },
  });
  const CASES = [
    ['plugin', application('other', { path: 'other', plugin: {} }), chartIn('other')],
    ['Jsonnet', application('other', { path: 'other' }), { 'other/main.jsonnet': '{}' }],
    [
      'not in the cache',
      application('other', { repoURL: 'https://charts.example.com', chart: 'db', targetRevision: '1.0.0' }),
    ],
    ['not in this checkout', application('other', { path: 'absent' })],
    ['under `argo`', onClusters],
  ];

  test.each(CASES)('is a warning that says "%s"', async (cause, declaration, files = {}) => {
    const report = await repository({
      'argo/all.yaml': [declaration, application('web', { path: 'charts/web' })],
      ...files,
    }).check('-p', 'amd64');
    expect(findingsOf(report, 'unchecked-release')).toMatchObject([
      { level: 'warning', message: expect.stringContaining(cause), location: { file: 'argo/all.yaml' } },
    ]);
    expect(report.summary).toMatchObject({ workloads: 1, exitCode: 0 });
  });

  test('is exit 2 if nothing else was checked', async () => {
    const report = await repository({ 'argo/all.yaml': CASES[0][1] }).check('argo', '-p', 'amd64');
    expect(report.summary).toMatchObject({ workloads: 0, exitCode: 2 });
  });

  test('includes one from a repository that is no remote of the checkout', async () => {
    const folder = repository({ 'argo/web.yaml': application('web', { path: 'charts/web' }) });
    folder.git('remote', 'add', 'origin', 'git@git.example.com:team/other.git');
    expect((await folder.check('argo', '-p', 'amd64')).summary.workloads).toBe(0);
    folder.git('remote', 'add', 'upstream', 'git@git.example.com:team/ops.git');
    expect((await folder.check('argo', '-p', 'amd64')).summary.workloads).toBe(1);
  });
});
