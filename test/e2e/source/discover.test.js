import { symlinkSync } from 'node:fs';
import { APP_IMAGE, project } from '../../support/project.js';
import { chartAt, checkIn, failureOf, notesOf, pinnedPod, podsOf, sourcesOf } from './support.js';

const pod = pinnedPod();
const library = (folder) => chartAt(folder, { type: 'library' }, { 'templates/pod.yaml': undefined });
const needs = (name, more) => ({
  dependencies: [{ name, version: '1.0.0', repository: `file://../${name}`, ...more }],
});
const overlay = (...resources) => ({ resources });
const SCAFFOLDING = { 'op/PROJECT': '', 'op/config/pod.yaml': pod, 'third_party/pod.yaml': pod };

describe('a search', () => {
  test.each([
    [
      'finds charts at any depth',
      { ...chartAt('a/b/c/web'), ...chartAt('My Chart', { name: 'other' }) },
      ['My Chart', 'a/b/c/web'],
    ],
    [
      'checks the manifests and kustomizations beside a chart, but not its examples',
      {
        ...chartAt('web', {}, { 'extra/pod.yaml': pod }),
        'config/pod.yaml': pod,
        'prod/kustomization.yaml': overlay('pod.yaml'),
        'prod/pod.yaml': pod,
        'examples/pod.yaml': pod,
      },
      ['config/pod.yaml', 'prod', 'web'],
    ],
    ['checks scaffolding where there is no chart', SCAFFOLDING, ['op/config/pod.yaml', 'third_party/pod.yaml']],
    ['passes over charts that are fixtures', { ...chartAt('web'), ...chartAt('pkg/testdata/bad') }, ['web']],
    [
      'takes a chart called docs for a chart',
      { ...chartAt('charts/docs'), ...chartAt('charts/web') },
      ['charts/docs', 'charts/web'],
    ],
    [
      'passes over examples and build tooling, even among charts',
      { ...chartAt('charts/web'), ...chartAt('charts/examples/demo'), ...chartAt('make/config/helper') },
      ['charts/web'],
    ],
    [
      'takes an overlay called test for an environment',
      { 'pod.yaml': pod, 'overlays/test/kustomization.yaml': overlay('pod.yaml'), 'overlays/test/pod.yaml': pod },
      ['overlays/test', 'pod.yaml'],
    ],
    ['takes an example chart if there is nothing else', chartAt('examples/web'), ['examples/web']],
    ['prefers manifests to a chart that is a fixture', { ...chartAt('test/web'), 'pod.yaml': pod }, ['pod.yaml']],
    ['looks past a library chart', { ...library('lib'), 'pod.yaml': pod }, ['pod.yaml']],
    ['leaves subcharts to their parent', { ...chartAt('web'), ...chartAt('web/charts/db') }, ['web']],
    ['leaves a file:// dependency to its parent', { ...chartAt('web', needs('db')), ...chartAt('db') }, ['web']],
    [
      'checks a dependency that its parent switches off',
      {
        ...chartAt('web', needs('db', { condition: 'db.on2' }), { 'values.yaml': 'db: {on2: false}' }),
        ...chartAt('db'),
      },
      ['db', 'web'],
    ],
    [
      'checks a dependency that has scenarios of its own',
      { ...chartAt('web', needs('db')), ...chartAt('db', {}, { 'ci/a-values.yaml': '' }) },
      ['db', 'web'],
    ],
    [
      'passes over folders for tests, docs and the like',
      Object.fromEntries(
        [
          'deploy',
          'test',
          'a/tests',
          'testdata',
          'pkg/test_files',
          'e2e',
          'docs',
          'examples',
          'hack',
          'vendor',
          '.github',
          'node_modules/x',
        ].map((folder) => [`${folder}/pod.yaml`, pod]),
      ),
      ['deploy/pod.yaml'],
    ],
    [
      'does not trip over unrelated YAML',
      {
        'pod.yml': pod,
        'mkdocs.yml': 'emoji: !!python/name:material.emoji\n',
        'broken.yaml': 'a: b: c',
        'skaffold.yaml': 'apiVersion: skaffold/v4\nkind: Config\n',
        'play.yaml': '- k8s:\n    apiVersion: v1\n    kind: Pod\n',
      },
      ['pod.yml'],
    ],
    [
      'honours .gitignore at every level',
      {
        '.gitignore': 'out/\n*.gen.yaml',
        'a/.gitignore': '!keep.gen.yaml',
        'out/a.yaml': pod,
        'a/b.gen.yaml': pod,
        'a/keep.gen.yaml': pod,
      },
      ['a/keep.gen.yaml'],
    ],
    [
      "honours the config's exclude",
      { '.arch-lint.yaml': 'exclude: [old]', ...chartAt('x/old'), ...chartAt('web') },
      ['web'],
    ],
    [
      'builds only the topmost kustomizations',
      {
        'base/kustomization.yaml': overlay('parts/pod.yaml'),
        'base/parts/pod.yaml': pod,
        'prod/kustomization.yml': overlay('../base'),
        'extra/kustomization.yaml': { apiVersion: 'kustomize.config.k8s.io/v1alpha1', kind: 'Component' },
        'loose.yaml': pod,
      },
      ['loose.yaml', 'prod'],
    ],
  ])('%s', async (_, files, expected) => {
    const report = await checkIn(project(files));
    expect(report.failures).toEqual([]);
    expect(sourcesOf(report).sort()).toEqual(expected);
  });

  test('counts what it skipped, such as the scaffolding beside a chart', async () => {
    const files = { ...chartAt('web'), ...chartAt('test/fake'), ...SCAFFOLDING, 'docs/other.yaml': 'a: 1' };
    const report = await checkIn(project(files));
    expect(sourcesOf(report)).toEqual(['web']);
    expect(notesOf(report)).toContain('Skipped 1 chart and 2 manifests (op, test, third_party)');
  });

  test('names a kustomization beside a chart that lacks its .env, and does not fail', async () => {
    const kustomization = { secretGenerator: [{ name: 'keys', envs: ['.env'] }] };
    const report = await checkIn(project({ ...chartAt('web'), 'local/kustomization.yaml': kustomization }));
    expect([sourcesOf(report), report.failures]).toEqual([['web'], []]);
    expect(report.notes).toMatchObject([{ source: 'local', message: expect.stringContaining('local/.env') }]);
  });

  test("takes neither a chart's values nor its post-renderer for a source, but a broken kustomization", async () => {
    const files = {
      'prod.yaml': { apiVersion: 'apps/v1', kind: 'Deployment', replicaCount: 2 },
      'post/kustomization.yaml': overlay('all.yaml'),
      'post/render': '#!/bin/sh\ncat > all.yaml\nkustomize build\n',
      'typo/kustomization.yaml': overlay('all.yaml'),
    };
    const { notes, failures } = await checkIn(project({ ...chartAt('web'), ...files }));
    expect(notes).toMatchObject([{ source: 'post' }, { source: 'prod.yaml' }]);
    expect(failures).toMatchObject([{ source: 'typo' }]);
  });

  test('checks a chart that git tracks in spite of .gitignore, and renders ignored subcharts', async () => {
    const folder = project({ '.gitignore': 'charts/\n', ...chartAt('charts/web'), ...chartAt('charts/scratch') });
    folder.git('init');
    folder.git('add', '--force', 'charts/web');
    const report = await checkIn(folder.write(chartAt('charts/web/charts/db')));
    expect([sourcesOf(report), podsOf(report)]).toEqual([['charts/web'], ['db', 'web']]);
  });

  test('from a subfolder minds the .gitignore above it, unless that ignores the folder itself', async () => {
    const folder = project({
      '.gitignore': 'old.yaml\nout\n',
      'a/old.yaml': pod,
      'a/new.yaml': pod,
      'out/b.yaml': pod,
    });
    expect(sourcesOf(await checkIn(folder, { paths: ['a', 'out'] }))).toEqual(['a/new.yaml', 'out/b.yaml']);
  });

  test('does not go round a loop of links', async () => {
    const folder = project({ 'a/pod.yaml': pod });
    symlinkSync('..', folder.path('a/up'));
    symlinkSync('self.yaml', folder.path('self.yaml'));
    expect(sourcesOf(await checkIn(folder))).toEqual(['a/pod.yaml']);
  });

  test('goes on past a broken chart', async () => {
    const folder = project({ ...chartAt('a', {}, { 'templates/x.yaml': '{{ fail "no licence" }}' }), ...chartAt('b') });
    const report = await checkIn(folder);
    expect(failureOf(report)).toMatchObject({ source: 'a', message: expect.stringContaining('no licence') });
    expect(podsOf(report)).toEqual(['b']);
  });
});

