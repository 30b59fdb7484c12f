import { stripVTControlCharacters } from 'node:util';
import { formatFailures } from '../../../src/report/print.ts';
import { finding, fix, object, placement, print, times } from '../../support/outcomes.js';

const headlines = (text) => text.match(/^(error|warning|notice)\[.*/gm);

describe('a finding', () => {
  const complete = {
    findings: [
      finding({
        label: 'no node has this',
        related: [{ file: 'chart/templates/web.yaml', line: 31, message: 'rendered here' }],
        fix: fix({ line: 2, endLine: 4, text: 'nodeSelector: {}\ntolerations: []' }),
      }),
    ],
    placements: [placement({ verdict: 'unschedulable' })],
    notes: [{ message: 'Tests were skipped.', source: 'chart' }],
  };

  test('shows its line, reasons, related places and the lines that its fix changes', async () => {
    expect(await print('text', complete)).toBe(`error[arch-mismatch]: Deployment web stays Pending
  --> chart/values.yaml:3
   |
 3 |   kubernetes.io/arch: amd64
   |   ^^^^^^^^^^^^^^^^^^^^^^^^^ no node has this
   = the pod selects amd64
   = rendered here: chart/templates/web.yaml:31
fix, verified: Drop the pin
  --> chart/values.yaml:2
     replicas: 1
   - nodeSelector:
   -   kubernetes.io/arch: amd64
   + nodeSelector: {}

workload        arm64
Deployment web  unschedulable

note: chart: Tests were skipped.

Checked 1 workload and 1 image (0 unverified) from 1 source on 1 profile: 1 error.
`);
  });

  test('reads the same in colour', async () => {
    const coloured = await print('text', complete, { color: true });
    expect(coloured).toContain('\x1b[1;31merror');
    expect(stripVTControlCharacters(coloured)).toBe(await print('text', complete));
  });

  test.each([
    ['no line', { file: 'chart/values.yaml' }, 'chart/values.yaml'],
    ['a file that is gone', { file: 'gone.yaml', line: 2 }, 'gone.yaml:2'],
    ['no place', undefined, 'chart'],
  ])('with %s has no excerpt', async (_, location, shown) => {
    expect(await print('text', { findings: [finding({ location })] })).toContain(`--> ${shown}\n   = the pod`);
  });

  test('on a very long line quotes only its start', async () => {
    const files = { 'chart/values.yaml': `a\r\nb\r\n${'x'.repeat(100_000)}\r\n` };
    expect((await print('text', { files, findings: [finding()] })).length).toBeLessThan(1000);
  });

  test('names its scenarios when the defaults are sound', async () => {
    expect(await print('text', { findings: [finding({ scenarios: ['ha'] })] })).toContain('= scenario: ha');
  });
});

describe('folding', () => {
  test('makes one entry of one cause, listing its workloads and profiles', async () => {
    const findings = ['web', 'api'].flatMap((name) =>
      ['arm64', 'pi'].map((profile) => finding({ name, profile, cause: 'pin' })),
    );
    const text = await print('text', { findings });
    expect(headlines(text)).toHaveLength(1);
    expect(text).toContain('= 2 objects: Deployment web, Deployment api\n   = 2 profiles: arm64, pi');
  });

  test('keeps apart findings of one cause whose headlines claim different things', async () => {
    const hook = finding({ name: 't', cause: 'pin', message: 'Deployment t (test hook) stays Pending' });
    expect(headlines(await print('text', { findings: [hook, finding({ cause: 'pin' })] }))).toHaveLength(2);
  });

  test("leaves a reason out of the headline unless it is every member's", async () => {
    const findings = ['web', 'api'].map((name) =>
      finding({ name, cause: 'tag', message: `Deployment ${name} is refused: ${name}:latest` }),
    );
    const text = await print('text', { findings });
    expect(headlines(text)).toEqual(['error[arch-mismatch]: Deployment web is refused']);
    expect(text).toContain('= Deployment web: web:latest\n   = Deployment api: api:latest');
  });

  test('names the first few other places of a cause', async () => {
    const findings = times(7, (index) => finding({ cause: 'pin', location: { file: `${index}.yaml`, line: 1 } }));
    expect(await print('text', { findings })).toContain('= also at 4.yaml:1\n   = and at 2 more places');
  });

  test('keeps rules and levels apart, the worst first', async () => {
    const findings = [finding({ level: 'notice' }), finding({ level: 'warning' }), finding(), finding({ rule: 'b' })];
    expect(headlines(await print('text', { findings })).map((line) => line.split(':')[0])).toEqual([
      'error[arch-mismatch]',
      'error[b]',
      'warning[arch-mismatch]',
      'notice[arch-mismatch]',
    ]);
  });
});

describe('the verdict table', () => {
  const table = async (parts) => (await print('text', parts)).split('\n\n')[0].split('\n');

  test('splits a workload by scenario only where the verdicts differ', async () => {
    const placements = [
      ...['default', 'ha'].map((scenario) => placement({ name: 'api', scenario })),
      placement({ name: 'api', profile: 'pi', scenario: 'default' }),
      placement({ name: 'api', profile: 'pi', scenario: 'ha' }),
      placement(),
      placement({ scenario: 'ha', verdict: 'may-fail' }),
    ];
    expect(await table({ placements, profiles: ['arm64', 'pi'] })).toEqual([
      'workload                  arm64     pi',
      'Deployment api            fits      fits',
      'Deployment web [default]  fits      -',
      'Deployment web [ha]       may-fail  -',
    ]);
  });

  test('tells namesakes apart by namespace and part', async () => {
    const placements = [
      placement(),
      placement({ object: object('web', { namespace: 'b' }) }),
      placement({ part: 'head' }),
    ];
    expect((await table({ placements })).slice(1).map((line) => line.replace(/ +fits$/, '').trim())).toEqual([
      'Deployment web in default',
      'Deployment web in b',
      'Deployment web (head)',
    ]);
  });

  test('lists the worst of many workloads and counts the others', async () => {
    const verdictOf = (index) => (index === 499 ? 'rejected' : index < 100 ? 'unverified' : 'fits');
    const lines = await table({ placements: times(500, (i) => placement({ name: `w${i}`, verdict: verdictOf(i) })) });
    expect(lines.slice(1)).toEqual(['Deployment w499  rejected', 'Other workloads: 100 unverified, 399 fits.']);
  });
});

test('the last line counts everything that is not shown', async () => {
  const text = await print('text', {
    sources: [
      { name: 'chart', checked: true },
      { name: 'db', checked: false },
    ],
    changes: [{ profile: 'arm64', source: 'chart', object: object(), before: 'may-fail', after: 'fits' }],
    ignored: [finding()],
    summary: { workloads: 4, images: 3, unverifiedImages: 2, preexisting: 5 },
  });
  expect(text).toContain('db: not checked');
  expect(text).toContain('Deployment web: may-fail → fits on arm64');
  expect(text.trimEnd().split('\n').at(-1)).toBe(
    'Checked 4 workloads and 3 images (2 unverified) from 1 source on 1 profile: ' +
      'no new findings; 1 ignored; 5 already in the base; 1 source not checked.',
  );
});

test('a failure names its place, or else its source', () => {
  const failures = [
    { source: 'db', message: 'Set a password.', location: { file: 'db/templates/a.yaml', line: 4 } },
    { source: 'db', message: 'Helm failed.\n' },
  ];
  expect(formatFailures({ failures })).toBe('error: db/templates/a.yaml:4: Set a password.\nerror: db: Helm failed.\n');
  expect(formatFailures({ failures: [] })).toBe('');
});
