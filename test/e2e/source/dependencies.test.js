import { execFile } from 'node:child_process';
import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { request } from 'node:http';
import path from 'node:path';
import { promisify } from 'node:util';
import { startCraneRegistry } from '../image/support/crane.js';
import { project } from '../../support/project.js';
import { HELMS, toolPath } from '../../support/tools.js';
import { archive, chartAt, checkIn, failureOf, pinnedPod, podsOf, serve } from './support.js';

const LOGIN = `Basic ${btoa('reader:letmein')}`;
const local = (name, more) => ({ name, version: '1.0.0', repository: `file://../${name}`, ...more });
const webWith = (dependencies, files) => project(chartAt('web', { dependencies }, files));
const checkWeb = (folder) => checkIn(folder, { paths: ['web'] });

describe('a file:// dependency', () => {
  test('is built, with its own, outside the checkout; findings lead back to its folder', async () => {
    const folder = webWith([local('db'), local('db', { alias: 'second' })]).write({
      ...chartAt('db', { dependencies: [local('disk')] }),
      ...chartAt('disk'),
    });
    folder.git('init');
    folder.git('add', '.');
    const status = folder.git('status', '--porcelain', '--ignored');
    const report = await checkWeb(folder);
    expect(podsOf(report)).toEqual(['db', 'db', 'disk', 'disk', 'web']);
    expect(report.findings.map(({ location }) => location.file)).toContain('disk/templates/pod.yaml');
    expect(folder.git('status', '--porcelain', '--ignored')).toBe(status);
  });

  test('is left alone where charts/ has it, under any file name', async () => {
    const files = { 'charts/x.tgz': archive(chartAt('db')), ...chartAt('charts/y', { name: 'disk' }) };
    expect(podsOf(await checkWeb(webWith([local('db'), local('disk')], files)))).toEqual(['db', 'disk', 'web']);
  });

  test("is out of reach of its parent's .helmignore", async () => {
    const files = {
      '.helmignore': '\uFEFFold2.yaml\ndb/\nol[d]1.yaml\n',
      'templates/old2.yaml': pinnedPod('older'),
      'templates/old1.yaml': pinnedPod('old'),
      ...chartAt('db'),
    };
    expect(podsOf(await checkWeb(webWith([local('db', { repository: 'file://db' })], files)))).toEqual(['db', 'web']);
  });

  test('may be listed in requirements.yaml', async () => {
    const folder = project(
      chartAt('web', { apiVersion: 'v1' }, { 'requirements.yaml': { dependencies: [local('db')] } }),
    );
    expect(podsOf(await checkWeb(folder.write(chartAt('db'))))).toEqual(['db', 'web']);
  });

  test.each([
    ['is not there', () => local('absent'), 'holds no chart'],
    ['has another version', () => local('db', { version: '^2.0.0' }), 'holds db 1.0.0'],
    [
      'lies outside the repository',
      () => local('db', { repository: `file://${project(chartAt('db')).path('db')}` }),
      'outside the repository',
    ],
    ['is the chart itself', () => local('web'), 'depends on this chart in turn'],
    ['is named like a flag', () => local('--untar'), 'no name for a chart'],
    ['has no repository', () => ({ name: 'db', version: '1.0.0' }), 'not in charts/'],
  ])('that %s fails on its line', async (_, dependency, words) => {
    const failure = failureOf(await checkWeb(webWith([dependency()]).write(chartAt('db'))));
    expect(failure).toMatchObject({
      location: { file: 'web/Chart.yaml', line: 5 },
      message: expect.stringContaining(words),
    });
  });
});

/** A user with a Helm and a cache of their own. */
function newUser() {
  const { path: at } = project();
  const env = {
    ARCH_LINT_CACHE: at('cache'),
    HELM_CONFIG_HOME: at('config'),
    HELM_CACHE_HOME: at('helm'),
    HELM_DATA_HOME: at('data'),
    DOCKER_CONFIG: at('docker'),
  };
  return {
    env,
    helm: (args, cwd) => promisify(execFile)('helm', args, { cwd, env: { ...process.env, ...env } }),
    async check(folder, ...args) {
      const { stdout } = await folder.run(['--profile=arm64', '--no-fixes', '--format=json', ...args], { env });
      return JSON.parse(stdout);
    },
  };
}

