// No secret of the previous version leaves its file either: only that version holds the marked word.
import { mapValues, omitBy } from 'es-toolkit';
import fc from 'fast-check';
import { changed } from '../../e2e/upgrade/support.js';
import { repositories } from './repository.js';

const seed = Number(process.env.PROPERTY_SEED ?? 1);
const numRuns = Number(process.env.PROPERTY_RUNS ?? 1);

const isFault = (_, file) => /fault\.yaml$|values\.schema\.json$/.test(file);

test('an upgrade that changes every private value, or mends the render, quotes none of the old ones', async () => {
  const property = fc.asyncProperty(repositories, async ({ word, files }) => {
    const replaced = JSON.parse(JSON.stringify(files).replaceAll(word, 'harmless'));
    const after = { ...mapValues(files, () => null), ...omitBy(replaced, isFault) };
    const { run, git } = changed(files, after);
    git('remote', 'add', 'origin', 'https://example.com/own');
    const report = await run({ profiles: undefined, base: undefined, upgradeFrom: 'HEAD' });

    expect(JSON.stringify(report).match(new RegExp(`.{0,120}${word.slice(0, 6)}`, 'g'))).toBeNull();
    expect(report.findings.map(({ rule }) => rule)).toContain('immutable-field');
    expect(report.sources.map(({ upgrade }) => upgrade?.compared)).toContain(false);
  });
  await fc.assert(property, { seed, numRuns, endOnFailure: true });
});
