import { resolveSettings } from '../../../src/config/resolve.ts';
import { render } from '../../../src/render/render.ts';
import { discover } from '../../../src/sources/discover.ts';
import { openSource } from '../../../src/sources/open.ts';
import { Copies } from '../../../src/support/scratch.ts';
import { project } from '../../support/project.js';
import { chartAt, pinnedPod } from './support.js';

/** The names of the objects that a source renders with one file edited, and that file as it is on disk afterwards. */
async function renderedWith(files, target, [file, text]) {
  const folder = project(files);
  const settings = await resolveSettings({ cwd: folder.dir, paths: [target], offline: true });
  const [source] = (await discover(settings)).sources;
  const { files: view } = await openSource(source, settings);
  const { releases } = await openSource(source, settings, view.with(new Map([[folder.path(file), text]])));
  const copies = new Copies();
  const objects = await render(releases[0], { kubeVersion: '1.34.0', apiVersions: [] }, { settings, copies });
  await copies.remove();
  return { names: objects.map(({ reference }) => reference.name).sort(), onDisk: file in files && folder.read(file) };
}

const dependencies = [{ name: 'db', version: '1.0.0', repository: 'file://../db' }];
const overlay = {
  'base/kustomization.yaml': { resources: ['pod.yaml'] },
  'base/pod.yaml': pinnedPod('old'),
  'prod/kustomization.yaml': { resources: ['../base'], namePrefix: 'prod-' },
};

test.each([
  ['a manifest', { 'app.yaml': pinnedPod('old') }, 'app.yaml', 'app.yaml', ['new']],
  ['a template', chartAt('web'), 'web', 'web/templates/pod.yaml', ['new']],
  ['a template that is yet to be made', chartAt('web'), 'web', 'web/templates/more.yaml', ['new', 'web']],
  [
    'a file:// dependency',
    { ...chartAt('web', { dependencies }), ...chartAt('db') },
    'web',
    'db/templates/pod.yaml',
    ['new', 'web'],
  ],
  ["an overlay's base", overlay, 'prod', 'base/pod.yaml', ['prod-new']],
])('an edit to %s shows in the render, and is not written', async (_, files, target, file, expected) => {
  const { names, onDisk } = await renderedWith(files, target, [file, pinnedPod('new')]);
  expect(names).toEqual(expected);
  expect(onDisk).toBe(files[file] ?? false);
});

test('the debug log says why a probe was lost, and is silent unless it is asked for', async () => {
  const folder = project(
    chartAt(
      'web',
      {},
      {
        'values.yaml': 'nodeSelector: {}\n',
        'templates/guard.yaml': '{{ if .Values.nodeSelector }}{{ fail "no selector here" }}{{ end }}',
      },
    ),
  );
  const args = ['web', '--offline', '--no-cache', '--profile', 'arm64'];
  expect((await folder.run(args, { env: { ARCH_LINT_DEBUG: '1' } })).stderr).toMatch(
    /debug: .*in vain.*no selector here/,
  );
  expect((await folder.run(args)).stderr).toBe('');
});
