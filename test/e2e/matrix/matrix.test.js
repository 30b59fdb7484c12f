import { execFileSync } from 'node:child_process';
import { chmodSync, readFileSync, symlinkSync } from 'node:fs';
import { marked } from 'marked';
import { format } from 'prettier';
import { PINNED, placedChart, placedTemplate, TAINTED_CLUSTER } from '../../support/charts.js';
import { countingHelm } from '../../support/counting-helm.js';
import { check, matrix } from '../../support/library.js';
import { lock, project, workload } from '../../support/project.js';
import { replying, serve } from '../image/support/servers.js';

const X86 = { repository: 'example.com/x86' };
const BLUE = { tolerations: [expect.objectContaining({ key: 'team' })] };
const charts = (files) => project({ 'blue.yaml': TAINTED_CLUSTER, ...placedChart('web'), ...files });
const cellsOf = async ({ dir }, options) => (await matrix({ cwd: dir, offline: true, ...options })).cells;
const statuses = (cells) => Object.fromEntries(cells.map(({ profile, status }) => [profile, status]));

describe('a cell', () => {
  test('works, works with values that then pass a check, or gives its reason', async () => {
    const folder = charts(placedChart('web', X86));
    const cells = await cellsOf(folder, { profiles: ['amd64', 'blue.yaml', 'arm64'] });
    const web = { source: 'web', chartVersion: '1.0.0', kubernetesVersion: '1.36' };
    expect(cells).toEqual([
      { ...web, profile: 'amd64', status: 'works', values: {}, reasons: [] },
      { ...web, profile: 'tainted', status: 'works-with-values', values: BLUE, reasons: [] },
      { ...web, profile: 'arm64', status: 'no', values: {}, reasons: [expect.stringMatching(/example.com\/x86\.$/)] },
    ]);
    expect(folder.read('web/values.yaml')).not.toContain('team');
    folder.write({ 'given.yaml': cells[1].values });
    const report = await check({ cwd: folder.dir, offline: true, profiles: ['blue.yaml'], values: ['given.yaml'] });
    expect(report.summary.errors).toBe(0);
  });

  test('has values that another profile of the run would refuse', async () => {
    const cells = await cellsOf(charts(), { profiles: ['aks-system-only', 'aks-automatic'] });
    expect(statuses(cells)).toEqual({ 'aks-system-only': 'works-with-values', 'aks-automatic': 'works' });
  });

  test('is no where only a change of the template would help, and names a random Job the same each time', async () => {
    const job = workload({ kind: 'Job', name: 'setup-RANDOM' });
    const template = JSON.stringify(job).replace('"setup-RANDOM"', '"setup-{{ randAlpha 8 | lower }}"');
    const [cell] = await cellsOf(charts({ 'web/templates/job.yaml': template }), { profiles: ['blue.yaml'] });
    expect(cell).toMatchObject({
      status: 'no',
      values: {},
      reasons: [expect.stringMatching(/taint.*Job setup-\*\.$/)],
    });
  });

  test("names the keys of the platform's own scenario, and is absent where the source is not meant to run", async () => {
    const scenarios = [
      { name: 'x86', profiles: 'amd64' },
      { name: 'blue', profiles: 'blue.yaml', values: [{ size: 'small', list: [1, 2] }, { list: [3] }], set: 'a.b=1' },
    ];
    const config = { profiles: ['amd64', 'arm64'], sources: [{ path: 'web', scenarios }] };
    const cells = await cellsOf(charts({ '.arch-lint.yaml': config }));
    expect(statuses(cells)).toEqual({ amd64: 'works', tainted: 'works-with-values' });
    expect([cells[1].values, cells[1].otherKeys]).toEqual([BLUE, ['size', 'list', 'a.b']]);
  });

  test.each([
    [
      'a toleration and a switch',
      { tolerations: [{ key: 'team', operator: 'Exists' }], lean: true },
      { repository: 'example.com/app' },
    ],
    ['only an image', {}, { repository: 'example.com/app', lean: false }],
  ])("prints, of a scenario's values, those that place pods where it needs %s", async (_, printed, others) => {
    const values = { ...printed, ...others, debug: true, nodeSelector: { 'kubernetes.io/os': 'linux' } };
    const profile = printed.lean
      ? { ...TAINTED_CLUSTER, pools: [{ ...TAINTED_CLUSTER.pools[0], arch: 'arm64' }] }
      : { pools: [{ name: 'a', arch: 'arm64' }] };
    const extra = `{{ if not .Values.lean }}\n${placedTemplate('extra').replace('.Values.repository', '"example.com/x86"')}{{ end }}`;
    const folder = charts({
      ...placedChart('web', X86),
      'web/templates/extra.yaml': printed.lean ? extra : undefined,
      'blue.yaml': profile,
      '.arch-lint.yaml': { sources: [{ path: 'web', scenarios: [{ name: 'a', profiles: 'blue.yaml', values }] }] },
    });
    const [cell] = await cellsOf(folder, { profiles: ['blue.yaml'] });
    const otherKeys = [...Object.keys(others), 'debug', 'nodeSelector'];
    expect([cell.status, cell.values, cell.otherKeys]).toEqual(['works-with-values', printed, otherKeys]);
  });

  test('does not hang on the fixtures in ci/', async () => {
    const cells = await cellsOf(charts({ 'web/ci/x86-values.yaml': PINNED }), { profiles: ['arm64'] });
    expect(statuses(cells)).toEqual({ arm64: 'works' });
  });

  test.each([
    ['an unverified image', placedChart('web', { repository: 'example.com/other' }), 'example.com/other.'],
    [
      'a chart that renders no workload',
      { 'web/templates/pod.yaml': `{{ if .Values.on }}\n${placedTemplate()}{{ end }}` },
      'renders',
    ],
    [
      'an ignored error',
      { ...placedChart('web', X86), '.arch-lint.yaml': { ignore: [{ profile: 'arm64', reason: 'Later' }] } },
      '(ignored)',
    ],
    [
      'a rule that is off',
      { ...placedChart('web', PINNED), '.arch-lint.yaml': { rules: { 'arch-mismatch': 'off' } } },
      'Pod web',
    ],
  ])('is unknown for %s', async (_, files, words) => {
    const [cell] = await cellsOf(charts(files), { profiles: ['arm64'] });
    expect(cell).toMatchObject({ status: 'unknown', reasons: [expect.stringContaining(words)] });
  });

  test.each([
    ['a DaemonSet that no node runs', 'eks-fargate', { kind: 'DaemonSet' }],
    [
      "an operator's pod that cannot start",
      'arm64',
      { pod: { containers: [{ args: ['--agent-image=example.com/x86:1'] }] } },
    ],
  ])('is unknown for %s', async (_, profile, shape) => {
    const cells = await cellsOf(project({ 'app.yaml': workload(shape) }), { paths: ['app.yaml'], profiles: [profile] });
    expect(statuses(cells)).toEqual({ [profile]: 'unknown' });
  });

  test.each([
    [
      { images: [{ pattern: 'example.com/own*', platforms: ['linux/arm64'] }] },
      { repository: 'example.com/own' },
      'are declared',
    ],
    [{ sources: [{ path: 'web', values: { repository: 'example.com/app' } }] }, X86, 'not with its defaults'],
  ])('that works only by %j says so', async (config, values, words) => {
    const folder = charts({ ...placedChart('web', values), '.arch-lint.yaml': config });
    const { stdout } = await folder.run(['matrix', '--offline', '-p', 'arm64']);
    expect(stdout).toMatch(new RegExp(`works.*${words}`, 's'));
  });

  test.each([
    ['its scenario there has no values', {}, false],
    ["the source's own values reach it", { values: { size: 'small' } }, true],
  ])('says whether it was checked with other values where %s', async (_, more, isSaid) => {
    const scenarios = [
      { name: 'bare', profiles: 'arm64' },
      { name: 'other', profiles: isSaid ? 'amd64' : undefined, values: { size: 'large' } },
    ];
    const folder = charts({ '.arch-lint.yaml': { sources: [{ path: 'web', scenarios, ...more }] } });
    const { stdout } = await folder.run(['matrix', '--offline', '-p', 'arm64']);
    expect([stdout.includes('works'), stdout.includes('not with its defaults')]).toEqual([true, isSaid]);
  });

  test.each([
    ['the version', ['amd64'], '>=1.99.0'],
    ["the vendor's suffix", ['eks-graviton'], '>=1.25.0'],
  ])("is no where the chart's kubeVersion excludes %s", async (_, profiles, kubeVersion) => {
    const folder = charts({ 'web/Chart.yaml': { apiVersion: 'v2', name: 'web', version: '1.0.0', kubeVersion } });
    const reasons = [
      expect.stringContaining(`asks for Kubernetes ${kubeVersion}, so Helm refuses to install it on 1.`),
    ];
    expect(await cellsOf(folder, { profiles })).toMatchObject([{ status: 'no', reasons }]);
  });

  test('says once who forbids several things', async () => {
    const agent = workload({ name: 'agent' });
    Object.assign(agent.spec.template.spec, { hostPID: true, volumes: [{ name: 'log', hostPath: { path: '/log' } }] });
    const [cell] = await cellsOf(project({ 'agent.yaml': agent }), {
      paths: ['agent.yaml'],
      profiles: ['aks-automatic'],
    });
    expect(cell.reasons).toEqual([expect.stringMatching(/: baseline Pod Security forbids hostPID; hostPath \/log\.$/)]);
  });

  test('is unknown at a version where the chart does not render, which is no failure of the run', async () => {
    const guard = '{{ if semverCompare "<1.35-0" .Capabilities.KubeVersion.Version }}{{ fail "too old" }}{{ end }}';
    const { dir } = charts({ 'web/templates/guard.yaml': guard });
    const { cells, failures } = await matrix({
      cwd: dir,
      offline: true,
      profiles: ['amd64'],
      kubeVersion: ['1.34', '1.35'],
    });
    expect(statuses(cells)).toEqual({ 'amd64@1.34': 'unknown', 'amd64@1.35': 'works' });
    expect(cells[0].reasons).toEqual([expect.stringContaining('too old')]);
    expect(failures).toEqual([]);
  });
});

