import { readFileSync, symlinkSync } from 'node:fs';
import path from 'node:path';
import { Command } from 'commander';
import { parse } from 'yaml';
import { addCheckOptions } from '../../../src/hosts/cli/options.ts';
import { readInputs } from '../../../src/hosts/github/inputs.ts';
import { chartYaml, toYaml } from '../../support/project.js';
import { PROJECT } from '../../support/tools.js';
import { stopServers } from './support/github.js';
import { BROKEN, CLEAN, lineOfPin, pinned, pullRequest } from './support/runner.js';

afterAll(stopServers);

const read = (file) => readFileSync(path.join(PROJECT, file), 'utf8');
const NO_TOKEN = { 'github-token': '' };

describe('the inputs', () => {
  const { inputs } = parse(read('action.yml'));

  function readWith(values) {
    const variables = Object.entries(values).map(([name, value]) => [`INPUT_${name.toUpperCase()}`, value]);
    Object.assign(process.env, Object.fromEntries(variables));
    try {
      return readInputs();
    } finally {
      for (const [name] of variables) delete process.env[name];
    }
  }

  test('mirror every option of the command, and have no default that would override the config', () => {
    const plurals = {
      profile: 'profiles',
      arch: 'arches',
      taint: 'taints',
      'arch-table': 'arch-tables',
      limit: 'limits',
      changed: 'only-changed',
    };
    const options = addCheckOptions(new Command()).options.map(({ long }) => long.replace(/^--(no-)?/, ''));
    for (const option of options)
      expect(inputs[plurals[option] ?? option]).toEqual({ description: expect.any(String) });
    expect(readWith({}).check).toEqual({});
  });

  test.each(Object.keys(inputs))('%s is read', (name) => {
    expect(readWith({ [name]: name === 'fail-on' ? 'never' : 'true' })).not.toEqual(readWith({}));
  });

  test('take lists by line or comma, but values to set by line alone', () => {
    const { check } = readWith({ paths: 'a, b\r\n\n c \n', set: 'x={1,2}\ny=3', fixes: 'False' });
    expect(check).toEqual({ paths: ['a', 'b', 'c'], set: ['x={1,2}', 'y=3'], fixes: false });
  });
});

test('with no token, it annotates, sums up, sets outputs and leaves the checkout alone', async () => {
  const { github, commits, run } = await pullRequest();
  const result = await run(NO_TOKEN, { persist: true });
  const line = lineOfPin(pinned());
  expect(result).toMatchObject({ status: 1, outputs: { errors: '1', warnings: '0' }, warnings: [] });
  expect(result.annotations).toMatchObject([{ command: 'error', file: 'app.yaml', line: String(line) }]);
  expect(result.report.findings).toMatchObject([{ rule: 'arch-mismatch' }]);
  expect(result.summary).toContain(`${github.url}/org/charts/blob/${commits.merge}/app.yaml#L${line}`);
  expect(github.requests).toEqual([]);
  expect(result.workspace.git('status', '--porcelain')).toBe('');
});

test("the config's fail-on holds unless the input is given", async () => {
  const { run } = await pullRequest({ head: { ...BROKEN, '.arch-lint.yaml': { failOn: 'never' } } });
  expect((await run(NO_TOKEN)).status).toBe(0);
  expect((await run({ ...NO_TOKEN, 'fail-on': 'error' })).status).toBe(1);
});

test.each([
  ['a flag that is neither true nor false', { offline: 'yes' }, 'The input offline cannot be "yes"'],
  ['an unknown level', { 'fail-on': 'warn' }, 'The input fail-on cannot be "warn"'],
  ['an unknown preset', { profiles: 'arm46' }, 'arm46'],
  ['standard input', { paths: '-' }, 'no standard input'],
  ['a SARIF file that cannot be written', { 'sarif-file': 'app.yaml/out.sarif' }, 'Cannot write the sarif-file'],
])('%s is exit 2, with one annotation', async (_, inputs, says) => {
  const { run } = await pullRequest({ head: CLEAN });
  const { status, annotations, summary } = await run({ ...NO_TOKEN, ...inputs });
  expect(status).toBe(2);
  expect(annotations).toMatchObject([{ command: 'error', message: expect.stringContaining(says) }]);
  expect(summary).toContain(says);
});

