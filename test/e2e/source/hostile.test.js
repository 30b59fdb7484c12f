import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, readdirSync, symlinkSync } from 'node:fs';
import { delimiter, dirname } from 'node:path';
import { gzipSync } from 'node:zlib';
import { refuseLinkLocal } from '../../../src/support/network/guard.ts';
import { CLI, project } from '../../support/project.js';
import { HELMS, toolPath } from '../../support/tools.js';
import { archive, chartAt, checkIn, failureOf, notesOf, pinnedPod, podsOf, serve, until } from './support.js';

const SECRET = 'hunter2';
const ENDLESS = '{{ range until 100000 }}{{ range until 100000 }}{{ end }}{{ end }}';
const chartWith = (files, metadata) => project(chartAt('web', metadata, files));
const refusalOf = async (folder, options) => failureOf(await checkIn(folder, { paths: ['web'], ...options }));

describe('a link', () => {
  const outside = () => project({ secret: `token: ${SECRET}\n`, ...chartAt('db') });
  const leak = '{{ fail (print (.Files.Get "data") .Values) }}';

  test.each([
    ['web/data', 'secret'],
    ['web/values.yaml', 'secret'],
    ['web/.helmignore', 'secret'],
    ['web/ci/a-values.yaml', 'secret'],
    ['web/charts/db', 'db'],
  ])('out of the repository is refused at %s', async (link, target) => {
    const folder = chartWith({ 'templates/leak.yaml': leak, 'ci/README': '', 'charts/.keep': '' });
    symlinkSync(outside().path(target), folder.path(link));
    const report = await checkIn(folder);
    expect(failureOf(report)).toMatchObject({
      location: { file: link },
      message: expect.stringContaining('outside the repository'),
    });
    expect(JSON.stringify(report)).not.toContain(SECRET);
  });

  test.each([
    ['a named chart', 'db', { paths: ['link'] }],
    ['a named manifest', 'secret', { paths: ['link'] }],
    ['a values file', 'secret', { paths: ['web'], values: ['link'] }],
  ])('out of the repository is refused as %s', async (_, target, options) => {
    const folder = chartWith();
    symlinkSync(outside().path(target), folder.path('link'));
    expect(failureOf(await checkIn(folder, options)).message).toContain('outside the repository');
  });

  test("into git's own files is refused, and a chart at the top cannot read them", async () => {
    const folder = project({ '.git/config': SECRET, ...chartAt('web') });
    symlinkSync('../.git/config', folder.path('web/data'));
    expect((await refusalOf(folder)).message).toContain("git's own files");

    const top = project({
      '.git/config': SECRET,
      ...chartAt('.', { name: 'top' }, { 'templates/a.yaml': '{{ fail (print "<" (.Files.Get ".git/config") ">") }}' }),
    });
    expect(failureOf(await checkIn(top))).toMatchObject({
      location: { file: 'templates/a.yaml' },
      message: expect.stringContaining('<>'),
    });
  });

  test('to another repository does not make that one the root', async () => {
    const [folder, other] = [project(), project(chartAt('.', { name: 'other' }))];
    for (const repository of [folder, other]) repository.git('init');
    symlinkSync(other.dir, folder.path('web'));
    expect((await refusalOf(folder)).message).toContain('outside the repository');
  });

  test('back to its own folder is refused', async () => {
    const folder = chartWith();
    symlinkSync('..', folder.path('web/templates/up'));
    expect((await refusalOf(folder)).message).toContain('leads back');
  });

  test('within the repository is followed, and one that Helm ignores is left alone', async () => {
    const folder = chartWith({ '.helmignore': '# tools\r\n.venv/\r\n', '.venv/keep': '' }).write({
      'shared.yaml': pinnedPod('shared'),
    });
    symlinkSync('../../shared.yaml', folder.path('web/templates/shared.yaml'));
    symlinkSync(outside().path('secret'), folder.path('web/.venv/python'));
    expect(podsOf(await checkIn(folder))).toEqual(['shared', 'web']);
  });
});

