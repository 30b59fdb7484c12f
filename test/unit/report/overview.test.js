import { marked } from 'marked';
import { finding, fix, placement, print, times } from '../../support/outcomes.js';

const notice = (name, more) => finding({ name, level: 'notice', rule: 'deprecated-label', ...more });
const unverified = (name, why, more) =>
  finding({
    name,
    level: 'warning',
    rule: 'image-unverified',
    images: [`example.com/${name}:1`],
    message: `Deployment ${name} is unverified\nexample.com: ${why}\nLock it.`,
    advice: 'Lock it.',
    ...more,
  });
const countIn = (text, words) => text.split(words).length - 1;

describe.each(['text', 'markdown'])('%s', (format) => {
  test("gives a rule's notices one line, unless asked for all or they fail the run", async () => {
    const findings = [notice('a'), notice('b'), notice('c')];
    const brief = await print(format, { findings });
    expect(brief).toContain('Deployment a stays Pending (chart/values.yaml:3), and 2 more');
    expect(brief).not.toContain('Deployment b');
    expect(await print(format, { findings }, { verbose: true })).toContain('Deployment c stays Pending');
    expect(await print(format, { findings, failOn: 'notice' })).toContain('Deployment c stays Pending');
  });

  test('tells of all unverified images in one entry, by reason', async () => {
    const findings = [
      unverified('a', 'offline'),
      unverified('b', 'denied'),
      unverified('c', 'offline', { level: 'notice' }),
    ];
    const text = await print(format, { findings });
    expect(countIn(text, 'image-unverified')).toBe(1);
    expect(countIn(text, 'Lock it.')).toBe(1);
    expect(text).toContain('3 images are unverified');
    expect(text).toContain('offline: example.com/a:1, example.com/c:1');
    expect(text).toContain('denied: example.com/b:1');
  });

  test('names every pod that was not checked, though notices tell of them', async () => {
    const rules = ['unchecked-workload', 'unchecked-workload', 'unchecked-release', 'unchecked-release'];
    const findings = rules.map((rule, i) => notice(`w${i}`, { rule, message: `Deployment w${i} was left out` }));
    const gaps = findings.map(({ message }) => ({ state: 'unchecked', reason: message }));
    const text = await print(format, { findings, sources: [{ name: 'chart', checked: true, gaps }] });
    expect(text.match(/Deployment w\d/g).sort()).toEqual(times(4, (i) => `Deployment w${i}`));
  });

  test('says a sentence and a fix once, and a list of pools whole or not at all', async () => {
    const findings = ['one', 'one', 'two'].map((pool, i) =>
      finding({
        name: `w${i}`,
        message: `w${i} waits\nx86: tainted\narm: ${pool}\nTolerate it.`,
        fix: fix({ line: 3, text: '' }),
      }),
    );
    const text = await print(format, { findings });
    const counts = ['Tolerate it.', 'Drop the pin', 'x86: tainted', 'arm: one', 'arm: two'].map((one) =>
      countIn(text, one),
    );
    expect(counts).toEqual([1, 1, 2, 1, 1]);
  });

  test('wraps what is wide, and loses no word', async () => {
    const words = times(90, (i) => `word${i}`).join(' ');
    const wide = finding({
      message: `${words}\n${words}.`,
      label: 'x'.repeat(100),
      fix: { ...fix({ line: 3, text: '' }), description: words },
    });
    const files = { 'chart/values.yaml': `a\nb\n${'y'.repeat(500)}\n` };
    const text = await print(format, {
      files,
      findings: [wide, notice('n', { message: words })],
      notes: [{ message: words }],
    });
    expect(text.split('\n').filter((line) => line.length > 240)).toEqual([]);
    expect(countIn(text.replace(/\n +/g, ' '), words)).toBe(5);
  });

  test('is a few lines for a clean change, whatever the base left unchecked', async () => {
    const gaps = times(5, (i) => ({ state: 'unchecked', reason: `Pod p${i} was left out`, isOld: true }));
    const parts = {
      changes: [],
      sources: times(8, (i) => ({ name: `s${i}`, checked: true, gaps })),
      placements: times(8, (i) => placement({ source: `s${i}` })),
    };
    const text = await print(format, parts);
    expect(text.split('\n').filter(Boolean).length).toBeLessThanOrEqual(8);
    expect(text).toContain('Not checked in full, as at the base: s0, s1, s2 and 5 more');
    expect(text).not.toContain('| ✅');
    expect(await print(format, parts, { verbose: true })).toContain('s7: Pod p4 was left out');
  });
});

test('a wrapped line starts no workflow command and no Markdown block', async () => {
  const findings = times(12, (i) =>
    finding({ name: `w${i}`, message: `w\n${'a'.repeat(222 + i)} ::error::x # y - z 1. ${i}` }),
  );
  expect(await print('text', { findings })).not.toMatch(/^\s*::/m);
  expect(marked.parse(await print('markdown', { findings }))).not.toMatch(/<h1|<ol/);
});

test('many profiles go on in a second table', async () => {
  const profiles = times(12, (i) => `a-profile-with-a-long-name-${i}`);
  const text = await print('text', { profiles, placements: profiles.map((profile) => placement({ profile })) });
  expect(text.split('\n').filter((line) => line.length > 240)).toEqual([]);
  expect(countIn(text, 'fits')).toBe(12);
});
