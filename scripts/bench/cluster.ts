// What judging a cluster as a whole costs, in CPU time. No two releases request the same.
import { cpSync, mkdirSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { median, range } from 'es-toolkit';
import { judgeClusters } from '../../src/commands/cluster/clusters.ts';
import { createContext } from '../../src/commands/run/context.ts';
import { checkSources } from '../../src/commands/run/sources.ts';
import { withSelection } from '../../src/commands/select/select.ts';
import { resolveSettings } from '../../src/config/resolve.ts';
import { archLint, emptyCache, type Figure, measure, printRatio } from './measure.ts';

const RELEASES = 200;
const STAGE_TARGET = 0.1;
const SCALE_TARGET = 11;
const POOLS = ['general', 'search', 'batch'];

function writeCluster(count: number, scratch: string): string {
  const cwd = path.join(scratch, `cluster-${count}`);
  const write = (name: string, content: object) => {
    mkdirSync(path.dirname(path.join(cwd, name)), { recursive: true });
    writeFileSync(path.join(cwd, name), JSON.stringify(content));
  };
  const sourceRef = { kind: 'GitRepository', name: 'flux-system' };
  const metadata = (name: string) => ({ name, namespace: 'flux-system' });
  const allocatable = { cpu: 16, memory: '64Gi', pods: 110 };
  const pool = (name: string) => ({
    name,
    arch: 'amd64',
    nodes: count,
    zones: ['a', 'b', 'c'],
    labels: { pool: name },
  });
  cpSync('examples/cluster/charts/service', path.join(cwd, 'service'), { recursive: true });
  write('nodes.yaml', { survive: ['node', 'zone'], pools: POOLS.map((name) => ({ ...pool(name), allocatable })) });
  const images = [{ pattern: '*', platforms: ['linux/amd64'] }];
  write('.arch-lint.yaml', { profiles: ['nodes.yaml'], sources: ['cluster'], images });
  write('cluster/apps.yaml', {
    apiVersion: 'kustomize.toolkit.fluxcd.io/v1',
    kind: 'Kustomization',
    metadata: metadata('apps'),
    spec: { path: './apps', sourceRef },
  });
  for (const index of range(count)) {
    const requests = { cpu: `${100 + index}m`, memory: `${128 + index}Mi` };
    const values = { requests, nodeSelector: { pool: POOLS[index % (POOLS.length + 1)] } };
    write(`apps/app-${index}.yaml`, {
      apiVersion: 'helm.toolkit.fluxcd.io/v2',
      kind: 'HelmRelease',
      metadata: metadata(`app-${index}`),
      spec: { chart: { spec: { chart: './service', sourceRef } }, values },
    });
  }
  return cwd;
}

/** The stage alone, in this process: on the releases, and on ten copies of each that request other amounts. */
async function timeStage(cwd: string, runs: number): Promise<{ first: number; once: number; tenfold: number }> {
  const settings = await resolveSettings({ cwd, offline: true, fixes: false, cache: false });
  const run = createContext(settings);
  const selected = await withSelection(settings, (own) => own);
  const pairs = await checkSources(selected.sources, run);
  const copies = range(10).flatMap((copy) =>
    pairs.map(({ source, now }) => {
      const text = JSON.stringify(now)
        .replace(/app-\d+/g, `$&-${copy}`)
        .replace(
          /"(cpu|memory)":(\d+)/g,
          (_, name: string, amount: string) =>
            `"${name}":${Number(amount) + copy * RELEASES * (name === 'cpu' ? 1 : 1000)}`,
        );
      return { source: { ...source, name: `${source.name}-${copy}` }, now: JSON.parse(text) as typeof now };
    }),
  );
  const time = async (own: typeof pairs) => {
    const start = process.cpuUsage();
    const { capacity } = await judgeClusters(own, { ...selected, all: own.map(({ source }) => source) }, run);
    const { user, system } = process.cpuUsage(start);
    if (capacity.length === 0) throw new Error('The cluster was not added up.');
    return (user + system) / 1000;
  };
  const first = await time(pairs);
  const [once, tenfold]: [number[], number[]] = [[], []];
  while (once.length < Math.max(runs, 7)) {
    once.push(await time(pairs));
    tenfold.push(await time(copies));
  }
  return { first, once: median(once), tenfold: median(tenfold) };
}

export async function benchCluster(runs: number, scratch: string): Promise<void> {
  const contender = (count: number) => ({
    name: `a cold check of ${count} releases`,
    command: archLint(),
    cwd: writeCluster(count, scratch),
    prepare: emptyCache(scratch),
  });
  const contenders = { small: contender(RELEASES / 10), large: contender(RELEASES) };
  const { small, large } = measure(contenders, runs, scratch);
  const stage = await timeStage(contenders.large.cwd, runs);
  const cpuOf = ({ cpuMilliseconds, milliseconds }: Figure) => cpuMilliseconds ?? milliseconds;
  const rows: [string, number][] = [
    [small.name, cpuOf(small)],
    [large.name, cpuOf(large)],
    [`its cluster stage`, stage.first],
    [`the stage again, ${RELEASES} releases`, stage.once],
    [`the stage again, ${RELEASES * 10} releases`, stage.tenfold],
  ];
  console.log(`\nA cluster as a whole, CPU time, median of ${runs}`);
  for (const [name, milliseconds] of rows) console.log(`  ${name.padEnd(44)}${milliseconds.toFixed(0).padStart(7)} ms`);
  printRatio(stage.first / cpuOf(large), 'the stage / the check', STAGE_TARGET);
  printRatio(stage.tenfold / stage.once, 'the stage, for ten times the releases', SCALE_TARGET);
  printRatio(cpuOf(large) / cpuOf(small), 'the check, for ten times the releases', SCALE_TARGET);
  if (small.peakMiB && large.peakMiB) printRatio(large.peakMiB / small.peakMiB, 'its memory', SCALE_TARGET);
}
