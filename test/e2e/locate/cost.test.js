import { readdirSync } from 'node:fs';
import { countingHelm } from '../../support/counting-helm.js';
import { chartYaml, project } from '../../support/project.js';
import { HELMS, toolPath } from '../../support/tools.js';
import { ARM, packaged, pod } from './support.js';

const SELECTOR = 'nodeSelector: {{ toJson $pod.nodeSelector }}';

/** A chart with one pod for each of `count` entries of its values, each with its own pin. */
function pinned(count, arch = 'amd64', files = {}) {
  const entries = Array.from(
    { length: count },
    (_, index) => `  p${index}:\n    nodeSelector: {kubernetes.io/arch: ${arch}} # p${index}\n`,
  );
  return project({
    'chart/Chart.yaml': chartYaml(),
    'chart/values.yaml': `pods:\n${entries.join('')}`,
    'chart/templates/pods.yaml': `{{- range $name, $pod := .Values.pods }}\n---\n${pod(SELECTOR, '{{ $name }} ')}{{- end }}\n`,
    'old.yaml': { ...ARM, kubernetesVersion: '1.30' },
    'new.yaml': { ...ARM, kubernetesVersion: '1.34' },
    ...files,
  });
}

async function checkWith(helm, folder, ...args) {
  const { env, renders } = countingHelm(helm);
  const { stdout } = await folder.run(
    ['chart', '-p', 'old.yaml', ...args, '--offline', '--no-cache', '--format', 'json'],
    { env },
  );
  const findings = JSON.parse(stdout).findings.filter(({ rule }) => rule === 'arch-mismatch');
  return { findings, renders: renders() };
}

describe.each(HELMS)('with %s', (name) => {
  let helm;
  beforeAll(() => {
    helm = toolPath(name);
  });

  test('a clean chart is rendered once', async () => {
    expect(await checkWith(helm, pinned(3, 'arm64'), '--no-explore')).toEqual({ findings: [], renders: 1 });
  });

  test('scenarios with equal values share a render', async () => {
    const folder = pinned(1, 'arm64', { 'chart/ci/a-values.yaml': 'same: 1', 'chart/ci/b-values.yaml': 'same: 1' });
    expect(await checkWith(helm, folder, '--no-explore')).toEqual({ findings: [], renders: 2 });
  });

  test('thirty findings each get their own values line for the renders that one costs', async () => {
    const folder = pinned(30);
    const [many, one] = [await checkWith(helm, folder), await checkWith(helm, pinned(1))];
    expect(many.renders).toBe(one.renders);
    expect(many.findings).toHaveLength(30);
    for (const { object, location, related } of many.findings) {
      expect(folder.lineAt(location)).toMatch(new RegExp(`# ${object.name}$`));
      expect(folder.lineAt(related[0]).trim()).toBe(SELECTOR);
    }
  });

  test('without fixes, profiles of two Kubernetes versions share one render with markers', async () => {
    const { findings, renders } = await checkWith(helm, pinned(1), '-p', 'new.yaml', '--no-fixes');
    expect(findings.map(({ location }) => location)).toEqual(
      Array(2).fill({ file: 'chart/templates/pods.yaml', line: 8 }),
    );
    expect(renders).toBe(3);
  });

  test("a packaged, aliased subchart is traced to the parent's override, and nothing is written beside it", async () => {
    const inner = { 'templates/web.yaml': pod('nodeSelector: {{ toJson .Values.nodeSelector }}') };
    const folder = project({
      'old.yaml': ARM,
      'chart/Chart.yaml': chartYaml('demo', { dependencies: [{ name: 'inner', alias: 'front', version: '1.0.0' }] }),
      'chart/values.yaml': 'front:\n  nodeSelector:\n    kubernetes.io/arch: amd64\n',
      'chart/charts/inner-1.0.0.tgz': packaged('inner', inner),
    });
    const before = readdirSync(folder.dir, { recursive: true });
    const { findings } = await checkWith(helm, folder);
    expect(findings.map(({ location }) => location)).toEqual([{ file: 'chart/values.yaml', line: 3 }]);
    expect(readdirSync(folder.dir, { recursive: true })).toEqual(before);
  });
});
