// A declaration that its API would refuse or misread must not be checked with other values, or vanish.
import { toYaml } from '../../support/project.js';
import { application, helmRelease, repository } from './support.js';

const flux = (name, spec) => toYaml(helmRelease(name, spec));
const argo = (name, helm) => toYaml(application(name, { path: 'charts/web', helm }));
const helmfile = (lines) => `releases:\n  - name: web\n    chart: ../charts/web\n${lines}`;

/** A file, and a part of the line at fault. */
const SLIPS = {
  'lost-separator.yaml': [flux('a') + flux('b'), /apiVersion|kind|metadata|spec/],
  'values-as-text.yaml': [flux('c', { values: 'note: 1\n' }), 'values:'],
  'values-at-the-top.yaml': [`${flux('d')}values:\n  note: 1\n`, 'values:'],
  'values-not-indented.yaml': [`${flux('e')}  values:\n  nodeSelector: {a: b}\n`, 'nodeSelector'],
  'misspelt-field.yaml': [flux('f', { valueFrom: [] }), 'valueFrom'],
  'values-as-mapping.yaml': [argo('g', { values: { note: 1 } }), 'values:'],
  'object-as-text.yaml': [argo('h', { valuesObject: 'note: 1' }), 'valuesObject:'],
  'lower-case.yaml': [argo('i').replace('Application', 'application'), 'kind:'],
  'wrong-group.yaml': [flux('j').replace('helm.toolkit', 'source.toolkit'), 'apiVersion:'],
  'helmfile-mapping.yaml': [helmfile('    values:\n      note: 1\n'), 'values:'],
  'helmfile-indent.yaml': [helmfile('set:\n  - {name: a, value: b}\n'), 'set:'],
};

let folder, errors;
beforeAll(async () => {
  folder = repository(Object.fromEntries(Object.entries(SLIPS).map(([file, [text]]) => [`cluster/${file}`, text])));
  const { findings, failures } = await folder.check('cluster', '-p', 'amd64', '--no-fixes');
  errors = [...failures, ...findings.filter(({ level }) => level === 'error')];
});

test.each(Object.entries(SLIPS))('%s is an error on its line', (file, [, line]) => {
  const lines = errors.flatMap(({ location }) => (location?.file === `cluster/${file}` ? folder.lineAt(location) : []));
  expect(lines).toContainEqual(expect.stringMatching(line));
});
