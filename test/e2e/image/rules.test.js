import { APP_IMAGE, chartYaml, checkObjects, project, toYaml, workload, X86_IMAGE } from '../../support/project.js';

const ARCH = 'kubernetes.io/arch';
const UNKNOWN = 'example.com/private:1';
const X86 = { name: 'x86', arch: 'amd64', nodes: 1 };
const ARM = { name: 'arm', arch: 'arm64', nodes: 1 };
const WINDOWS = { name: 'win', arch: 'amd64', os: 'windows', nodes: 1 };
const MISMATCH = 'error image-platform-mismatch';

const running = (image, pod = {}, more = {}) => workload({ pod: { containers: [{ image }], ...pod }, ...more });
const pinnedTo = (arch) => ({ nodeSelector: { [ARCH]: arch } });

async function check(pools, objects, options) {
  const report = await checkObjects({ pools }, objects, options);
  const outcome = [report.placements[0].verdict, ...report.findings.map(({ level, rule }) => `${level} ${rule}`)];
  return { ...report, outcome, message: report.findings[0]?.message };
}

describe('a node takes the builds that containerd would', () => {
  const FAILS = ['cannot-start', MISMATCH];
  const windows = (osVersion) => ({ ...WINDOWS, osVersion });

  test.each([
    [ARM, ['linux/amd64', 'linux/arm64/v8'], ['fits']],
    [ARM, ['linux/arm/v7', 'linux/arm64'], ['fits']],
    [ARM, ['linux/amd64', 'linux/arm/v6'], ['may-fail', 'warning image-arm32-only']],
    [ARM, ['darwin/arm64'], FAILS],
    [ARM, ['linux/arm64/v9'], ['cannot-start', 'warning image-platform-mismatch']],
    [X86, ['linux/386'], ['fits']],
    [X86, ['linux/amd64/v2', 'linux/amd64/v3'], FAILS],
    [{ ...ARM, arch: 'arm/v7' }, ['linux/arm/v5'], ['fits']],
    [{ ...ARM, arch: 'arm/v7' }, ['linux/amd64', 'linux/arm64'], FAILS],
    [{ ...ARM, arch: 'arm/v6' }, ['linux/arm'], FAILS],
    [{ ...X86, arch: 's390x' }, ['linux/s390x'], ['fits']],
    [WINDOWS, ['windows/amd64:10.0.17763'], ['fits']],
    [WINDOWS, ['windows/386'], FAILS],
    [windows('10.0.17763'), ['windows/amd64'], ['fits']],
    [windows('10.0.17763'), ['windows/amd64:10.0.17763.5'], ['fits']],
    [windows('10.0.20348'), ['windows/amd64:10.0.17763', 'windows/amd64:10.0.26100'], FAILS],
    [windows('10.0.26100'), ['windows/amd64:10.0.20348'], ['fits']],
  ])('%j with %j: %j', async (pool, platforms, outcome) => {
    expect((await check([pool], running('tool:1'), { images: { 'tool:1': platforms } })).outcome).toEqual(outcome);
  });

  test.each([
    ['manifest', 'fits'],
    ['index', 'cannot-start'],
  ])('a lone amd64/v3 build as a %s: %s', async (resolved, verdict) => {
    const lock = { images: { 'tool:1': { platforms: ['linux/amd64/v3'], resolved } } };
    const report = await project({ 'arch-lint.lock.yaml': lock, 'app.yaml': running('tool:1') }).check(
      'app.yaml',
      '--arch=amd64',
    );
    expect(report.placements[0].verdict).toBe(verdict);
  });
});

