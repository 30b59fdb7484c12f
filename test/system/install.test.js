import { execFileSync, spawnSync } from 'node:child_process';
import { cpSync, existsSync, readdirSync, readFileSync, rmSync, symlinkSync } from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { parse } from 'yaml';
import { PINNED, podChart } from '../support/charts.js';
import { project } from '../support/project.js';
import { PROJECT } from '../support/tools.js';

const POLICY = `# METADATA
# title: Pods stay off the default namespace
# description: A rule of the user's own, which builds on the shipped library.
# custom:
#   level: warning
package archlint.rules.team.default_namespace

import data.archlint.lib.words

findings contains {"message": $"{words.subject} is in the default namespace"} if input.workload.namespace == "default"
`;

const CONSUMER = `import { check, type Finding, type Report } from 'arch-lint';

const report: Report = await check({ profiles: ['raspberry-pi'], policies: ['policy'], offline: true });
console.log(JSON.stringify(report.findings.map((finding: Finding) => finding.rule)));

// @ts-expect-error: the options are typed, rather than any.
export const wrong = () => check({ failOn: 'sometimes' });
`;

const run = (program, args, cwd) => execFileSync(program, args, { cwd, encoding: 'utf8', stdio: 'pipe' });

/** A repository of the tree as it is released: freshly built, with dist/ committed and no node_modules. */
function release() {
  const copy = project({ 'arch-lint.lock.yaml': undefined });
  const files = run('git', ['ls-files', '-z', '--cached', '--others', '--exclude-standard'], PROJECT).split('\0');
  for (const file of files.filter((name) => name && existsSync(path.join(PROJECT, name)))) {
    cpSync(path.join(PROJECT, file), copy.path(file));
  }
  symlinkSync(path.join(PROJECT, 'node_modules'), copy.path('node_modules'));
  const env = { ...process.env, ARCH_LINT_CACHE: process.env.TEST_TOOLS_CACHE };
  execFileSync('npm', ['run', 'generate'], { cwd: copy.dir, env, stdio: 'pipe' });
  rmSync(copy.path('node_modules'));
  rmSync(copy.path('build'), { recursive: true });
  copy.git('init', '-q');
  copy.git('add', '--all', '--force');
  copy.git('commit', '-q', '-m', 'Release');
  return copy;
}

let released;
beforeAll(() => void (released = release()), 600_000);

function tarball() {
  const { dir } = project();
  const [{ filename }] = JSON.parse(run('npm', ['pack', '--json', `--pack-destination=${dir}`], released.dir));
  return path.join(dir, filename);
}

describe.each([
  ["npm pack's tarball", tarball],
  ['a git URL', () => `git+${pathToFileURL(released.dir)}`],
])('installed from %s', (_, address) => {
  let user;
  beforeAll(() => {
    user = project({
      'package.json': '{"private": true, "type": "module"}',
      'policy/default_namespace.rego': POLICY,
      'consumer.ts': CONSUMER,
      ...podChart('charts/web', PINNED),
    });
    run('npm', ['install', '--offline', '--no-audit', '--no-fund', address()], user.dir);
  });

  const command = (...args) =>
    spawnSync(user.path('node_modules/.bin/arch-lint'), ['--offline', ...args], { cwd: user.dir, encoding: 'utf8' });

  test('it brings no other package', () => {
    expect(readdirSync(user.path('node_modules')).filter((name) => !name.startsWith('.'))).toEqual(['arch-lint']);
  });

  test('it holds the pages that its README links to', () => {
    const packed = (file) => user.path(`node_modules/arch-lint/${file}`);
    const links = readFileSync(packed('README.md'), 'utf8').match(/(?<=]\()[\w./-]+(?=[#)])/g);
    expect(links.filter((file) => !existsSync(packed(file)))).toEqual([]);
  });

  test('the command finds the chart and checks it on a preset', () => {
    const { status, stdout } = command('--profile', 'raspberry-pi');
    expect(stdout).toMatch(/arch-mismatch[^]*charts\/web\/values\.yaml:2/);
    expect(status).toBe(1);
  });

  test('the command runs a custom policy', () => {
    const { status, stdout } = command('--profile', 'amd64', '--policy', 'policy');
    expect(stdout).toContain('Pod web is in the default namespace');
    expect(status).toBe(0);
  });

  test('the library has types, and runs both', () => {
    const tsc = path.join(PROJECT, 'node_modules/typescript/bin/tsc');
    run(process.execPath, [tsc, '--strict', '--module', 'nodenext', '--target', 'es2022', 'consumer.ts'], user.dir);
    const rules = JSON.parse(run(process.execPath, ['consumer.js'], user.dir));
    expect(rules).toEqual(expect.arrayContaining(['arch-mismatch', 'default-namespace']));
  });
});

test('the pre-commit hook, set up as the docs say, stops a commit until the chart is mended', () => {
  const page = readFileSync(path.join(PROJECT, 'docs/ci.md'), 'utf8');
  const config = parse(/^```yaml\n(repos:.*?)^```/ms.exec(page)[1]);
  Object.assign(config.repos[0], { repo: released.dir, rev: released.git('rev-parse', 'HEAD') });
  const user = project({ '.pre-commit-config.yaml': config, ...podChart('charts/web', PINNED) });
  const env = { ...process.env, PRE_COMMIT_HOME: project().dir };
  const runHook = () => {
    user.git('add', '--all');
    return spawnSync('pre-commit', ['run'], { cwd: user.dir, env, encoding: 'utf8' });
  };

  user.git('init', '-q');
  expect(runHook()).toMatchObject({ status: 1, stdout: expect.stringContaining('arch-mismatch') });
  user.write(podChart('charts/web'));
  expect(runHook()).toMatchObject({ status: 0, stdout: expect.stringContaining('Passed') });
});
