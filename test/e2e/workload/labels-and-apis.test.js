import { create } from 'tar';
import { chartYaml, checkObjects, project, workload } from '../../support/project.js';
import { ARCH, findingsOf, MIXED, requiredNodes, resource } from './support.js';

describe('unknown-arch', () => {
  const allowing = (...values) => workload({ pod: { affinity: requiredNodes({ key: ARCH, operator: 'In', values }) } });

  test.each([
    ['aarch64', 'arm64'],
    ['x86_64', 'amd64'],
    ['armhf', 'arm'],
    ['ARM64', 'arm64'],
    ['linux-amd64', 'amd64'],
  ])('%s is corrected to %s', async (typed, meant) => {
    expect(await findingsOf('unknown-arch', MIXED, allowing('s390x', typed))).toMatchObject([
      { level: 'warning', line: `- ${typed}`, message: expect.stringContaining(`Write ${meant}.`) },
    ]);
  });

  test("a real architecture that the cluster lacks, or another label's value, is not unknown", async () => {
    const objects = [allowing('riscv64'), workload({ name: 'own', pod: { nodeSelector: { cpu: 'x86_64' } } })];
    expect(await findingsOf('unknown-arch', MIXED, objects)).toEqual([]);
  });

  test('the correction is offered as a fix', async () => {
    const { findings } = await project({ 'app.yaml': allowing('amd64', 'aarch64') }).check('app.yaml');
    expect(findings.find(({ rule }) => rule === 'unknown-arch').fix.edits[0].text).toContain('arm64');
  });
});

describe('deprecated-label', () => {
  const zone = 'failure-domain.beta.kubernetes.io/zone';
  const spread = { maxSkew: 1, topologyKey: zone, whenUnsatisfiable: 'ScheduleAnyway' };

  test.each([
    ['a selector', { nodeSelector: { 'beta.kubernetes.io/os': 'linux' } }, 'Use kubernetes.io/os.'],
    [
      'an affinity',
      { affinity: requiredNodes({ key: 'beta.kubernetes.io/arch', operator: 'Exists' }) },
      `Use ${ARCH}.`,
    ],
    ['a topology key', { topologySpreadConstraints: [spread] }, 'Use topology.kubernetes.io/zone.'],
  ])('is a notice in %s', async (_, pod, advice) => {
    expect(await findingsOf('deprecated-label', MIXED, workload({ pod }))).toMatchObject([
      { level: 'notice', line: expect.stringContaining('beta'), message: expect.stringContaining(advice) },
    ]);
  });
});

describe('removed-api', () => {
  test.each([
    ['policy/v1beta1', 'PodDisruptionBudget', '1.25', 'Use policy/v1'],
    ['policy/v1beta1', 'PodSecurityPolicy', '1.30', 'Pod Security admission'],
    ['extensions/v1beta1', 'Ingress', '1.22', 'Use networking.k8s.io/v1'],
    ['autoscaling/v2beta2', 'HorizontalPodAutoscaler', '1.26.3', 'Use autoscaling/v2'],
    ['apiextensions.k8s.io/v1beta1', 'CustomResourceDefinition', '1.36', 'Use apiextensions.k8s.io/v1'],
  ])('%s %s is gone from %s', async (apiVersion, kind, kubernetesVersion, advice) => {
    expect(
      await findingsOf('removed-api', { ...MIXED, kubernetesVersion }, resource(apiVersion, kind, {})),
    ).toMatchObject([{ level: 'error', line: `apiVersion: ${apiVersion}`, message: expect.stringContaining(advice) }]);
  });

  test.each([
    ['before its removal', 'extensions/v1beta1', 'Ingress', '1.21'],
    ['where the profile states no version', 'extensions/v1beta1', 'Ingress', undefined],
    ['for a kind that came later', 'networking.k8s.io/v1beta1', 'ServiceCIDR', '1.32'],
  ])('a beta version is fine %s', async (_, apiVersion, kind, kubernetesVersion) => {
    expect(await findingsOf('removed-api', { ...MIXED, kubernetesVersion }, resource(apiVersion, kind, {}))).toEqual(
      [],
    );
  });

  test('a template that asks for the version first is spared, and no other', async () => {
    const asks = '.Capabilities.APIVersions.Has "policy/v1beta1"';
    const budget = (name, apiVersion = 'policy/v1beta1') =>
      `apiVersion: ${apiVersion}\nkind: PodDisruptionBudget\nmetadata: {name: ${name}}\n`;
    const guarded = (name) => `{{ if ${asks} }}\n${budget(name)}{{ end }}\n`;
    const folder = project({
      'cluster.yaml': { ...MIXED, kubernetesVersion: '1.30' },
      'chart/Chart.yaml': chartYaml(),
      'chart/templates/_helpers.tpl': `{{ define "api" }}policy/v1{{ if ${asks} }}beta1{{ end }}{{ end }}`,
      'chart/templates/asks.yaml': guarded('asks'),
      'chart/templates/computes.yaml': budget('computes', '{{ include "api" . }}'),
      'chart/templates/assumes.yaml': budget('assumes'),
      'chart/charts/.keep': '',
      'sub/Chart.yaml': chartYaml('sub'),
      'sub/templates/packaged.yaml': guarded('packaged'),
    });
    await create({ gzip: true, cwd: folder.dir, file: folder.path('chart/charts/sub-1.0.0.tgz') }, ['sub']);
    const { findings } = await folder.check('chart', '--profile', 'cluster.yaml', '--no-fixes');
    expect(findings).toMatchObject([{ rule: 'removed-api', object: { name: 'assumes' } }]);
  });

  test('a workload of a removed version is rejected', async () => {
    const cronJob = { ...workload({ kind: 'CronJob' }), apiVersion: 'batch/v1beta1' };
    const { placements } = await checkObjects({ ...MIXED, kubernetesVersion: '1.30' }, cronJob);
    expect(placements).toMatchObject([{ verdict: 'rejected' }]);
  });
});
