import { application, checked, configMap, fluxKustomization, helmRelease, noteOf, repository } from './support.js';

const noting = (a) => ({ values: { note: { a } } });
const notesIn = async (folder) => (await checked(folder)).map((workload) => noteOf(workload).a).sort();

test('a hub has one release for each cluster that it deploys to, with the values of that cluster', async () => {
  const files = ['dev', 'prod'].flatMap((name) => [
    [`hub/${name}.yaml`, fluxKustomization(name, { path: `./${name}`, kubeConfig: { secretRef: { name } } })],
    [`${name}/web.yaml`, helmRelease('web', { valuesFrom: [{ kind: 'ConfigMap', name: 'values' }] })],
    [`${name}/values.yaml`, configMap('values', { 'values.yaml': `note: {a: ${name}}` })],
  ]);
  expect(await notesIn(repository(Object.fromEntries(files)))).toEqual(['dev', 'prod']);
});

test('Applications of one name in two files are both checked, unless they are the same', async () => {
  const named = (a) => application('web', { path: 'charts/web', helm: { valuesObject: { note: { a } } } });
  const folder = repository({
    'argo/dev.yaml': named('dev'),
    'argo/prod.yaml': named('prod'),
    'argo/twin.yaml': named('dev'),
  });
  expect(await notesIn(folder)).toEqual(['dev', 'prod']);
});

test("each cluster's variables come from its own folder, and one may be called test", async () => {
  const postBuild = { substituteFrom: [{ kind: 'ConfigMap', name: 'vars' }] };
  const files = ['prod', 'test'].flatMap((name) => [
    [`clusters/${name}/apps.yaml`, fluxKustomization('apps', { path: './apps', postBuild })],
    [`clusters/${name}/vars.yaml`, configMap('vars', { NAME: name }, 'flux-system')],
  ]);
  const folder = repository({ ...Object.fromEntries(files), 'apps/web.yaml': helmRelease('web', noting('${NAME}')) });
  expect(await notesIn(folder)).toEqual(['prod', 'test']);
});
