// Each way that we know to keep a changed selector from being compared. It is reported, or named as not compared.
import { mapValues } from 'es-toolkit';
import { changed, chartFiles, web } from '../../e2e/upgrade/support.js';
import { chartYaml } from '../../support/project.js';

const moved = (name) => ({ 'Chart.yaml': chartYaml(name) });
const lacking = { 'Chart.yaml': chartYaml('lacking', { dependencies: [{ name: 'db', repository: 'file://../db' }] }) };
const demanding = `{{ required "Give a key" .Values.key | substr 0 0 }}\n${web('a')}`;

/** The previous version of a chart whose selector is now `b`, and any further files of this one. */
const WAYS = {
  plain: [chartFiles('plain', web('a'))],
  failing: [chartFiles('failing', `{{ fail "No" }}${web('a')}`)],
  unparsed: [chartFiles('unparsed', web('a'), { 'values.yaml': '[' })],
  lacking: [chartFiles('lacking', web('a'), lacking)],
  partly: [chartFiles('partly', demanding, { 'ci/old-values.yaml': { key: 'a' } })],
  moved: [chartFiles('elsewhere', web('a'), moved('moved')), moved('moved')],
  renamed: [chartFiles('renamed', web('a'))],
};

const config = (scenario) => ({
  '.arch-lint.yaml': { sources: ['.', { path: 'renamed', scenarios: [{ name: scenario }] }] },
});

test('an upgrade that would be refused never gets a tick', async () => {
  const before = Object.assign({}, ...Object.values(WAYS).map(([files]) => files));
  const after = Object.entries(WAYS).map(([name, [, more]]) => chartFiles(name, web('b'), more));
  const gone = mapValues(before, () => null);
  const { run, cli } = changed({ ...before, ...config('old') }, Object.assign(gone, ...after, config('new')));
  const { findings, sources, notes } = await run();
  const args = ['-p', 'amd64', '--base', 'HEAD', '--offline', '--no-fixes', '--format', 'markdown', '--verbose'];
  const rows = (await cli(args)).stdout.split('\n');

  const outcomeOf = (name) => {
    expect(rows.find((row) => row.startsWith(`| **${name}**`))).not.toContain('✅');
    if (findings.some(({ source, rule }) => source === name && rule === 'immutable-field')) return 'reported';
    const isSaid = notes.some(({ source, message }) => source === name && message.includes('not compared'));
    return isSaid && sources.find((own) => own.name === name).upgrade.compared === false ? 'named' : 'passes';
  };
  expect(mapValues(WAYS, (_, name) => outcomeOf(name))).toEqual({
    ...mapValues(WAYS, () => 'named'),
    plain: 'reported',
    moved: 'reported',
  });
});
