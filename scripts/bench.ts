// Measures the built command beside helm template, Conftest and Trivy. See docs/accuracy.md.
import path from 'node:path';
import { Command, Option } from 'commander';
import { withScratch } from '../src/support/scratch.ts';
import { generateCharts } from './bench/inputs.ts';
import { benchBuiltImages } from './bench/built.ts';
import { benchFlux } from './bench/flux.ts';
import { benchManyCharts } from './bench/many-charts.ts';
import { benchOneChart } from './bench/one-chart.ts';
import { benchScale } from './bench/scale.ts';
import { devTool } from './dev-tools.ts';

const GENERATED_CHARTS = 150;

const program = new Command('npm run bench --')
  .argument('[folders...]', `folders of charts (default: ${GENERATED_CHARTS} generated ones)`)
  .option('--chart <folder>', 'the chart for the single-chart rows (default: a generated one)')
  .option('--runs <count>', 'runs of each single-chart command; the others run a fifth as often', '15')
  .option('--flux <repository entry archive...>', 'a Flux repository, its first Kustomization, and a packaged chart')
  .addOption(
    new Option('--only <part>', 'one part of the benchmark').choices(['one', 'many', 'flux', 'scale', 'built']),
  )
  .parse();
const {
  chart,
  flux = [],
  runs,
  only,
} = program.opts<{ chart?: string; flux?: string[]; runs: string; only?: string }>();
const fewerRuns = Math.ceil(Number(runs) / 5);

const tools = await Promise.all(['helm', 'kustomize', 'crane', 'flux', 'conftest', 'trivy'].map(devTool));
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
  async flux(scratch) {
    const [repository, entry, archive] = flux;
    if (repository && entry && archive) await benchFlux({ repository, entry, archive }, fewerRuns, scratch);
    else console.log('\nNo Flux repository was measured: --flux names one.');
  },
  scale: (scratch) => benchScale(fewerRuns, scratch),
};
for (const [name, part] of Object.entries(parts))
  if ((only ?? name) === name) await withScratch(async (scratch) => part(scratch));
