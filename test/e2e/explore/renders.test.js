import { countingHelm } from '../../support/counting-helm.js';
import { APP_IMAGE } from '../../support/project.js';
import { HELMS, toolPath } from '../../support/tools.js';
import { chart, pod, takes, when } from './support.js';

async function explored(folder) {
  const { env, renders } = countingHelm(toolPath(HELMS[0]));
  const { stdout } = await folder.run(['chart', '-p', 'arm64', '--offline', '--no-cache', '--format', 'json'], { env });
  return { rules: JSON.parse(stdout).findings.map(({ rule }) => rule), renders: renders() };
}

const CLAIMS = when(
  '.Values.keep',
  `  volumeClaimTemplates:
    - metadata: {name: data}
      spec:
        accessModes: [ReadWriteOnce]
        resources: {requests: {storage: 1Gi}}
`,
);
const STORE = { keep: false, tolerations: [] };

test('a claim template is turned on only if a value below it may stray into it', async () => {
  const above = pod('db', takes('tolerations'), { kind: 'StatefulSet' }) + CLAIMS;
  expect(await explored(chart(STORE, { db: above }))).toEqual({ rules: [], renders: 2 });

  const tolerations = when('.Values.tolerations', '      tolerations: {{ toJson .Values.tolerations }}\n');
  const below = pod('db', [], { kind: 'StatefulSet' }) + CLAIMS + tolerations;
  expect((await explored(chart(STORE, { db: below }))).rules).toEqual(['broken-placement-value']);
});

test("a text for a container's variable is not sampled", async () => {
  const container = [
    '  containers:',
    '    - name: main',
    `      image: ${APP_IMAGE}`,
    '      env:',
    '        - name: SKIPPED',
    '          value: {{ quote .Values.skippedTolerations }}',
  ];
  const folder = chart({ skippedTolerations: '[{"key": "a"}]' }, { web: pod('web', container) });
  expect(await explored(folder)).toEqual({ rules: [], renders: 1 });
});

test('a switch that breaks another template is singled out at once', async () => {
  const names = ['a', 'b', 'c', 'd'];
  const folder = chart(Object.fromEntries(names.map((name) => [name, false])), {
    ...Object.fromEntries(names.map((name) => [name, when(`.Values.${name}`, pod(name))])),
    web: pod('web', [when('.Values.d', '  hostname: {{ .Values.absent.name }}\n')]),
  });
  // The defaults, all four, that one, and the other three.
  expect(await explored(folder)).toEqual({ rules: expect.arrayContaining(['broken-switch']), renders: 4 });
});
