// Measures the built command beside helm template, Conftest and Trivy. See docs/accuracy.md.
import path from 'node:path';
import { Command, Option } from 'commander';
import { withScratch } from '../src/support/scratch.ts';
import { generateCharts } from './bench/inputs.ts';
import { benchBuiltImages } from './bench/built.ts';
import { benchManyCharts } from './bench/many-charts.ts';
import { benchOneChart } from './bench/one-chart.ts';
import { benchWorkloads } from './bench/workloads.ts';
import { devTool } from './dev-tools.ts';

const GENERATED_CHARTS = 150;

const program = new Command('npm run bench --')
  .argument('[folders...]', `folders of charts (default: ${GENERATED_CHARTS} generated ones)`)
  .option('--chart <folder>', 'the chart for the single-chart rows (default: a generated one)')
  .option('--runs <count>', 'runs of each single-chart command; the others run a fifth as often', '15')
  .addOption(new Option('--only <part>', 'one part of the benchmark').choices(['one', 'many', 'workloads', 'built']))
  .parse();
const { chart, runs, only } = program.opts<{ chart?: string; runs: string; only?: string }>();
const fewerRuns = Math.ceil(Number(runs) / 5);

const tools = await Promise.all(['helm', 'conftest', 'trivy'].map(devTool));
process.env.PATH = [...tools.map((tool) => path.dirname(tool)), process.env.PATH].join(path.delimiter);

const parts: Record<string, (scratch: string) => Promise<void> | void> = {
  one: (scratch) => benchOneChart(chart ?? path.join(generateCharts(scratch, 1), 'chart-0'), Number(runs), scratch),
  many: (scratch) =>
    benchManyCharts(
      program.args.length > 0 ? program.args : [generateCharts(scratch, GENERATED_CHARTS)],
      fewerRuns,
      scratch,
    ),
  built: (scratch) => benchBuiltImages(fewerRuns, scratch),
  workloads: (scratch) => benchWorkloads(fewerRuns, scratch),
};
for (const [name, part] of Object.entries(parts))
  if ((only ?? name) === name) await withScratch(async (scratch) => part(scratch));
