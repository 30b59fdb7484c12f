// Measures how many findings have a line, and prints a seeded sample of them to read. See docs/lines.md.
import { createHash } from 'node:crypto';
import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { Command } from 'commander';
import type { CheckOptions, Finding, Location, Report } from '../src/api.ts';
import { compareText, groupBy } from '../src/support/data.ts';
import { withScratch } from '../src/support/scratch.ts';

const SETTINGS = {
  'tainted.yaml': { pools: [{ name: 'system', arch: 'amd64', taints: ['CriticalAddonsOnly=true:NoSchedule'] }] },
  'arm64.yaml': { pools: [{ name: 'arm', arch: 'arm64' }] },
  'config.yaml': { images: [{ pattern: '*', platforms: ['linux/amd64'] }] },
};

function chartsIn(folder: string): string[] {
  const children = readdirSync(folder).map((name) => path.resolve(folder, name));
  return children.filter((child) => existsSync(path.join(child, 'Chart.yaml')));
}

async function checkCharts(charts: string[]): Promise<Report> {
  const bundle = new URL('../dist/index.js', import.meta.url).href;
  const { check } = (await import(bundle)) as { check: (options: CheckOptions) => Promise<Report> };
  return withScratch((scratch) => {
    const inScratch = (name: string) => path.join(scratch, name);
    for (const [name, content] of Object.entries(SETTINGS)) writeFileSync(inScratch(name), JSON.stringify(content));
    return check({
      paths: charts,
      profiles: ['tainted.yaml', 'arm64.yaml'].map(inScratch),
      config: inScratch('config.yaml'),
      offline: true,
      cache: false,
      onProgress: ({ done, total, source }) => console.error(`${done}/${total} ${source}`),
    });
  });
}

function quote(location: Location | undefined): string {
  if (location?.line === undefined) return `${location?.file ?? 'nowhere'}, no line`;
  const text = readFileSync(location.file, 'utf8').split('\n')[location.line - 1] ?? '';
  return `${location.file}:${location.line}: ${text.trim()}`;
}

function describe({ rule, message, location, related }: Finding): string {
  const others = related.map((other) => `    (${other.message}) ${quote(other)}`);
  return [`${rule}: ${message.split('\n')[0]}`, `  ${quote(location)}`, ...others].join('\n');
}

/** Ordered by a hash of the seed and the fingerprint, so that a seed draws the same findings in every run. */
function sampleOf(findings: Finding[], size: number, seed: string): Finding[] {
  const draw = ({ fingerprint }: Finding) =>
    createHash('sha256')
      .update(seed + fingerprint)
      .digest('hex');
  return findings.toSorted((a, b) => compareText(draw(a), draw(b))).slice(0, size);
}

function tally(findings: Finding[]) {
  const lined = findings.filter(({ location }) => location?.line !== undefined);
  const inValues = lined.filter(({ location }) => /values\.yaml$/.test(location?.file ?? ''));
  const percent = Number(((100 * lined.length) / findings.length).toFixed(2));
  return { findings: findings.length, 'with a line': lined.length, '%': percent, 'in values': inValues.length };
}

const command = new Command('measure-lines')
  .argument('<folders...>', 'folders that hold charts')
  .option('--sample <count>', 'how many findings to print', '100')
  .option('--seed <text>', 'decides which', '1')
  .option('--report <file>', 'also write the JSON report')
  .parse();
const options = command.opts<{ sample: string; seed: string; report?: string }>();

const report = await checkCharts(command.args.flatMap(chartsIn));
if (options.report) writeFileSync(options.report, JSON.stringify(report));
const { findings, sources } = report;
for (const finding of sampleOf(findings, Number(options.sample), options.seed)) console.log(describe(finding));
console.log(`\n${sources.filter(({ checked }) => checked).length} of ${sources.length} charts were checked.`);
const byRule = [...groupBy(findings, ({ rule }) => rule)].map(([rule, own]) => [rule, tally(own)] as const);
console.table(Object.fromEntries([...byRule, ['all', tally(findings)]]));