describe('image-platform-mismatch', () => {
  const tainted = (effect) => ({ ...ARM, taints: [`arch=arm64:${effect}`] });
  const anyLabels = (pool) => ({ ...pool, otherLabels: 'any' });
  const onSsd = { nodeSelector: { disk: 'ssd' } };
  const eitherTerm = [ARCH, 'kubernetes.io/os'].map((key, which) => ({
    matchExpressions: [{ key, operator: 'In', values: [['amd64', 'linux'][which]] }],
  }));
  const affinity = {
    nodeAffinity: { requiredDuringSchedulingIgnoredDuringExecution: { nodeSelectorTerms: eitherTerm } },
  };

  test.each([
    ['a pin guards the image', [X86, ARM], pinnedTo('amd64'), ['fits']],
    ['so does a hard taint', [X86, tainted('NoSchedule')], {}, ['fits']],
    ['a soft taint does not', [X86, tainted('PreferNoSchedule')], {}, ['may-fail', MISMATCH]],
    ['nor does a pin in only one of two terms', [X86, ARM], { affinity }, ['may-fail', MISMATCH]],
    [
      'a pool of either arch may bring the wrong one',
      [{ ...X86, arch: ['amd64', 'arm64'] }],
      {},
      ['may-fail', MISMATCH],
    ],
    ['an untainted Windows pool is reachable', [X86, WINDOWS], {}, ['may-fail', MISMATCH]],
    [
      'a failure that hangs on an open label is a warning',
      [X86, ARM].map(anyLabels),
      onSsd,
      ['may-fail', 'warning image-platform-mismatch'],
    ],
    ['unless every node would fail', [anyLabels(ARM)], onSsd, ['cannot-start', MISMATCH]],
  ])('%s', async (_, pools, pod, outcome) => {
    expect((await check(pools, running(X86_IMAGE, pod))).outcome).toEqual(outcome);
  });

  test("an init container counts, and the finding is on its image's line", async () => {
    const cronJob = workload({ kind: 'CronJob', pod: { initContainers: [{ image: X86_IMAGE }] } });
    const { outcome, findings, lineAt } = await check([ARM], cronJob);
    expect(outcome).toEqual(['cannot-start', MISMATCH]);
    expect(lineAt(findings[0].location)).toContain(X86_IMAGE);
  });

  test.each([
    [[X86, ARM], `nodeSelector ${ARCH}: amd64.`],
    [[X86, WINDOWS], 'nodeSelector kubernetes.io/os: linux.'],
    [[X86, ARM, WINDOWS], `nodeSelector ${ARCH}: amd64, kubernetes.io/os: linux.`],
    [[ARM], 'Use an image that is published for linux/arm64.'],
  ])('the advice on %j ends with %s', async (pools, ending) => {
    expect((await check(pools, running(X86_IMAGE))).message.slice(-ending.length)).toBe(ending);
  });

  test('two images that share no node cannot start, and no selector is advised', async () => {
    const pod = { containers: [{ image: X86_IMAGE }, { image: 'arm:1' }] };
    const { outcome, message } = await check([X86, ARM], workload({ pod }), { images: { 'arm:1': ['linux/arm64'] } });
    expect(outcome).toEqual(['cannot-start', MISMATCH, MISMATCH]);
    expect(message).not.toContain('nodeSelector');
  });

  test.each([
    ['pre-upgrade', 'error', 'every upgrade times out'],
    ['test', 'warning', 'helm test'],
  ])('on a %s hook it is an %s that says what breaks', async (hook, level, words) => {
    const job = running(X86_IMAGE, {}, { kind: 'Job', metadata: { annotations: { 'helm.sh/hook': hook } } });
    expect((await check([ARM], job)).findings).toMatchObject([{ level, message: expect.stringContaining(words) }]);
  });

  test('a workload with no replicas raises nothing', async () => {
    expect((await check([ARM], running(X86_IMAGE, {}, { replicas: 0 }))).outcome).toEqual(['idle']);
  });

  test('its fingerprint survives a new tag', async () => {
    const images = { 'tool:1': ['linux/amd64'], 'tool:2': ['linux/amd64'] };
    const before = await check([ARM], running('tool:1'), { images });
    const after = await check([ARM], running('tool:2'), { images });
    expect(after.findings[0].fingerprint).toBe(before.findings[0].fingerprint);
  });
});

