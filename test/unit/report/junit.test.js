import { SaxesParser } from 'saxes';
import { finding, placement, print } from '../../support/outcomes.js';

async function elements(parts) {
  const found = [];
  const parser = new SaxesParser();
  parser.on('opentag', ({ name, attributes }) => found.push({ tag: name, ...attributes }));
  parser.write(await print('junit', parts)).close();
  return found.filter(({ tag }) => tag !== 'system-out');
}

test('a source is a suite, and a workload on a profile is a case', async () => {
  const found = await elements({
    sources: ['chart', 'crds', 'db', 'old'].map((name, index) => ({ name, checked: index < 2 })),
    placements: [placement({ verdict: 'unschedulable' }), placement({ profile: 'amd64' })],
    findings: [finding()],
    failures: [{ source: 'db', message: 'Helm failed\nat length' }],
  });
  expect(found).toMatchObject([
    { tag: 'testsuites', tests: '5', failures: '1', errors: '1', skipped: '1' },
    { tag: 'testsuite', name: 'chart', tests: '2', failures: '1' },
    { tag: 'testcase', classname: 'chart', name: 'Deployment web in default on arm64' },
    { tag: 'failure', type: 'arch-mismatch', message: 'Deployment web stays Pending' },
    { tag: 'testcase', name: 'Deployment web in default on amd64' },
    { tag: 'testsuite', name: 'db', errors: '1' },
    { tag: 'testcase' },
    { tag: 'error', message: 'Helm failed' },
    { tag: 'testsuite', name: 'crds', tests: '1', failures: '0' },
    { tag: 'testcase', name: 'no workloads' },
    { tag: 'testsuite', name: 'old', skipped: '1' },
    { tag: 'testcase' },
    { tag: 'skipped' },
  ]);
});

test.each([
  ['never', '0'],
  ['error', '1'],
  ['warning', '2'],
  ['notice', '3'],
])('with fail-on %s, %s cases fail', async (failOn, failures) => {
  const findings = ['error', 'warning', 'notice'].map((level) => finding({ name: level, level }));
  expect((await elements({ findings, failOn }))[0]).toMatchObject({ tests: '3', failures });
});
