// How the previous version is named, and what it costs.
import path from 'node:path';
import { TAINTED_CLUSTER } from '../../support/charts.js';
import { countingHelm } from '../../support/counting-helm.js';
import { check } from '../../support/library.js';
import { PROJECT, toolPath } from '../../support/tools.js';
import { changed, chartFiles, job, problemsOf, web } from './support.js';

const REFUSED = ['immutable-field error'];
const version = (app, number) =>
  chartFiles('chart', web('{{ .Values.app }}'), { version: number, 'values.yaml': { app } });

test('the config names a ref or a chart, for the run or for one source, and the option wins', async () => {
  const { run, git, write } = changed(
    { ...version('a', '1.0.0'), ...chartFiles('old', web('b')) },
    version('b', '1.1.0'),
  );
  git('tag', 'v1');
  const withConfig = async (config, options) => {
    write({ '.arch-lint.yaml': config });
    return problemsOf(await run({ base: undefined, ...options }));
  };
  expect(await withConfig({ sources: ['chart'] })).toEqual([]);
  expect(await withConfig({ sources: ['chart'], upgradeFrom: 'v1' })).toEqual(REFUSED);
  expect(await withConfig({ sources: [{ path: 'chart', upgradeFrom: 'old' }], upgradeFrom: 'v1' })).toEqual([]);
  expect(await withConfig({ sources: [{ path: 'chart', upgradeFrom: 'old' }] }, { upgradeFrom: 'v1' })).toEqual(
    REFUSED,
  );
});

test('beside a base, only the upgrade faults that the base lacks are new', async () => {
  const { run, git, write } = changed(version('a', '1.0.0'), version('b', '1.1.0'));
  git('tag', 'v1');
  expect(problemsOf(await run({ upgradeFrom: 'v1' }))).toEqual(REFUSED);
  git('commit', '-qam', 'Break it');
  write(version('b', '1.2.0'));
  const report = await run({ upgradeFrom: 'v1' });
  expect([problemsOf(report), report.summary.preexisting]).toEqual([[], 1]);
});

test('a change of the profile hides no upgrade', async () => {
  const [before, after] = ['amd64', 'arm64'].map((name) => ({ '.arch-lint.yaml': { profiles: [name] } }));
  const { run } = changed({ ...version('a', '1.0.0'), ...before }, { ...version('b', '1.1.0'), ...after });
  expect(problemsOf(await run({ profiles: undefined }))).toEqual(REFUSED);
});

test('what is neither a ref nor a chart ends the run', async () => {
  const { run } = changed(version('a', '1.0.0'), {});
  await expect(run({ upgradeFrom: 'v9' })).rejects.toThrow(/Cannot upgrade from v9/);
});

test('the report names the version, and the base costs one render beside its own check', async () => {
  const { cli } = changed(version('a', '1.0.0'), {
    ...version('a', '1.1.0'),
    'chart/values.yaml': { app: 'a', more: 1 },
  });
  const { env, renders } = countingHelm(toolPath('helm'));
  const { stdout } = await cli(['-p', 'amd64', '--base', 'HEAD', '--offline', '--no-fixes', '--no-cache'], { env });
  expect(stdout).toContain('the upgrade from 1.0.0');
  expect(renders()).toBe(3);
});

test('a cached result is not taken for another previous version', async () => {
  const { run, write } = changed({ ...version('a', '1.1.0'), ...chartFiles('old', web('a')) }, {});
  const again = async () =>
    problemsOf(await run({ paths: ['chart'], base: undefined, upgradeFrom: 'old', cache: true }));
  expect(await again()).toEqual([]);
  write(chartFiles('old', web('b')));
  expect(await again()).toEqual(REFUSED);
});

test('fix keeps the old value with consent, and brings no upgrade error of its own', async () => {
  const { cli, read } = changed(
    { ...version('a', '1.0.0'), 'job.yaml': job('a'), 'taints.yaml': TAINTED_CLUSTER },
    version('b', '1.1.0'),
  );
  const fix = (...args) => cli(['fix', ...args, '--upgrade-from', 'HEAD', '--offline']);
  await fix('chart', '-p', 'amd64', '--unsafe');
  expect(read('chart/values.yaml')).toBe('app: a\n');
  const { stdout, stderr } = await fix('job.yaml', '-p', 'taints.yaml');
  expect(stdout + stderr).toContain('would bring immutable-field');
  expect(read('job.yaml')).toBe(job('a'));
});

test('a custom policy reads the previous objects', async () => {
  const policy = `# METADATA
# title: Compares
# custom: {level: warning}
package archlint.rules.team.compares

findings contains $"was {input.previous.spec.selector.matchLabels.app}" if input.previous

release_findings contains $"had {gone.name}" if some gone in input.previousObjects
`;
  const { run } = changed({ 'app.yaml': web('a'), 'policy.rego': policy }, { 'app.yaml': web('b') });
  const { findings } = await run({ paths: ['app.yaml'], policies: ['policy.rego'] });
  expect(
    findings
      .filter(({ rule }) => rule === 'compares')
      .map(({ message }) => message)
      .sort(),
  ).toEqual(['had web', 'was a']);
});

test('the example installs, and its upgrade has three faults', async () => {
  const options = { cwd: path.join(PROJECT, 'examples'), paths: ['upgrade/1.5.0'], offline: true, fixes: false };
  expect(problemsOf(await check({ ...options, profiles: ['amd64'] }))).toEqual([]);
  expect(problemsOf(await check({ ...options, profiles: ['amd64'], upgradeFrom: 'upgrade/1.4.0' })).sort()).toEqual([
    'immutable-field error',
    'placement-value-dropped error',
    'upgrade-loses-data error',
  ]);
});

test('a search for dropped values that runs out of renders says so', async () => {
  const placed = (prefix) =>
    web('a').replace(/(?=containers:)/, () =>
      ['nodeSelector', 'tolerations'].map((key) => `${key}: {{ toJson .Values.${prefix}${key} }}\n      `).join(''),
    );
  const versions = ['', 'web.'].map((prefix) => chartFiles('app', placed(prefix), { 'values.yaml': 'web: {}' }));
  const report = await changed(...versions).run({ paths: ['app'], limits: ['explore-renders=1'] });
  expect(problemsOf(report)).toEqual(['placement-value-dropped error']);
  expect(report.notes).toMatchObject([{ message: expect.stringContaining('dropped values was cut short') }]);
});