test('profiles that tell Helm the same share every render, those that try values included', async () => {
  const profiles = Object.fromEntries(
    ['a', 'b', 'c', 'd'].map((name) => [`${name}.yaml`, { ...TAINTED_CLUSTER, name }]),
  );
  const folder = charts(profiles);
  const real = execFileSync('sh', ['-c', 'command -v helm'], { encoding: 'utf8' }).trim();
  const rendersFor = async (...names) => {
    const { env, renders } = countingHelm(real);
    await folder.run(['matrix', '--offline', ...names.flatMap((name) => ['-p', name])], { env });
    return renders();
  };
  expect(await rendersFor('amd64', 'arm64', 'multi-arch')).toBe(1);
  expect(await rendersFor(...Object.keys(profiles))).toBe(await rendersFor('a.yaml'));
});

describe('the table', () => {
  const ARGS = ['matrix', '--offline', '-p', 'amd64', '-p', 'blue.yaml'];
  const MARKED = '# Web\n\n<!-- arch-lint matrix start -->\nold\n<!-- arch-lint matrix end -->\n\nThe rest.\n';

  test('of several charts has a row for each, and keeps their text from becoming markup', async () => {
    const profile = { ...TAINTED_CLUSTER, description: '<img src=x> | **b**' };
    const folder = charts({ ...placedChart('db', X86), 'blue.yaml': profile });
    const { stdout, status } = await folder.run([...ARGS, '-p', 'arm64']);
    const [grid] = marked.lexer(stdout);
    expect(grid.rows.map((cells) => cells.map(({ text }) => text.replaceAll('&nbsp;', ' ')))).toEqual([
      ['**db** 1.0.0', '✅ works', '🔧 with values', '❌ no'],
      ['**web** 1.0.0', '✅ works', '🔧 with values', '✅ works'],
    ]);
    expect(marked.parse(stdout)).not.toMatch(/<img|<strong>b</);
    expect(status).toBe(0);
  });

  test('is written between its markers, stays fresh when a formatter has been at it, and goes stale with the chart', async () => {
    const folder = charts({ 'README.md': MARKED });
    const checkFile = async () => (await folder.run([...ARGS, '--check', 'README.md'])).status;
    expect(await checkFile()).toBe(1);
    expect(folder.read('README.md')).toBe(MARKED);

    await folder.run([...ARGS, '--write', 'README.md']);
    const written = folder.read('README.md');
    expect(written).toMatch(
      /^# Web\n\n<!-- arch-lint matrix start -->\n\nWhere [^]*key: team[^]*end -->\n\nThe rest\.\n$/,
    );
    const formatted = await format(written, { parser: 'markdown' });
    expect(formatted).not.toBe(written);
    folder.write({ 'README.md': formatted });
    expect(await checkFile()).toBe(0);

    folder.write({ 'README.md': written.replace('    operator:', '  operator:') });
    expect(await checkFile()).toBe(1);
  });

  test('keeps what it knew of an image that cannot be looked up, and is not held up by one that it never knew', async () => {
    const image = `${(await serve(replying(403))).host}/app:1`;
    const folder = project({
      'app.yaml': workload({ pod: { containers: [{ image }] } }),
      'arch-lint.lock.yaml': lock({ [image]: ['linux/amd64'] }),
    });
    const run = (flag, ...more) => folder.run(['matrix', 'app.yaml', '-p', 'amd64', flag, 'README.md', ...more]);
    await run('--write');
    const known = folder.read('README.md');
    folder.write({ 'arch-lint.lock.yaml': { version: 1, images: {} } });
    for (const flag of ['--write', '--check'])
      expect(await run(flag)).toMatchObject({ status: 2, stderr: expect.stringContaining('could not be looked up') });
    expect(folder.read('README.md')).toBe(known);

    await run('--write', '--offline');
    expect(folder.read('README.md')).toContain('unknown');
    // As 1.0.0 worded it.
    const reason = `An image's platforms are unknown: ${image}. |`;
    folder.write({ 'README.md': folder.read('README.md').replace(/It is not known.*/, reason) });
    expect((await run('--check')).status).toBe(1);
  });

  test("goes at the end of a file with no markers, in that file's own line ends and encoding", async () => {
    const folder = charts({ 'README.md': Buffer.from('\uFEFF# Wéb\r\nText', 'utf16le') });
    await folder.run(['matrix', '--offline', '-p', 'amd64', '--write', 'README.md']);
    const text = readFileSync(folder.path('README.md'), 'utf16le');
    expect(text).toMatch(/^\uFEFF# Wéb\r\nText\r\n\r\n<!-- arch-lint matrix start -->\r\n[^]*✅/);
    expect(text).not.toMatch(/(?<!\r)\n/);
  });

  test.each([
    [
      'a marker is missing',
      { 'README.md': MARKED.replace(/.*end -->/, '') },
      'README.md:3: This marker is out of place',
    ],
    ['the file is not Unicode', { 'README.md': Buffer.from('# Wéb\n', 'latin1') }, 'Save it as UTF-8'],
    ['a code fence is left open', { 'README.md': '```\ncode\n' }, 'never closed'],
    ['a chart does not render', { 'README.md': MARKED, 'web/templates/bad.yaml': '{{ fail "broken" }}' }, 'broken'],
  ])('is not written if %s', async (_, files, words) => {
    const folder = charts(files);
    const before = readFileSync(folder.path('README.md'));
    const result = await folder.run(['matrix', '--offline', '-p', 'amd64', '--write', 'README.md']);
    expect(result).toMatchObject({ status: 2, stderr: expect.stringContaining(words) });
    expect(readFileSync(folder.path('README.md'))).toEqual(before);
  });

  test('leaves the markers in a code fence alone', async () => {
    const example = `- Add:\n\n  ~~~md\n${MARKED.replace(/^(?=.)/gm, '  ')}  ~~~\n\n\`\`\`\n${MARKED}\`\`\`\n\n`;
    const folder = charts({ 'README.md': example + MARKED });
    await folder.run(['matrix', '--offline', '-p', 'amd64', '--write', 'README.md']);
    const [before, after] = folder.read('README.md').split(example);
    expect([before, after]).toEqual(['', expect.stringMatching(/start -->\n\nWhere /)]);
  });

  test('is not written into a read-only file, whose name is quoted for the shell', async () => {
    const folder = charts({ "it's mine.md": MARKED });
    chmodSync(folder.path("it's mine.md"), 0o444);
    const run = (flag) => folder.run(['matrix', '--offline', '-p', 'amd64', flag, "it's mine.md"]);
    expect(await run('--write')).toMatchObject({ status: 2, stderr: expect.stringContaining('read-only') });
    expect((await run('--check')).stdout).toContain(String.raw`--write 'it'\''s mine.md'`);
  });

  test('is not written through a link out of the repository', async () => {
    const [folder, outside] = [charts(), project({ 'notes.md': 'Mine\n' })];
    symlinkSync(outside.path('notes.md'), folder.path('README.md'));
    expect((await folder.run(['matrix', '--offline', '-p', 'amd64', '--write', 'README.md'])).status).toBe(2);
    expect(outside.read('notes.md')).toBe('Mine\n');
  });
});