describe('a schema', () => {
  let server;
  beforeAll(async () => void (server = await serve((_, response) => response.end('{}'))));
  afterAll(() => server.close());

  test.each([
    ['refers to a URL', (url) => ({ 'values.schema.json': `{\n"$ref": "${url}"}` })],
    ['refers to a file', () => ({ 'values.schema.json': '{"properties": {"a": {"$ref": "other.json"}}}' })],
    ['hides the key in an escape', (url) => ({ 'values.schema.json': `{"\\u0024ref": "${url}"}` })],
    ['names a URL as its dialect', (url) => ({ 'values.schema.json': `{"$schema": "${url}"}` })],
    [
      'has it in a property called default',
      (url) => ({ 'values.schema.json': `{"properties": {"default": {"$ref": "${url}"}}}` }),
    ],
    [
      'points into a sample',
      (url) => ({ 'values.schema.json': `{"$ref": "#/default", "default": {"$ref": "${url}"}}` }),
    ],
    [
      'points to an id in a sample',
      (url) => ({ 'values.schema.json': `{"$ref": "#", "default": {"$id": "#", "$ref": "${url}"}}` }),
    ],
    ["is a subchart's", (url) => chartAt('charts/db', {}, { 'values.schema.json': `{"$ref": "${url}"}` })],
    [
      "is a packaged subchart's",
      (url) => ({ 'charts/db.tgz': archive(chartAt('db', {}, { 'values.schema.json': `{"$ref": "${url}"}` })) }),
    ],
  ])('that %s is skipped, with a note', async (_, filesFor) => {
    const report = await checkIn(chartWith(filesFor(`${server.url}/schema.json`)), { paths: ['web'], offline: false });
    expect(notesOf(report)).toMatch(/not checked against any schema: web\/.*values\.schema\.json:\d refers to /);
    expect(podsOf(report)).toContain('web');
    expect([report.failures, server.requests]).toEqual([[], []]);
  });

  test('of a file:// dependency is skipped too, and by Helm 3', async () => {
    const folder = chartWith({}, { dependencies: [{ name: 'db', version: '1.0.0', repository: 'file://../db' }] });
    folder.write(chartAt('db', {}, { 'values.schema.json': `{"$ref": "${server.url}/schema.json"}` }));
    const env = { PATH: dirname(toolPath('helm3')) + delimiter + process.env.PATH };
    const { stdout } = await folder.run(['web', '--offline', '--profile=arm64', '--format=json'], { env });
    expect([podsOf(JSON.parse(stdout)), server.requests]).toEqual([['db', 'web'], []]);
  });

  test.each(HELMS)('may refer to itself, speak of $ref, and have samples with one: %s', async (tool) => {
    const sample = { $schema: `${server.url}/a.json`, $ref: `${server.url}/b.json` };
    const schema = {
      $schema: 'http://json-schema.org/draft-07/schema#',
      description: 'Use "$ref": "file.json"',
      definitions: { any: {} },
      properties: {
        a: { $ref: '#/definitions/any' },
        $ref: { type: 'string' },
        b: { default: sample, examples: [sample] },
      },
    };
    const folder = chartWith({ 'values.schema.json': JSON.stringify(schema), 'values.yaml': 'b: {}' });
    const env = { PATH: dirname(toolPath(tool)) + delimiter + process.env.PATH };
    const { stdout } = await folder.run(['--offline', '--no-fixes', '--format=json'], { env });
    expect([podsOf(JSON.parse(stdout)), server.requests]).toEqual([['web'], []]);
  });
});

describe('an archive', () => {
  const limits = ['source-mib=1', 'source-files=50'];
  const many = Object.fromEntries(Array.from({ length: 60 }, (_, n) => [`db/${n}`, '']));
  const huge = archive({ ...chartAt('db'), 'db/zeros': Buffer.alloc(2 << 20) });

  test('is checked', async () => {
    const report = await checkIn(project({ 'db-1.0.0.tgz': archive(chartAt('db')) }), { paths: ['db-1.0.0.tgz'] });
    expect(report.findings).toMatchObject([{ rule: 'arch-mismatch', source: 'db-1.0.0.tgz' }]);
  });

  test('is rendered whole, whatever its .helmignore says', async () => {
    const folder = project({ 'db.tgz': archive(chartAt('db', {}, { '.helmignore': 'pod.yaml' })) });
    expect(podsOf(await checkIn(folder, { paths: ['db.tgz'] }))).toEqual(['db']);
  });

  test('that Helm ignores is never opened, not even to find a line or a fix', async () => {
    const folder = chartWith({ '.helmignore': 'db.tgz', 'charts/db.tgz': 'no archive' });
    const { findings } = await checkIn(folder, { fixes: true });
    const pin = findings.find(({ rule }) => rule === 'arch-mismatch');
    expect(folder.lineAt(pin.location)).toContain('kubernetes.io/arch');
  });

  test.each([
    ['climbs out', archive({ ...chartAt('db'), 'db/../../evil': '' }), 'leads out of the archive'],
    ['climbs out as on Windows', archive({ ...chartAt('db'), 'db\\..\\..\\evil': '' }), 'leads out of the archive'],
    ['has an absolute path', archive({ ...chartAt('db'), '/evil': '' }), 'leads out of the archive'],
    ['holds a link', archive({ ...chartAt('db'), 'db/data': { link: '../../x' } }), 'is a link'],
    ['explodes', huge, '--limit source-mib='],
    ['explodes one level down', archive({ ...chartAt('mid'), 'mid/charts/db.tgz': huge }), '--limit source-mib='],
    ['is compressed twice', gzipSync(huge), 'not a chart archive'],
    ['has too many files', archive({ ...chartAt('db'), ...many }), '--limit source-files='],
    ['is cut short', huge.subarray(0, 100), 'not a chart archive'],
    ['holds no chart', archive({ 'db/README': '' }), 'no Chart.yaml'],
  ])('that %s is refused, named or as a subchart', async (_, bytes, words) => {
    const folder = chartWith({ 'charts/db.tgz': bytes }).write({ 'db.tgz': bytes });
    for (const path of ['web', 'db.tgz']) {
      expect((await refusalOf(folder, { paths: [path], limits })).message).toContain(words);
    }
  });
});

