import { headlines } from '../../support/charts.js';
import { countingHelm } from '../../support/counting-helm.js';
import { toolPath } from '../../support/tools.js';
import { chart, check, CONTAINERS, pod } from './support.js';

test('a hidden container that is written on one line is rendered', async () => {
  const hidden = [
    '  {{- if .Values.licence }}',
    '  initContainers: [{name: l, image: "example.com/x86:1"}]',
    '  {{- end }}',
  ];
  const report = await check(chart({ licence: false }, { web: pod('web', hidden) }));
  expect(headlines(report)).toEqual(['image-platform-mismatch warning web']);
});

test('another spelling of the same image costs no render', async () => {
  const containers = `  containers:
    - name: c
      {{- if contains "/" .Values.image.name }}
      image: {{ .Values.image.name }}
      {{- else }}
      image: example.com/{{ .Values.image.name }}:1
      {{- end }}`;
  const folder = chart({ image: { name: 'app' } }, { web: pod('web').replace(CONTAINERS, containers) });
  const { env, renders } = countingHelm(toolPath('helm'));
  const { status } = await folder.run(['chart', '-p', 'amd64', '--offline', '--no-cache'], { env });
  expect([status, renders()]).toEqual([0, 1]);
});
