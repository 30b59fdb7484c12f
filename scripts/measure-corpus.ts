// Measures lines, verified fixes and coverage on folders of charts, and prints a seeded sample of findings to read.
// See docs/accuracy.md.
import { spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import path from 'node:path';
import { Command } from 'commander';
import pLimit from 'p-limit';
import type * as Library from '../src/index.ts';
import type { Coverage, Finding, Location, Report } from '../src/model/api.ts';
import { DEFAULT_KUBE_VERSION } from '../src/model/release.ts';
import { sha256 } from '../src/support/cache.ts';
import { compareText, groupBy } from '../src/support/data.ts';

const SETTINGS = {
  'tainted.yaml': { pools: [{ name: 'system', arch: 'amd64', taints: ['CriticalAddonsOnly=true:NoSchedule'] }] },
  'arm64.yaml': { pools: [{ name: 'arm', arch: 'arm64' }] },
  'config.yaml': { images: [{ pattern: '*', platforms: ['linux/amd64'] }] },
};

const { check } = (await import(new URL('../build/index.js', import.meta.url).href)) as typeof Library;

function chartsIn(folder: string): string[] {
  const children = readdirSync(folder).map((name) => path.join(folder, name));
  return children.filter((child) => existsSync(path.join(child, 'Chart.yaml')));
}

/** A report that is saved in `results` is not made again. */
async function reportOn(chart: string, results: string): Promise<Report> {
  const saved = path.join(results, `${chart.replaceAll(path.sep, '_')}.json`);
  if (!existsSync(saved)) {
    const report = await check({
      paths: [chart],
      profiles: ['tainted.yaml', 'arm64.yaml'].map((name) => path.join(results, name)),
      config: path.join(results, 'config.yaml'),
      limits: ['render-seconds=600'],
      offline: true,
      cache: false,
    });
    writeFileSync(saved, JSON.stringify(report));
    console.error(chart);
  }
  return JSON.parse(readFileSync(saved, 'utf8')) as Report;
}

/** The keys that a line of YAML stands under, going by indentation. */
function keysAbove(lines: string[]): string[] {
  const keys: string[] = [];
  let depth = Infinity;
  for (const line of lines.toReversed()) {
    const [, indent = '', key] = /^([ -]*)([a-z][\w./-]*):/.exec(line) ?? [];
    if (key === undefined || indent.length >= depth) continue;
    depth = indent.length;
    keys.unshift(key);
  }
  return keys;
}

function quote(location: Location | undefined): string {
  if (location?.line === undefined) return `${location?.file ?? 'nowhere'}, no line`;
  const lines = readFileSync(location.file, 'utf8').split('\n', location.line);
  return `${location.file}:${location.line} (${keysAbove(lines).join('.')}) ${lines.at(-1)?.trim()}`;
}

function describe({ rule, message, location, related }: Finding): string {
  const others = related.map((other) => `    ${other.message}: ${quote(other)}`);
  return [`${rule}: ${message.split('\n')[0]}`, `  ${quote(location)}`, ...others].join('\n');
}

/** Ordered by a hash of the seed and the fingerprint, so that a seed draws the same findings in every run. */
function sampleOf(findings: Finding[], size: number, seed: string): Finding[] {
  const draw = ({ fingerprint }: Finding) => sha256(seed + fingerprint);
  return findings.toSorted((a, b) => compareText(draw(a), draw(b))).slice(0, size);
}

function summaryLine(findings: Finding[]) {
  const lined = findings.filter(({ location }) => location?.line !== undefined);
  const inValues = lined.filter(({ location }) => /values\.yaml$/.test(location?.file ?? ''));
  const fixed = findings.filter(({ fix }) => fix);
  return { findings: findings.length, line: lined.length, 'in values': inValues.length, fix: fixed.length };
}

/** Whether plain Helm prints the template, given only what the report says. */
function replays({ source, file, values, upgrade }: Coverage): boolean {
  const flags = [`--kube-version=${DEFAULT_KUBE_VERSION}`, '--values=-', ...(upgrade ? ['--is-upgrade'] : [])];
  const input = JSON.stringify(values ?? {});
  const { stdout } = spawnSync('helm', ['template', source, ...flags], {
    input,
    encoding: 'utf8',
    maxBuffer: Infinity,
  });
  const template = file.slice(file.lastIndexOf('/templates/'));
  return stdout.split('\n').some((line) => line.startsWith('# Source:') && line.endsWith(template));
}

function printCoverage(coverage: Coverage[]): void {
  const explored = coverage.filter(({ values, upgrade }) => values ?? upgrade);
  const missed = coverage.filter(({ scenario }) => scenario === undefined);
  const unreplayed = explored.filter((entry) => !replays(entry));
  for (const { file } of missed) console.log(`not rendered\t${file}`);
  for (const { file } of unreplayed) console.log(`does not replay\t${file}`);
  const hidden = explored.length + missed.length;
  console.log(`\nOf ${coverage.length} workload templates, the defaults and ci/ values hide ${hidden}.`);
  console.log(`Exploring rendered ${explored.length}, and plain Helm replays ${explored.length - unreplayed.length}.`);
}

const command = new Command('measure-corpus')
  .argument('<folders...>', 'folders that hold charts')
  .requiredOption('--results <folder>', "keeps each chart's report; delete one to have it made again")
  .option('--sample <count>', 'how many findings to print', '100')
  .option('--seed <text>', 'decides which', '1')
  .parse();
const { results, sample, seed } = command.opts<{ results: string; sample: string; seed: string }>();

mkdirSync(results, { recursive: true });
for (const [name, content] of Object.entries(SETTINGS))
  writeFileSync(path.join(results, name), JSON.stringify(content));
const reports = await pLimit(availableParallelism()).map(command.args.flatMap(chartsIn), (chart) =>
  reportOn(chart, results),
);
const findings = reports.flatMap((report) => report.findings);

for (const finding of sampleOf(findings, Number(sample), seed)) console.log(describe(finding));
for (const { source, message } of reports.flatMap(({ failures }) => failures)) {
  console.log(`not checked\t${source}\t${message.split('\n')[0]}`);
}
for (const { rule, level, source, object, message, fix, location } of findings) {
  if (location?.line === undefined) console.log(`no line\t${source}\t${object?.name}\t${rule}`);
  if (rule === 'untolerated-taint' && level === 'error' && !fix)
    console.log(`no fix\t${source}\t${object?.name}\t${/^No fix.*/m.exec(message)?.[0]}`);
}
printCoverage(reports.flatMap(({ coverage }) => coverage));
const checked = reports.filter(({ sources }) => sources.length > 0 && sources.every((source) => source.checked));
console.log(`\n${checked.length} of ${reports.length} charts were checked.`);
const byRule = [...groupBy(findings, ({ rule, level }) => `${rule} (${level})`)];
console.table(
  Object.fromEntries([...byRule, ['all', findings] as const].map(([name, own]) => [name, summaryLine(own)])),
);