describe('a limit', () => {
  test.each([
    ['render-seconds=0.5', ENDLESS],
    ['render-mib=1', '# {{ repeat 2000000 "x" }}'],
    ['memory-mib=150', '{{ range until 100000 }}{{ repeat 100000 "x" }}{{ end }}'],
  ])('stops a template: %s', async (limit, template) => {
    const { message } = await refusalOf(chartWith({ 'templates/a.yaml': template }), { limits: [limit] });
    expect(message).toContain(`--limit ${limit.split('=')[0]}=`);
  });

  const deep = `apiVersion: v1\nkind: Deep\nmetadata: {name: a}\nspec: ${'['.repeat(300)}${']'.repeat(300)}\n`;
  test.each([
    ['a template', chartAt('web', {}, { 'templates/a.yaml': deep }), 'web', 'yaml-depth=100', 'yaml-depth=400'],
    ['a manifest', { 'a.yaml': `${pinnedPod()}---\n${deep}` }, 'a.yaml', 'yaml-depth=100', 'yaml-depth=400'],
    [
      'a long stream',
      { 'a.yaml': `${pinnedPod()}${'---\na: 1\n'.repeat(9)}` },
      'a.yaml',
      'documents=5',
      'documents=20',
    ],
    ['a large file', { 'a.yaml': `${pinnedPod()}#${'x'.repeat(2 << 20)}` }, 'a.yaml', 'source-mib=1', 'source-mib=4'],
  ])('refuses %s until it is raised as the refusal says', async (_, files, path, limit, raised) => {
    const folder = project(files);
    expect((await refusalOf(folder, { paths: [path], limits: [limit] })).message).toContain(`--limit ${raised}.`);
    expect(podsOf(await checkIn(folder, { paths: [path], limits: [raised] }))).toEqual(['web']);
  });
});

describe('what looks like a flag', () => {
  test('is a path all the same', async () => {
    const folder = project({
      ...chartAt('--help', { name: 'web' }),
      '-o/kustomization.yaml': { resources: ['a.yaml'] },
      '-o/a.yaml': pinnedPod('k'),
    });
    expect(podsOf(await checkIn(folder, { paths: ['--help', '-o'] }))).toEqual(['k', 'web']);
  });

  test.each([
    ['releaseName', '--output-dir=out', 'release name'],
    ['namespace', '--output-dir=out', 'namespace'],
    ['set', ['--help'], '--set'],
  ])('is refused as the %s', async (option, value, words) => {
    expect((await refusalOf(chartWith(), { [option]: value })).message).toContain(words);
  });
});

// Judged as functions, with a resolver of the test's own: nothing is connected to.
describe("a repository's address", () => {
  const resolvingTo = (address) => (_host, _options, callback) => callback(null, [{ address, family: 4 }]);

  test.each([
    'http://169.254.169.254/latest',
    'https://user:password@169.254.169.254:8443',
    'oci://169.254.0.1/charts',
    'http://0xa9fea9fe/',
    'http://[fe80::1]/',
    'http://[::ffff:169.254.169.254]/',
    'ssh://git@169.254.169.254/repo',
    'http://metadata.google.internal./',
  ])('is refused: %s', async (address) => {
    await expect(refuseLinkLocal(address, resolvingTo('192.0.2.1'))).rejects.toThrow(/^(?!.*password).*link-local/);
  });

  test.each(['http://a\\@169.254.169.254/', 'http://[fe80::1%25eth0]/'])(
    'is refused if unclear: %s',
    async (address) => {
      await expect(refuseLinkLocal(address, resolvingTo('192.0.2.1'))).rejects.toThrow('not a valid address');
    },
  );

  test('is judged by what its name resolves to', async () => {
    await expect(refuseLinkLocal('https://charts.example', resolvingTo('169.254.1.1'))).rejects.toThrow('link-local');
    await expect(refuseLinkLocal('https://charts.example', resolvingTo('10.0.0.1'))).resolves.toBeUndefined();
  });
});

test.each(['SIGINT', 'SIGTERM'])('%s leaves no Helm, no scratch folder and no report behind', async (signal) => {
  const dependencies = [{ name: 'db', version: '1.0.0', repository: 'file://../db' }];
  const folder = chartWith({ 'templates/a.yaml': ENDLESS }, { dependencies }).write(chartAt('db'));
  const scratch = folder.path('tmp');
  mkdirSync(scratch);
  const before = readdirSync(folder.dir);
  const isRendering = () => execFileSync('ps', ['-A', '-ww', '-o', 'args'], { encoding: 'utf8' }).includes(scratch);

  const args = [CLI, 'web', '--offline', '--output', 'report.txt'];
  const child = spawn(process.execPath, args, { cwd: folder.dir, env: { ...process.env, TMPDIR: scratch } });
  await until(isRendering);
  child.kill(signal);
  await once(child, 'exit');

  expect(readdirSync(scratch)).toEqual([]);
  expect(readdirSync(folder.dir)).toEqual(before);
  await until(() => !isRendering());
});
