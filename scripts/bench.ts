// Measures the built command beside Helm and other tools. See docs/accuracy.md.
import path from 'node:path';
import { Command, Option } from 'commander';
import { withScratch } from '../src/support/scratch.ts';
import { benchBuiltImages } from './bench/built.ts';
import { benchCluster } from './bench/cluster.ts';
import { benchFlux } from './bench/flux.ts';
import { generateCharts } from './bench/inputs.ts';
import { benchManyCharts } from './bench/many-charts.ts';
import { benchOneChart, benchOtherTools } from './bench/one-chart.ts';
import { benchPullRequest } from './bench/pull-request.ts';
import { benchScale } from './bench/scale.ts';
import { devTool } from './dev-tools.ts';

const GENERATED_CHARTS = 60;

type Group = (scratch: string) => Promise<void> | void;

/** The groups whose rows have targets. They run unless --only names others. */
const GUARDS: Record<string, Group> = {
  one: (scratch) => benchOneChart(oneChart(scratch), runs, scratch),
  many: (scratch) => benchManyCharts(manyCharts(scratch), fewerRuns, scratch),
  scale: (scratch) => benchScale(['workloads', 'releases'], fewerRuns, scratch),
  cluster: (scratch) => benchCluster(fewerRuns, scratch),
  base: (scratch) => benchPullRequest(manyCharts(scratch), fewerRuns, scratch),
};

const GROUPS: Record<string, Group> = {
  ...GUARDS,
  async tools(scratch) {
    await putOnPath('conftest', 'trivy');
    await benchOtherTools(oneChart(scratch), runs, scratch);
  },
  settings: (scratch) => benchScale(['profiles', 'pools', 'switches'], fewerRuns, scratch),
  built: (scratch) => benchBuiltImages(fewerRuns, scratch),
  async flux(scratch) {
    const [repository, entry, archive] = options.flux ?? [];
    if (!repository || !entry || !archive) throw new Error('Name the repository, its entry and the chart with --flux.');
    await putOnPath('crane', 'flux');
    await benchFlux({ repository, entry, archive }, fewerRuns, scratch);
  },
};

const program = new Command('npm run bench --')
  .argument('[folders...]', `folders of charts (default: ${GENERATED_CHARTS} generated ones)`)
  .option('--chart <folder>', 'the chart for the single-chart rows (default: a generated one)')
  .option('--runs <count>', 'runs of each single-chart command; the others run a fifth as often', '11')
  .option('--flux <repository entry archive...>', 'a Flux repository, its first Kustomization, and a packaged chart')
  .addOption(new Option('--only <group>', 'one group (default: those with targets)').choices(Object.keys(GROUPS)))
  .parse();
const options = program.opts<{ chart?: string; flux?: string[]; runs: string; only?: string }>();
const runs = Number(options.runs);
const fewerRuns = Math.ceil(runs / 5);

const oneChart = (scratch: string) => options.chart ?? path.join(generateCharts(scratch, 1), 'chart-0');
const manyCharts = (scratch: string) =>
  program.args.length > 0 ? program.args : [generateCharts(scratch, GENERATED_CHARTS)];

async function putOnPath(...names: string[]): Promise<void> {
  const tools = await Promise.all(names.map(devTool));
  process.env.PATH = [...tools.map((tool) => path.dirname(tool)), process.env.PATH].join(path.delimiter);
}

await putOnPath('helm', 'kustomize');
for (const [name, group] of Object.entries(GROUPS)) {
  if (options.only ? name === options.only : name in GUARDS) await withScratch(async (scratch) => group(scratch));
}
