import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import path from 'node:path';
import { parse, parseAllDocuments, stringify } from 'yaml';
import { resolveSettings } from '../../src/config/resolve.ts';
import { downloadChart } from '../../src/render/helm/download.ts';
import { copyInto } from './inputs.ts';
import { archLint, measure, printFigures } from './measure.ts';

export interface FluxInput {
  repository: string;
  /** The file with the cluster's first Kustomization, from the repository's root. */
  entry: string;
  /** A packaged chart. The releases that use another are not rendered by either side. */
  archive: string;
}

interface FluxObject {
  kind: string;
  metadata: { name: string };
  spec: { path?: string; chartRef?: { name: string }; values?: object };
}

/** Serves the chart on loopback until it is in arch-lint's cache, and gives its address. */
async function cacheChart(archive: string, chart: { name: string; version: string }, scratch: string) {
  const registry = spawn('crane', ['registry', 'serve', '--address', '127.0.0.1:0']);
  try {
    const port = /port (\d+)/.exec(String(await once(registry.stderr, 'data')))?.[1];
    const repository = `oci://127.0.0.1:${port}/charts`;
    execFileSync('helm', ['push', '--plain-http', archive, repository], { stdio: 'ignore' });
    process.env.ARCH_LINT_CACHE = path.join(scratch, 'cache');
    await downloadChart({ ...chart, repository }, await resolveSettings({ cwd: scratch, profiles: ['amd64'] }));
    return `${repository}/${chart.name}`;
  } finally {
    registry.kill();
  }
}

function pointAt(address: string, folder: string): void {
  const published = new RegExp(`oci://\\S+/${path.basename(address)}$`, 'gm');
  for (const name of readdirSync(folder, { recursive: true, encoding: 'utf8' }).filter((one) =>
    one.endsWith('.yaml'),
  )) {
    const file = path.join(folder, name);
    writeFileSync(file, readFileSync(file, 'utf8').replace(published, address));
  }
}

export async function benchFlux({ repository, entry, archive }: FluxInput, runs: number, scratch: string) {
  const cwd = path.join(scratch, copyInto(scratch, repository, 'repository'));
  const chart = parse(execFileSync('helm', ['show', 'chart', archive], { encoding: 'utf8' })) as {
    name: string;
    version: string;
  };
  pointAt(await cacheChart(archive, chart, scratch), cwd);

  const { metadata, spec } = parse(readFileSync(path.join(cwd, entry), 'utf8')) as FluxObject;
  const build =
    `flux build kustomization ${metadata.name} --path ${spec.path} --kustomization-file ${entry} ` +
    '--dry-run --recursive --local-sources GitRepository/flux-system/flux-system=.';
  const releases = parseAllDocuments(execFileSync('sh', ['-c', build], { cwd, encoding: 'utf8', maxBuffer: Infinity }))
    .flatMap((document) => (document.toJS() as FluxObject | null) ?? [])
    .filter((object) => object.kind === 'HelmRelease' && object.spec.chartRef?.name === chart.name);
  const renders = releases.map((release, index) => {
    const values = path.join(scratch, `values-${index}.yaml`);
    writeFileSync(values, stringify(release.spec.values ?? {}));
    return `${release.metadata.name} "${path.resolve(archive)}" -f "${values}"\n`;
  });
  writeFileSync(path.join(scratch, 'renders'), renders.join(''));

  const byHand = (cores: number) => ({
    name: `flux build and helm template, ${cores} at a time`,
    command: ['sh', '-c', `${build} && xargs -P ${cores} -L 1 helm template < ../renders`],
    cwd,
  });
  const keepOnlyCharts = () => {
    for (const name of readdirSync(path.join(scratch, 'cache')).filter((one) => one !== 'charts'))
      rmSync(path.join(scratch, 'cache', name), { recursive: true });
  };
  const command = archLint('-p', 'aks-system-only');
  const figures = measure(
    {
      inTurn: byHand(1),
      together: byHand(availableParallelism()),
      fixes: { name: 'with fixes, cold', command, cwd, prepare: keepOnlyCharts, status: 1 },
    },
    runs,
    scratch,
  );
  printFigures(`${releases.length} Flux releases, median of ${runs}`, figures, [
    [figures.fixes, figures.inTurn, 5],
    [figures.fixes, figures.together, 5],
  ]);
}