test("a chart that does not render is exit 2, Helm's words stay text, and the other sources are reported", async () => {
  const template = '# a comment\n{{ fail "no\\n::add-mask::a\\n##[stop-commands]b" }}\n';
  const { run } = await pullRequest({
    head: { ...BROKEN, 'db/Chart.yaml': chartYaml('db'), 'db/templates/a.yaml': template },
  });
  const { status, commands } = await run({ ...NO_TOKEN, paths: 'db, app.yaml' }, { persist: true });
  expect(status).toBe(2);
  expect(commands).toMatchObject([
    { command: 'error', file: 'db/templates/a.yaml', line: '2' },
    { command: 'error', file: 'app.yaml' },
  ]);
});

describe('sarif-file', () => {
  test('is written although the step fails', async () => {
    const { workspace, status } = await (await pullRequest()).run({ ...NO_TOKEN, 'sarif-file': 'out/a.sarif' });
    expect([status, JSON.parse(workspace.read('out/a.sarif')).runs[0].results.length]).toEqual([1, 1]);
  });

  test("keeps the base's findings under only-new, since code scanning closes what an upload lacks", async () => {
    const { run } = await pullRequest({ base: BROKEN, head: { 'notes.txt': 'a' } });
    const { workspace, status } = await run({ 'only-new': true, 'sarif-file': 'a.sarif' });
    expect(status).toBe(0);
    expect(JSON.parse(workspace.read('a.sarif')).runs[0].results).toMatchObject([
      { ruleId: 'arch-mismatch', locations: [{ physicalLocation: { region: { startLine: lineOfPin(pinned()) } } }] },
    ]);
  });

  test("does not follow a pull request's link", async () => {
    const { origin, push, run } = await pullRequest();
    symlinkSync('.git/config', origin.path('a.sarif'));
    push({});
    const { workspace, status } = await run({ ...NO_TOKEN, 'sarif-file': 'a.sarif' });
    expect([status, workspace.read('.git/config')]).toEqual([2, expect.stringContaining('[core]')]);
  });
});

describe('an annotation', () => {
  const text = toYaml(pinned());
  const header = '# one\n# two\n# three\n';
  const line = lineOfPin(pinned());

  test.each([
    ['added lines above it', { 'app.yaml': `# zero\n${header}${text}` }, { line: String(line + 3) }],
    ['removed lines above it', { 'app.yaml': text }, { line: String(line + 3) }],
    ['renamed the file', { 'app.yaml': null, 'b é.yaml': `# zero\n${header}${text}` }, { line: String(line + 3) }],
    ['wrote that very line', { 'app.yaml': header + text.replace('amd64', 's390x') }, { line: undefined }],
  ])("has the head's place although the base branch %s", async (_, later, place) => {
    const { run } = await pullRequest({ base: { 'app.yaml': header + text }, head: { 'notes.txt': 'a' }, later });
    const { annotations } = await run(NO_TOKEN, { persist: true });
    expect(annotations.map(({ file, line }) => ({ file, line }))).toEqual([{ file: 'app.yaml', ...place }]);
  });

  test('has no line, and a warning says why, if the head cannot be fetched', async () => {
    const { annotations, warnings } = await (await pullRequest()).run(NO_TOKEN);
    expect(annotations.map(({ file, line }) => [file, line])).toEqual([['app.yaml', undefined]]);
    expect(warnings).toEqual([expect.stringContaining('head commit')]);
  });

  test("names the file from the repository's root when that is a folder of the workspace", async () => {
    const inputs = { ...NO_TOKEN, paths: 'repo/app.yaml', images: 'repo/arch-lint.lock.yaml' };
    const { annotations } = await (await pullRequest()).run(inputs, { folder: 'repo', persist: true });
    expect(annotations).toMatchObject([{ file: 'app.yaml', line: String(line) }]);
  });
});
