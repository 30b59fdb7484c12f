import { headlines } from '../support/charts.js';
import { chart, check, pod } from './support.js';

test('a hidden container that is written on one line is rendered', async () => {
  const hidden = [
    '  {{- if .Values.licence }}',
    '  initContainers: [{name: l, image: "example.com/x86:1"}]',
    '  {{- end }}',
  ];
  const report = await check(chart({ licence: false }, { web: pod('web', hidden) }));
  expect(headlines(report)).toEqual(['image-platform-mismatch warning web']);
});
