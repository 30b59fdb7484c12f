// What Flux's sources and references do to a release.
import { workload } from '../../support/project.js';
import {
  checked,
  configMap,
  findingsOf,
  fluxKustomization,
  fluxSource,
  helmRelease,
  namesOf,
  noteOf,
  OWN_SOURCE,
  REPO,
  repository,
} from './support.js';

test('a later document beats a targetPath, and a revision joins the version of the chart', async () => {
  const [target, document] = [
    { kind: 'ConfigMap', name: 'values', valuesKey: 'one', targetPath: 'note.a' },
    { kind: 'ConfigMap', name: 'values' },
  ];
  const byRevision = { spec: { chart: 'charts/web', sourceRef: OWN_SOURCE, reconcileStrategy: 'Revision' } };
  const folder = repository({
    'cluster/all.yaml': [
      configMap('values', { one: 'target', 'values.yaml': 'note: {a: document}' }),
      helmRelease('a', { valuesFrom: [target, document] }),
      helmRelease('b', { valuesFrom: [document, target], chart: byRevision }),
    ],
    'charts/web/templates/version.yaml': workload({
      name: 'z-{{ .Release.Name }}',
      pod: { containers: [{ args: ['v{{ .Chart.Version }}'] }] },
    }),
  });
  const [a, b, ...versions] = await checked(folder);
  expect([a, b].map(noteOf)).toEqual([{ a: 'document' }, { a: 'target' }]);
  expect(versions.flatMap(({ spec }) => spec.template.spec.containers[0].args)).toEqual([
    'v1.0.0',
    expect.stringMatching(/^v1\.0\.0\+\w{12}$/),
  ]);
});

test('what a source ignores, and an object that is marked Ignore, are not applied', async () => {
  const marked = { annotations: { 'kustomize.toolkit.fluxcd.io/ssa': 'Ignore' } };
  const sourceRef = { kind: 'GitRepository', name: 'ops', namespace: 'apps' };
  const folder = repository({
    'cluster/all.yaml': [
      fluxSource('GitRepository', 'ops', { url: REPO, ignore: '/apps/drafts/' }),
      fluxKustomization('apps', { path: './apps', sourceRef }),
    ],
    'apps/all.yaml': [workload({ name: 'kept' }), workload({ name: 'marked', metadata: marked })],
    'apps/drafts/app.yaml': workload({ name: 'draft' }),
  });
  expect(namesOf(await checked(folder, 'cluster'))).toEqual(['kept']);
});

test('a search passes over what Flux ignores in a folder that it deploys, unless that is named', async () => {
  const folder = repository({
    '.sourceignore': 'drafts/\n',
    'cluster/apps.yaml': fluxKustomization('apps', { path: './apps' }),
    'apps/kustomization.yaml': { resources: ['app.yaml'] },
    'apps/app.yaml': workload({ name: 'kept' }),
    'apps/drafts/app.yaml': workload({ name: 'draft' }),
    'apps/drafts/built/kustomization.yaml': { resources: ['app.yaml'] },
    'apps/drafts/built/app.yaml': workload({ name: 'built' }),
    'by-hand/drafts/app.yaml': workload({ name: 'by-hand' }),
    '.arch-lint.yaml': { exclude: ['charts'] },
  });
  expect(namesOf(await checked(folder, '.'))).toEqual(['by-hand', 'kept']);
  expect(namesOf(await checked(folder, 'apps/drafts'))).toEqual(['built', 'draft']);
});

test("a Kustomization that renames an image keeps the folder's tag", async () => {
  const images = (change) => [{ name: 'example.com/app', ...change }];
  const folder = repository({
    'cluster/apps.yaml': fluxKustomization('apps', { path: './apps', images: images({ newName: 'example.com/x86' }) }),
    'apps/app.yaml': workload(),
    'apps/kustomization.yaml': { resources: ['app.yaml'], images: images({ newTag: '2' }) },
  });
  const [{ spec }] = await checked(folder, 'cluster');
  expect(spec.template.spec.containers[0].image).toBe('example.com/x86:2');
});

test('a path in an included repository is named as unchecked', async () => {
  const report = await repository({
    'cluster/all.yaml': [
      fluxSource('GitRepository', 'ops', { url: REPO, include: [{ repository: { name: 'base' }, toPath: 'shared' }] }),
      fluxKustomization('a', {
        path: './shared/a',
        sourceRef: { kind: 'GitRepository', name: 'ops', namespace: 'apps' },
      }),
    ],
  }).check('cluster', '-p', 'amd64');
  expect(findingsOf(report, 'unchecked-release')).toMatchObject([
    { message: expect.stringContaining('includes from the GitRepository base') },
  ]);
});

test('an optional Secret is absent, unless an operator makes it', async () => {
  const taking = (name) => helmRelease(name, { valuesFrom: [{ kind: 'Secret', name, optional: true }] });
  const maker = {
    apiVersion: 'external-secrets.io/v1',
    kind: 'ExternalSecret',
    metadata: { name: 'made', namespace: 'apps' },
  };
  const { placements } = await repository({ 'cluster/all.yaml': [taking('absent'), taking('made'), maker] }).check(
    '-p',
    'amd64',
  );
  expect(placements.map(({ object, verdict }) => [object.name, verdict])).toEqual([
    ['absent', 'fits'],
    ['made', 'unknown'],
  ]);
});
