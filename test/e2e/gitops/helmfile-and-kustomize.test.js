import { existsSync } from 'node:fs';
import { toolPath } from '../../support/tools.js';
import { checked, findingsOf, printedBy, repository } from './support.js';

beforeAll(() => toolPath('helmfile'), 900_000);

const FILES = { 'one.yaml': { note: { b: 'one', c: 'one' } }, 'two.yaml': { note: { d: 'two' } } };

describe('a helmfile', () => {
  const web = { name: 'web', namespace: 'blue', chart: './charts/web' };

  test('gives the workloads that helmfile gives', async () => {
    const releases = [
      {
        ...web,
        values: ['one.yaml', { note: { c: 'inline', d: 'inline' } }, 'two.yaml'],
        set: [
          { name: 'note.b', value: 5 },
          { name: 'note.e', values: ['x', 'y'] },
        ],
      },
      { ...web, name: 'gone', installed: false },
    ];
    const folder = repository({ ...FILES, 'helmfile.yaml': { releases } });
    expect(await checked(folder)).toEqual(printedBy(folder, 'helmfile', 'template', '--skip-deps'));
  });

  test('leaves a reference to a vault unknown, and a default template unchecked', async () => {
    const values = [{ nodeSelector: { 'kubernetes.io/arch': 'ref+vault://nodes#/arch' } }];
    const report = await repository({
      'vault.yaml': { releases: [{ ...web, values }] },
      'inherits.yaml': {
        templates: { base: { values } },
        defaultInherit: 'base',
        releases: [{ ...web, name: 'heir' }],
      },
    }).check('-p', 'amd64');
    expect(report.placements).toMatchObject([{ object: { name: 'web' }, verdict: 'unknown' }]);
    expect(report.findings).toMatchObject([{ message: expect.stringMatching(/heir was not checked.*defaultInherit/) }]);
  });

  test('runs none of its hooks', async () => {
    const hooks = [{ events: ['prepare'], command: 'touch', args: ['ran'] }];
    const folder = repository({ 'helmfile.yaml': { hooks, releases: [{ ...web, hooks }] } });
    expect(await checked(folder)).toHaveLength(1);
    expect(existsSync(folder.path('ran'))).toBe(false);
  });

  test('that is a template is named as unchecked, on the line that makes it one', async () => {
    const report = await repository({ 'helmfile.yaml.gotmpl': 'releases:\n  - name: {{ env "NAME" }}\n' }).check(
      '-p',
      'amd64',
    );
    expect(findingsOf(report, 'unchecked-release')).toMatchObject([
      { location: { file: 'helmfile.yaml.gotmpl', line: 2 } },
    ]);
  });
});

describe("a kustomization's helmCharts give the workloads that kustomize gives", () => {
  const valuesInline = { note: { a: 'inline', c: 'inline', d: 'inline' } };

  test.each([
    ['with inline values', { valuesInline }],
    ['with inline values over a file', { valuesInline, valuesFile: 'base.yaml', additionalValuesFiles: ['two.yaml'] }],
    ['with a file over inline values', { valuesInline, valuesFile: 'base.yaml', valuesMerge: 'merge' }],
    ['with inline values in the place of a file', { valuesInline, valuesFile: 'base.yaml', valuesMerge: 'replace' }],
  ])('%s', async (_, entry) => {
    const patches = [{ target: { kind: 'Deployment' }, patch: '- {op: add, path: /spec/replicas, value: 3}' }];
    const helmCharts = [{ name: 'web', releaseName: 'shop', namespace: 'blue', ...entry }];
    const folder = repository({
      'base.yaml': FILES['one.yaml'],
      'two.yaml': FILES['two.yaml'],
      'kustomization.yaml': { namePrefix: 'a-', helmCharts, patches },
    });
    expect(await checked(folder)).toEqual(printedBy(folder, 'kustomize', 'build', '--enable-helm', '.'));
  });
});