describe.each(HELMS)('with %s', (tool) => {
  const original = process.env.PATH;
  let repository, registry, crane, user;

  beforeAll(async () => {
    process.env.PATH = path.dirname(toolPath(tool)) + path.delimiter + original;
    const shelf = project();
    for (const version of ['1.0.0', '1.1.0']) {
      const files = { 'templates/pod.yaml': pinnedPod(`db-${version}`) };
      shelf.write({ [`db-${version}.tgz`]: archive(chartAt('db', { version }, files)) });
    }
    const { helm } = newUser();
    await helm(['repo', 'index', shelf.dir]);
    repository = await serve(({ url, headers }, response) => {
      const file = shelf.path(url === '/tagged/index.yaml' ? 'tagged.yaml' : path.basename(url));
      if (url.startsWith('/private/') && headers.authorization !== LOGIN) response.writeHead(401).end();
      else if (existsSync(file)) response.end(readFileSync(file));
      else response.writeHead(404).end();
    });

    crane = await startCraneRegistry();
    registry = `oci://${crane.host}/charts`;
    for (const version of ['1.0.0', '1.1.0'])
      await helm(['push', `db-${version}.tgz`, registry, '--plain-http'], shelf.dir);
    const listed = (version) => ({ apiVersion: 'v2', name: 'db', version, urls: [`${registry}/db:${version}`] });
    shelf.write({ 'tagged.yaml': { apiVersion: 'v1', entries: { db: ['1.0.0', '1.1.0'].map(listed) } } });
  });

  beforeEach(() => {
    user = newUser();
    repository.requests.length = 0;
  });

  afterAll(async () => {
    process.env.PATH = original;
    crane.stop();
    await repository.close();
  });

  const db = (version, address = repository.url) => ({ name: 'db', version, repository: address });

  test.each([
    ['a chart repository that was never added', () => repository.url],
    ['a registry', () => registry],
    ['an index of tagged oci:// addresses', () => `${repository.url}/tagged`],
  ])("from %s comes the newest version in range, or the lock's", async (_, address) => {
    const folder = webWith([db('>=1.0.0, <2', address())]);
    expect(podsOf(await user.check(folder))).toEqual(['db-1.1.0', 'web']);
    folder.write({ 'web/Chart.lock': { dependencies: [db('1.0.0', address())] } });
    expect(podsOf(await user.check(folder))).toEqual(['db-1.0.0', 'web']);
    expect(readdirSync(folder.path('web')).sort()).toEqual(['Chart.lock', 'Chart.yaml', 'templates']);
    expect(existsSync(path.join(user.env.HELM_CONFIG_HOME, 'repositories.yaml'))).toBe(false);
  });

  test("a private repository is read with the user's login, by address or by name", async () => {
    const address = `${repository.url}/private`;
    expect(failureOf(await user.check(webWith([db('1.0.0', address)]))).message).toMatch(/401[^]*helm repo add/);
    await user.helm(['repo', 'add', 'ours', address, '--username=reader', '--password=letmein']);
    expect(podsOf(await user.check(webWith([db('1.0.0', address)])))).toEqual(['db-1.0.0', 'web']);
    expect(podsOf(await user.check(webWith([db('1.1.0', '@ours')])))).toEqual(['db-1.1.0', 'web']);
  });

  test("a private registry is read with the user's login", async () => {
    const gate = await serve((incoming, response) => {
      const { url, method, headers } = incoming;
      if (headers.authorization !== LOGIN) response.writeHead(401, { 'www-authenticate': 'Basic realm="tests"' }).end();
      else
        request(`http://${new URL(registry).host}${url}`, { method, headers }, (reply) =>
          reply.pipe(response.writeHead(reply.statusCode, reply.headers)),
        ).end();
    });
    try {
      const { host } = new URL(gate.url);
      const folder = webWith([db('1.0.0', `oci://${host}/charts`)]);
      expect(failureOf(await user.check(folder)).message).toContain('helm registry login');
      await user.helm(['registry', 'login', host, '--plain-http', '--username=reader', '--password=letmein']);
      expect(podsOf(await user.check(folder))).toEqual(['db-1.0.0', 'web']);
    } finally {
      await gate.close();
    }
  });

  test('an oci:// chart is checked, and its findings have no file', async () => {
    const { findings } = await user.check(project(), `${registry}/db:1.0.0`);
    expect(findings).toMatchObject([
      { rule: 'arch-mismatch', source: `${registry}/db:1.0.0`, object: { name: 'db-1.0.0' } },
    ]);
    expect(findings[0].location).toBeUndefined();
    expect(failureOf(await user.check(project(), `${registry}/db:9.0.0`)).message).toContain('Cannot pull this chart');
  });

  if (tool !== 'helm') return;

  test('the findings of an oci:// chart are old if the base names the same address', async () => {
    const config = (version) => ({ '.arch-lint.yaml': { sources: [`${registry}/db:${version}`] } });
    const folder = project(config('1.0.0'));
    folder.commitAll();
    expect((await user.check(folder, '--base=HEAD')).summary).toMatchObject({ errors: 0, preexisting: 1 });
    expect((await user.check(folder.write(config('1.1.0')), '--base=HEAD')).summary).toMatchObject({ errors: 1 });
  });

  test('a lock that the chart has outgrown is refused', async () => {
    const folder = webWith([db('1.1.0')], { 'Chart.lock': { dependencies: [db('1.0.0')] } });
    expect(failureOf(await user.check(folder)).message).toContain('helm dependency update');
  });

  test('charts share one download, which later runs find in the cache', async () => {
    const folder = webWith([db('1.0.0')]).write(chartAt('api', { dependencies: [db('1.0.0')] }));
    const downloads = () => repository.requests.filter((url) => url.endsWith('.tgz')).length;
    expect(failureOf(await user.check(folder, 'web', '--offline')).message).toContain('without --offline');
    expect(repository.requests).toEqual([]);
    await user.check(folder);
    expect(podsOf(await user.check(folder, 'web', '--offline'))).toEqual(['db-1.0.0', 'web']);
    expect(downloads()).toBe(1);
    await user.check(folder, 'web', '--no-cache');
    expect(downloads()).toBe(2);
  });

  test('parallel runs share the cache, and a damaged entry is rebuilt', async () => {
    const folder = webWith([db('1.0.0')]);
    const reports = await Promise.all([1, 2, 3].map(() => user.check(folder)));
    const shelf = path.join(user.env.ARCH_LINT_CACHE, 'charts');
    const [entry, ...others] = readdirSync(shelf).map((name) => path.join(shelf, name));
    const whole = readFileSync(entry);
    writeFileSync(entry, whole.subarray(0, -20));
    reports.push(await user.check(folder));
    expect(reports.map(podsOf)).toEqual(Array(4).fill(['db-1.0.0', 'web']));
    expect([readFileSync(entry), others]).toEqual([whole, []]);
  });
});
