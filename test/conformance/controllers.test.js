// Generated releases, rendered by us and by the real helmfile and flux.
import fc from 'fast-check';
import { checked, fluxKustomization, printedBy, repository } from '../e2e/gitops/support.js';
import { workload } from '../support/project.js';
import { toolPath } from '../support/tools.js';
import { COUNT, maybe, oneOf, sample } from './generated.js';

beforeAll(() => ['flux', 'helmfile'].forEach(toolPath), 900_000);

const some = (arbitrary) => maybe(fc.array(arbitrary, { minLength: 1, maxLength: 3 }));
const RELEASES = Math.ceil(COUNT / 8);

function expectSame(what, ours, theirs) {
  expect(ours).toEqual(theirs);
  process.stdout.write(`${what}: ${theirs.length} workloads agree\n`);
}

test.each([undefined, 'over'])(
  'the releases of a helmfile with the namespace %s',
  async (namespace) => {
    const scalar = oneOf('', 'text', 'yes', '007', '1.10', 5, 1.5, true, false, 'null', 'a,b', '{a}', 'a=b', 'a b');
    const note = fc.dictionary(oneOf('a', 'b', 'c'), fc.oneof(scalar, oneOf(null, { d: 1 }, ['x'])), { maxKeys: 3 });
    const name = oneOf('note.a', 'note.b', 'note.list[1]', 'note.deep.er', String.raw`note.dot\.ted`);
    const assignment = fc.oneof(
      { arbitrary: fc.record({ name, value: scalar }), weight: 3 },
      fc.record({ name: oneOf('note.many'), values: fc.array(oneOf('x', 'y,z', 3), { minLength: 1, maxLength: 3 }) }),
    );
    const release = fc.record({
      namespace: oneOf('blue', 'green'),
      installed: oneOf(undefined, undefined, undefined, true, false),
      values: some(fc.oneof(fc.record({ note }), oneOf('one.yaml', 'two.yaml'))),
      set: some(assignment),
      setString: some(assignment),
    });
    const releases = sample(release, namespace ? 3 : RELEASES).map((own, index) => ({
      name: `r${index}`,
      chart: './charts/web',
      ...own,
    }));
    const folder = repository({
      'one.yaml': 'note: {a: yes, b: 010, c: 1e3}\n',
      'two.yaml': 'note: {a: null, c: {e: 2}}\n',
      'helmfile.yaml': { namespace, releases },
    });
    expectSame('helmfile', await checked(folder), printedBy(folder, 'helmfile', 'template', '--skip-deps'));
  },
  900_000,
);

test("Flux's Kustomizations, with their variables", async () => {
  const form = oneOf(
    ...['', ':=other', ':-other', '=other', ':2', ':2:3', ':0:40', '^', '^^', ',', ',,', ':=${second}'],
    ...[
      '#*-',
      '##*-',
      '%-*',
      '%%-*',
      '#b?ue',
      '#[a-c]',
      '#*',
      ':1:x',
      '/e/E',
      '//e/E',
      '/#blue/red',
      '/%een/ay',
      '//-/',
    ],
  );
  const variable = fc.oneof(
    { arbitrary: fc.tuple(oneOf('first', 'second', 'empty'), form).map((own) => `\${${own.join('')}}`), weight: 4 },
    oneOf('${absent:=other}', '${#first}', '$first', '$${first}', '$$', '$(first)'),
  );
  const replicas = fc.integer({ min: 2, max: 9 }).map((value) => ({
    target: { kind: 'Deployment' },
    patch: `- {op: add, path: /spec/replicas, value: ${value}}`,
  }));
  const images = maybe(
    oneOf({ newName: 'example.com/x86' }, { newTag: '2' }, { digest: `sha256:${'0'.repeat(64)}` }).map((own) => [
      { name: 'example.com/app', ...own },
    ]),
  );
  const edits = { namePrefix: maybe(oneOf('a-', 'b-')), nameSuffix: maybe(oneOf('-y', '-z')), patches: some(replicas) };
  const substitute = { first: 'blue-Green-seen', second: 'Red', empty: '' };
  const cases = sample(
    fc.record({
      args: fc.array(
        variable.map((text) => `x${text}x`),
        { minLength: 4, maxLength: 8 },
      ),
      own: maybe(fc.record({ ...edits, namespace: maybe(oneOf('own')) })),
      spec: fc.record({
        ...edits,
        images,
        targetNamespace: maybe(oneOf('target')),
        postBuild: oneOf({ substitute }, { substitute }, { substitute }, undefined),
      }),
    }),
    RELEASES,
  );
  const files = cases.flatMap(({ args, own, spec }, index) => [
    [`children/${index}.yaml`, fluxKustomization(`k${index}`, { path: `./apps/${index}`, ...spec })],
    [`apps/${index}/app.yaml`, workload({ name: `app${index}`, pod: { containers: [{ args }] } })],
    [`apps/${index}/kustomization.yaml`, own && { resources: ['app.yaml'], ...own }],
  ]);
  const root = fluxKustomization('root', { path: './children' });
  const folder = repository({ 'cluster/root.yaml': root, ...Object.fromEntries(files) });
  const build = 'build kustomization root --path children --kustomization-file cluster/root.yaml --dry-run -r';
  const sources = ['--local-sources', 'GitRepository/flux-system/flux-system=.'];
  expectSame('flux', await checked(folder, 'cluster'), printedBy(folder, 'flux', ...build.split(' '), ...sources));
}, 900_000);