describe('a found file', () => {
  test.each([
    ['that is a template', pod.replace('amd64', '{{ arch }}'), 'placeholder'],
    ['with a shell variable', pod.replace(APP_IMAGE, '${REGISTRY}/app:1'), 'placeholder'],
    ['with a value for ytt', pod.replace(APP_IMAGE, '#@ data.values.image'), 'placeholder'],
    ['with words to replace', pod.replace(APP_IMAGE, '<your image>'), 'placeholder'],
  ])('%s is a note, and is checked when named', async (_, text, words) => {
    const folder = project({ 'good.yaml': pod, 'odd.yaml': text });
    const report = await checkIn(folder);
    expect([sourcesOf(report), report.failures]).toEqual([['good.yaml'], []]);
    const location = { file: 'odd.yaml', line: expect.any(Number) };
    expect(report.notes).toEqual([{ source: 'odd.yaml', location, message: expect.stringContaining(words) }]);
    expect(sourcesOf(await checkIn(folder, { paths: ['odd.yaml'] }))).toEqual(['odd.yaml']);
  });

  test('may have variables in its scripts', async () => {
    const text = pod.replace('name: main0', 'name: main0\n      args: ["echo ${HOME} $(POD) {{ x }}"]');
    expect(sourcesOf(await checkIn(project({ 'pod.yaml': text })))).toEqual(['pod.yaml']);
  });

  test('that is a patch is a note, unless it is whole', async () => {
    const partial = pod.replace(/image: .*/, 'tty: true');
    const report = await checkIn(
      project({ 'patches/a.yaml': partial, 'patch-job.yaml': pod, 'dispatch.yaml': partial }),
    );
    expect(sourcesOf(report)).toEqual(['dispatch.yaml', 'patch-job.yaml']);
    expect(report.notes).toMatchObject([{ source: 'patches/a.yaml' }]);
  });

  test.each([
    ['new/Chart.yaml', 'apiVersion: v2\nname: {{ cookiecutter.name }}\nversion: 1.0.0\n'],
    ['new/Chart.yaml', 'name: new # <b>\nversion: ${VERSION}\n'],
    ['new/kustomization.yaml', 'images:\n- {name: app, newTag: "${TAG}"}\n'],
    ['new/kustomization.yaml', 'resources: []\n{% if prod %}\n'],
  ])('%s that is unfinished makes its folder a note: %j', async (file, text) => {
    const report = await checkIn(project({ [file]: text, 'good.yaml': pod }));
    expect([sourcesOf(report), report.failures]).toEqual([['good.yaml'], []]);
    expect(report.notes).toMatchObject([{ source: 'new', location: { file, line: 2 } }]);
  });

  test("with one of Flux's variables makes its kustomization a note", async () => {
    const files = { 'app/kustomization.yaml': overlay('pod.yaml'), 'app/pod.yaml': pod.replace('amd64', '${ARCH}') };
    const report = await checkIn(project({ ...files, 'good.yaml': pod }));
    expect(sourcesOf(report)).toEqual(['good.yaml']);
    expect(report.notes).toMatchObject([{ source: 'app', location: { file: 'app/pod.yaml' } }]);
  });
});

describe('a named path', () => {
  const files = {
    '.gitignore': 'test\n',
    ...chartAt('web', {}, { 'values.yaml': '' }),
    ...library('lib'),
    'test/pod.yaml': pod,
    'empty/README.md': '',
  };

  test.each([
    ['is checked even if a search would skip it', ['test/pod.yaml'], ['test/pod.yaml']],
    ['inside a chart stands for the chart, once', ['web/templates/pod.yaml', 'web/values.yaml', 'web', '.'], ['web']],
    ['that is a library does not fail the others', ['lib', 'web'], ['web']],
  ])('%s', async (_, paths, expected) => {
    const report = await checkIn(project(files), { paths });
    expect([sourcesOf(report), report.failures]).toEqual([expected, []]);
  });

  test.each([
    ['empty', 'Found no chart, kustomization or manifest to check in empty'],
    ['absent', 'absent does not exist'],
    ['web/Chart.yaml/x', 'does not exist'],
    ['lib', 'library chart'],
  ])('with nothing to check fails: %s', async (path, words) => {
    expect(failureOf(await checkIn(project(files), { paths: [path] })).message).toContain(words);
  });
});
