import { spawn } from 'node:child_process';
import { readdirSync, symlinkSync } from 'node:fs';
import { project, toYaml, workload } from '../../support/project.js';
import { checkIn, failureOf, pinnedPod, podsOf, serve } from './support.js';

const build = (files, options) => checkIn(project(files), { paths: ['app'], ...options });

let server;
beforeEach(async () => {
  server = await serve((_, response) => response.end(pinnedPod('fetched')));
});
afterEach(() => server.close());

test.each(['app', 'app/kustomization.yaml'])("an overlay's patch is applied, named as %s", async (path) => {
  const files = {
    'base/kustomization.yaml': { resources: ['pod.yaml'] },
    'base/pod.yaml': workload({ kind: 'Pod', name: 'web' }),
    'app/kustomization.yaml': { resources: ['../base'], patches: [{ path: 'pin.yaml' }] },
    'app/pin.yaml': pinnedPod(),
  };
  expect((await build(files, { paths: [path] })).findings).toMatchObject([{ rule: 'arch-mismatch', source: 'app' }]);
});

test("Kustomize's error is passed on", async () => {
  const failure = failureOf(await build({ 'app/kustomization.yaml': { resources: ['absent.yaml'] } }));
  expect(failure).toMatchObject({
    location: { file: 'app/kustomization.yaml' },
    message: expect.stringContaining('absent.yaml'),
  });
});

test('a remote resource is fetched', async () => {
  const files = { 'app/kustomization.yaml': { resources: [`${server.url}/pod.yaml`] } };
  expect(podsOf(await build(files, { offline: false }))).toEqual(['fetched']);
});

/** Git's smart HTTP protocol, version 2, for one repository. */
function serveGit({ dir }) {
  return serve((request, response) => {
    const isGreeting = request.method === 'GET';
    const args = ['upload-pack', '--stateless-rpc', ...(isGreeting ? ['--advertise-refs'] : []), dir];
    const git = spawn('git', args, { env: { ...process.env, GIT_PROTOCOL: 'version=2' } });
    response.setHeader('content-type', `application/x-git-upload-pack-${isGreeting ? 'advertisement' : 'result'}`);
    request.pipe(git.stdin);
    git.stdout.pipe(response);
  });
}

test('a base in a git repository is fetched at its ref, and leaves no clone behind', async () => {
  const remote = project({ 'base/kustomization.yaml': { resources: ['pod.yaml'] }, 'base/pod.yaml': pinnedPod('old') });
  for (const command of ['init', 'add .', 'commit -m old', 'tag v1']) remote.git(...command.split(' '));
  remote.write({ 'base/pod.yaml': pinnedPod('new') }).git('commit', '-am', 'new');
  const { url, close } = await serveGit(remote);
  const folder = project({ 'kustomization.yaml': { resources: [`${url}/team/app.git//base?ref=v1`] }, 'tmp/keep': '' });
  const { stdout } = await folder.run(['--profile=arm64', '--format=json'], { env: { TMPDIR: folder.path('tmp') } });
  await close();
  expect(podsOf(JSON.parse(stdout))).toEqual(['old']);
  expect(readdirSync(folder.path('tmp'))).toEqual(['keep']);
});

const patcher = (path) => ({ apiVersion: 'builtin', kind: 'PatchTransformer', metadata: { name: 'p' }, path });

test.each([
  ['a resource', (url) => ({ 'app/kustomization.yaml': { resources: [url] } })],
  ['a field in other capitals', (url) => ({ 'app/kustomization.yaml': { Resources: [url] } })],
  [
    'a base',
    (url) => ({ 'app/kustomization.yaml': { bases: ['../b'] }, 'b/kustomization.yaml': { resources: [url] } }),
  ],
  ['a patch', (url) => ({ 'app/kustomization.yaml': { patches: [{ path: url }] } })],
  [
    'a generator',
    (url) => ({ 'app/kustomization.yaml': { configMapGenerator: [{ name: 'c', files: [`key=${url}`] }] } }),
  ],
  ['a transformer', (url) => ({ 'app/kustomization.yaml': { transformers: ['t.yaml'] }, 'app/t.yaml': patcher(url) })],
  ['an inline transformer', (url) => ({ 'app/kustomization.yaml': { transformers: [toYaml(patcher(url))] } })],
])('offline, a URL in %s is refused and never called', async (_, filesFor) => {
  const failure = failureOf(await build(filesFor(`${server.url}/pod.yaml`)));
  expect(failure).toMatchObject({
    location: { line: expect.any(Number) },
    message: expect.stringContaining('--offline'),
  });
  expect(server.requests).toEqual([]);
});

test.each([
  ['a path', (outside) => outside.dir, 'outside the repository'],
  ['a link', () => 'link', 'outside the repository'],
  ['a git repository on this machine', (outside) => `file://${outside.dir}`, 'Use a relative path'],
])('a base outside the repository is refused: %s', async (_, baseOf, words) => {
  const outside = project({ 'kustomization.yaml': { resources: ['pod.yaml'] }, 'pod.yaml': pinnedPod() });
  const folder = project({ 'app/kustomization.yaml': { resources: [baseOf(outside)] } });
  symlinkSync(outside.dir, folder.path('app/link'));
  const failure = failureOf(await checkIn(folder, { paths: ['app'], offline: false }));
  expect(failure).toMatchObject({
    location: { file: 'app/kustomization.yaml', line: 2 },
    message: expect.stringContaining(words),
  });
});

test('a plugin is not run', async () => {
  const kustomization = {
    generators: [toYaml({ apiVersion: 'example.com/v1', kind: 'Runner', metadata: { name: 'r' } })],
  };
  expect(failureOf(await build({ 'app/kustomization.yaml': kustomization })).message).toContain('arch-lint -');
});
