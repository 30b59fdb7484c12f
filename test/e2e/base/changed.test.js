import { execFileSync } from 'node:child_process';
import { rmSync, symlinkSync } from 'node:fs';
import { ARM_CLUSTER, PINNED, placedChart } from '../../support/charts.js';
import { check } from '../../support/library.js';
import { chartYaml, lock, project, workload } from '../../support/project.js';

const CONFIG = {
  profiles: ['amd64'],
  policies: [],
  sources: [
    'plain',
    'parent',
    'reader',
    'overlay',
    'app.yaml',
    { path: 'shared', values: ['values/all.yaml'] },
    { path: 'edge', profiles: ['clusters/pi.yaml'] },
  ],
};
const ALL = ['plain', 'parent', 'reader', 'overlay', 'app.yaml', 'shared', 'edge'];
const LOCAL = { dependencies: [{ name: 'common', version: '1.0.0', repository: 'file://../common' }] };
const CONFIG_MAP = 'apiVersion: v1\nkind: ConfigMap\nmetadata: {name: notes}\n';

const changed = ({ dir }, options) => check({ cwd: dir, changed: 'HEAD', offline: true, fixes: false, ...options });
const names = ({ sources }) => sources.map(({ name }) => name);

describe('in a repository of many sources', () => {
  let folder;
  beforeAll(() => {
    folder = project({
      '.arch-lint.yaml': CONFIG,
      'README.md': 'Charts\n',
      ...placedChart('plain'),
      'plain/README.md': 'Plain\n',
      'plain/templates/notes.yaml': CONFIG_MAP,
      ...placedChart('parent', {}, LOCAL),
      'common/Chart.yaml': chartYaml('common', { type: 'library' }),
      'common/templates/_a.tpl': '',
      ...placedChart('reader'),
      'reader/README.md': 'Reader\n',
      'reader/templates/notes.yaml': `${CONFIG_MAP}data: {text: {{ .Files.Get "README.md" | quote }} }\n`,
      'linked.yaml': CONFIG_MAP,
      ...placedChart('shared'),
      'values/all.yaml': {},
      ...placedChart('edge'),
      'clusters/pi.yaml': { extends: 'small.yaml' },
      'clusters/small.yaml': ARM_CLUSTER,
      'overlay/kustomization.yaml': { resources: ['../base'] },
      'base/kustomization.yaml': { resources: ['web.yaml'] },
      'base/web.yaml': workload(),
      'app.yaml': workload(),
    });
    symlinkSync('../../linked.yaml', folder.path('shared/templates/linked.yaml'));
    folder.commitAll();
  });
  afterEach(() => {
    folder.git('reset', '-q', '--hard');
    folder.git('clean', '-qfd');
  });

  test.each([
    ['README.md', []],
    ['plain/README.md', []],
    ['reader/README.md', ['reader']],
    ['plain/values.yaml', ['plain']],
    ['common/templates/_a.tpl', ['parent']],
    ['values/all.yaml', ['shared']],
    ['linked.yaml', ['shared']],
    ['base/web.yaml', ['overlay']],
    ['app.yaml', ['app.yaml']],
    ['clusters/small.yaml', ['edge']],
    ['arch-lint.lock.yaml', ALL],
    ['.arch-lint.yaml', ALL],
  ])('an edit of %s checks %j', async (file, expected) => {
    const report = await changed(folder.write({ [file]: `${folder.read(file)}\n` }));
    expect(names(report)).toEqual(expected);
    expect(report.summary).toMatchObject({ unchanged: ALL.length - expected.length, exitCode: 0 });
  });

  test.each([
    ['plain/templates/notes.yaml', ['plain']],
    ['base/web.yaml', ['overlay']],
    ['linked.yaml', ['shared']],
    ['arch-lint.lock.yaml', ALL],
  ])('deleting %s checks %j', async (file, expected) => {
    rmSync(folder.path(file));
    expect(names(await changed(folder))).toEqual(expected);
  });

  test('a file that is not yet committed counts', async () => {
    expect(names(await changed(folder.write({ 'plain/ci/new-values.yaml': PINNED })))).toEqual(['plain']);
  });

  test('a run that is left empty says so, and shows no tick', async () => {
    const run = async (format) => (await folder.run(['--changed', 'HEAD', '--offline', '--format', format])).stdout;
    expect(await run('text')).toBe(
      'Nothing was checked: no source reads a changed file (7 unchanged sources left out).\n',
    );
    expect(await run('markdown')).toMatch(/^## ➖ arch-lint: no source changed, so nothing was checked\n/);
  });

  test('a commit that is not there leaves nothing out', async () => {
    const report = await changed(folder, { changed: 'origin/main', paths: ['app.yaml'] });
    expect(names(report)).toEqual(['app.yaml']);
    expect(report.notes).toEqual([{ message: expect.stringContaining('origin/main is not in this checkout') }]);
  });
});

test('a file:// dependency counts even where it was packaged into charts/', async () => {
  const folder = project({
    '.gitignore': '*.tgz\n',
    ...placedChart('parent', {}, LOCAL),
    ...placedChart('common'),
  }).commitAll();
  execFileSync('helm', ['package', 'common', '--destination', 'parent/charts'], { cwd: folder.dir });
  expect(names(await changed(folder, { paths: ['parent'] }))).toEqual([]);
  folder.write({ 'common/values.yaml': PINNED });
  expect(names(await changed(folder, { paths: ['parent'] }))).toEqual(['parent']);
});

test('a chart whose dependency cannot be fetched is left out until it changes', async () => {
  const dependencies = [{ name: 'db', version: '1.0.0', repository: 'https://charts.example.com' }];
  const folder = project(placedChart('web', {}, { dependencies })).commitAll();
  expect((await changed(folder)).summary).toMatchObject({ unchanged: 1, exitCode: 0 });
  expect((await changed(folder.write({ 'web/values.yaml': PINNED }))).summary).toMatchObject({
    unchanged: 0,
    exitCode: 2,
  });
});

test('what git cannot vouch for is always checked: an ignored file, and standard input', async () => {
  const folder = project({
    '.gitignore': 'out.yaml\n',
    'out.yaml': workload(),
    'arch-lint.lock.yaml': lock(),
  }).commitAll();
  const report = await changed(folder, { paths: ['out.yaml', '-'], stdin: folder.read('out.yaml') });
  expect(names(report)).toEqual(['out.yaml', '-']);
});