describe('image-unverified', () => {
  test.each([
    [UNKNOWN, 'warning', 'example.com: the run is offline'],
    ['example.com/private:v0.0.0-dev', 'notice', 'offline'],
    ['example.com/private:10.0.0', 'warning', 'offline'],
  ])('%s is a %s, never a mismatch', async (image, level, why) => {
    const { outcome, message } = await check([ARM], running(image));
    expect(outcome).toEqual(['unverified', `${level} image-unverified`]);
    expect(message).toContain(why);
  });

  test("it does not hide another image's mismatch", async () => {
    const { outcome } = await check(
      [ARM],
      workload({ pod: { containers: [{ image: UNKNOWN }, { image: X86_IMAGE }] } }),
    );
    expect(outcome).toEqual(['cannot-start', MISMATCH, 'warning image-unverified']);
  });

  test('a malformed reference is a fault in the field instead, and cannot start', async () => {
    expect((await check([ARM], running('example.com/App:1'))).outcome).toEqual(['cannot-start', 'error invalid-field']);
  });

  test('--deep says so when it could read nothing', async () => {
    const { outcome, message } = await check([ARM], running(APP_IMAGE), { deep: true });
    expect(outcome).toEqual(['fits', 'warning image-unverified']);
    expect(message).toContain('--deep could not read');
  });

  test.each([
    ['the image', { image: 'example.com/ci' }, 'notice'],
    ['its tag', { tag: 'pr-7' }, 'notice'],
    ['only a switch', {}, 'warning'],
  ])('where ci/ values turn a workload on and name %s', async (_, values, level) => {
    const template = toYaml(running('IMAGE')).replace('IMAGE', '{{ .Values.image }}:{{ .Values.tag }}');
    const { findings } = await project({
      'chart/Chart.yaml': chartYaml(),
      'chart/values.yaml': { image: 'example.com/private', tag: 'v1', enabled: false },
      'chart/ci/a-values.yaml': { ...values, enabled: true },
      'chart/templates/app.yaml': `{{ if .Values.enabled }}\n${template}{{ end }}\n`,
    }).check('chart', '--arch=arm64', '--no-fixes');
    expect(findings).toMatchObject([{ rule: 'image-unverified', level }]);
  });

  test('an image that the defaults name too stays a warning', async () => {
    const { findings } = await project({
      'chart/Chart.yaml': chartYaml(),
      'chart/ci/a-values.yaml': { image: UNKNOWN },
      'chart/templates/app.yaml': running(UNKNOWN),
    }).check('chart', '--arch=arm64', '--no-fixes');
    expect(findings).toMatchObject([{ rule: 'image-unverified', level: 'warning' }]);
  });
});

describe('needless-arch-pin', () => {
  const pinsIn = async (...given) =>
    (await check(...given)).findings.filter(({ rule }) => rule === 'needless-arch-pin');
  const daemon = (arch) => workload({ kind: 'DaemonSet', name: arch, pod: pinnedTo(arch) });

  test('it points at a pin that no image needs', async () => {
    const { outcome, findings, message, lineAt } = await check([X86, ARM], running(APP_IMAGE, pinnedTo('amd64')));
    expect(outcome).toEqual(['fits', 'notice needless-arch-pin']);
    expect(lineAt(findings[0].location)).toContain(ARCH);
    expect(message).toContain('Remove the pin');
  });

  test('it asks to widen a pin that still guards against another pool', async () => {
    const [{ message }] = await pinsIn([X86, ARM, { name: 'z', arch: 's390x' }], running(APP_IMAGE, pinnedTo('amd64')));
    expect(message).toContain('Widen the pin to allow linux/arm64.');
  });

  test.each([
    ['an image needs the pin', [X86, ARM], running(X86_IMAGE, pinnedTo('amd64'))],
    ['an image is unverified', [X86, ARM], running(UNKNOWN, pinnedTo('amd64'))],
    [
      'a taint keeps the pod off anyway',
      [X86, { ...ARM, taints: ['a:NoSchedule'] }],
      running(APP_IMAGE, pinnedTo('amd64')),
    ],
    ['no pool takes the pod', [ARM], running(APP_IMAGE, pinnedTo('amd64'))],
    ['there is one DaemonSet for each arch', [X86, ARM], [daemon('amd64'), daemon('arm64')]],
    [
      'the pod downloads a binary for that arch',
      [X86, ARM],
      workload({
        pod: {
          ...pinnedTo('amd64'),
          containers: [{ command: ['sh', '-c', 'wget https://example.com/tool-linux-amd64.tar.gz'] }],
        },
      }),
    ],
  ])('it is quiet when %s', async (_, pools, objects) => {
    expect(await pinsIn(pools, objects)).toEqual([]);
  });
});
