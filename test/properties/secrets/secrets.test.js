// No secret leaves its file. PROPERTY_SEED and PROPERTY_RUNS try other repositories, and more of them.
import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import fc from 'fast-check';
import { REPOSITORY, stopServers } from '../../e2e/github/support/github.js';
import { pullRequest } from '../../e2e/github/support/runner.js';
import { project } from '../../support/project.js';
import { OWN_URL, repositories } from './repository.js';

afterAll(stopServers);

const seed = Number(process.env.PROPERTY_SEED ?? 1);
const numRuns = Number(process.env.PROPERTY_RUNS ?? 1);

/** The start of the word, which is all that some errors quote, and the word in base64 wherever it begins. */
function spellingsOf(word) {
  const encoded = ['', 'x', 'xx'].map((before) => btoa(before + word).slice(4, 12));
  return [word.slice(0, 6), ...encoded];
}

function textsIn(folder) {
  const entries = readdirSync(folder, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  return entries.map(({ parentPath, name }) => readFileSync(path.join(parentPath, name), 'latin1')).join('\n');
}

/** The report of one source whose password has changed since the base. */
function reportOfUpgrade(files, { path: source, base }, env) {
  const folder = project(base).commitAll().write(files);
  folder.git('remote', 'add', 'origin', OWN_URL);
  return folder.run([source, '--base=HEAD', '--offline', '--format=json'], { env });
}

/** All that the action and the commands print, write, keep and send. */
async function outputsOf(files, upgrade) {
  const cache = project({ 'arch-lint.lock.yaml': undefined });
  const env = { ARCH_LINT_CACHE: cache.dir, ARCH_LINT_DEBUG: '1' };
  const { github, push, run } = await pullRequest({ base: {}, head: {} });
  push(JSON.parse(JSON.stringify(files).replaceAll(OWN_URL, `${github.url}/${REPOSITORY}`)));
  const action = await run({ profiles: '', fixes: true, 'sarif-file': 'out.sarif' }, { env });
  const { workspace, report } = action;
  const command = (...args) => workspace.run([...args, '--offline'], { env });
  const outputs = {
    log: action.log,
    summary: action.summary,
    report,
    sarif: workspace.read('out.sarif'),
    github: [github.checkRuns, github.comments, github.reviews],
    junit: await command('--format=junit'),
    matrix: await command('matrix'),
    fix: await command('fix', '--unsafe', '--dry-run'),
    upgrade: await reportOfUpgrade(files, upgrade, env),
    cache: textsIn(cache.dir),
  };
  return { workspace, outputs };
}

test(
  'no output holds a marked word, though each names the fault beside it',
  async () => {
    const property = fc.asyncProperty(repositories, async ({ word, files, upgrade, expected }) => {
      const { workspace, outputs } = await outputsOf(files, upgrade);
      const around = new RegExp(
        `.{0,120}(?:${spellingsOf(word)
          .map((one) => one.replaceAll('+', '\\+'))
          .join('|')})`,
        'g',
      );
      const leaks = Object.entries(outputs).flatMap(([name, output]) =>
        (JSON.stringify(output).match(around) ?? []).map((leak) => `${name}: ${leak}`),
      );
      expect(leaks).toEqual([]);

      // To print nothing would pass too.
      const { findings, failures } = outputs.report;
      const saidOf = (name) => JSON.stringify([...findings, ...failures].filter(({ source }) => source.includes(name)));
      expect(expected.filter(({ name, shows }) => !saidOf(name).includes(shows))).toEqual([]);
      expect(findings.map(({ rule }) => rule)).toContain('cluster-does-not-fit');
      expect(outputs.matrix.stdout).toContain('It works without Pod agent');
      if (upgrade.isCompared) expect(outputs.upgrade.stdout).toContain('immutable-field');
      expect(outputs.cache).toContain('"findings"');
      execFileSync('git', ['apply', '--check'], { cwd: workspace.dir, input: outputs.fix.stdout });
    });
    await fc.assert(property, { seed, numRuns, endOnFailure: true });
  },
  180_000 * numRuns,
);
