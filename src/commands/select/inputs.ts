import path from 'node:path';
import type { ChartRelease, Release, Source } from '../../model/release.ts';
import type { Settings } from '../../model/settings.ts';
import { localPathOf, peekAtMetadata } from '../../render/helm/metadata.ts';
import { inputsOf } from '../../render/kustomize/inputs.ts';
import { openSource } from '../../sources/open.ts';
import { InputError } from '../../support/errors.ts';
import { Files } from '../../support/files.ts';

/** What a source takes from the disk. Paths are absolute. */
export interface Inputs {
  /** Files that it reads, and files and folders that it looks for or lists. */
  paths: string[];
  /** Folders of which every file counts. */
  folders: string[];
}

const PROSE = /^(?!(?:.*\/)?templates\/).*\.md$/i;

/** Helm loads a chart's README, but only `.Files` brings it into a render. */
function readChart({ chart, given }: ChartRelease): void {
  const all = [...chart.contents];
  const code = all.filter(([name]) => !PROSE.test(name)).map(([, read]) => read());
  const texts = [...code, ...given.map(({ text }) => text())];
  if (texts.some((text) => text.includes('Files'))) for (const [, read] of all) read();
}

function readAll(release: Release): void {
  if (release.kind === 'chart') readChart(release);
  else if (release.kind === 'kustomization') inputsOf(release);
}

/** The file:// dependencies of these charts, at every depth. */
function localDependencies(charts: string[], files: Files): string[] {
  const seen = new Set(charts);
  for (const folder of seen) {
    for (const dependency of peekAtMetadata(folder, files)?.dependencies ?? []) {
      const local = localPathOf(dependency);
      if (local !== undefined) seen.add(path.resolve(folder, local));
    }
  }
  return [...seen].slice(charts.length);
}

/** Opens a source, and notes all that it touches. Nothing if that cannot be told. */
export async function inputsOfSource(source: Source, settings: Settings): Promise<Inputs | undefined> {
  if (!path.isAbsolute(source.path)) return undefined;
  const files = new Files(source.root, settings);
  const isChart = source.kind === 'chart';
  const whole: string[] = [];
  try {
    // What a chart downloads is named in its files, so the download itself can wait until the chart is checked.
    const { releases } = await openSource(source, isChart ? { ...settings, offline: true } : settings, files);
    releases.forEach(readAll);
  } catch (error) {
    if (!(error instanceof InputError) || !isChart) return undefined;
    whole.push(source.path);
  }
  const consulted = [...files.consulted];
  const charts = consulted.filter((file) => path.basename(file) === 'Chart.yaml').map((file) => path.dirname(file));
  return {
    paths: [...consulted, ...source.scenarios.flatMap(({ valueFiles }) => valueFiles)],
    // One that `helm dependency build` has packaged into charts/ was not read in its folder.
    folders: [...whole, ...localDependencies([...new Set([...whole, ...charts])], files)],
  };
}
