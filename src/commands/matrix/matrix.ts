import { availableParallelism } from 'node:os';
import { uniq } from 'es-toolkit';
import pLimit from 'p-limit';
import type { Context } from '../../analysis/context.ts';
import { resolveSettings } from '../../config/resolve.ts';
import { workloadsIn } from '../../model/analysis.ts';
import type { CheckOptions, Failure } from '../../model/api.ts';
import { baseNameOf, type Profile } from '../../model/profile.ts';
import { chartOf, DEFAULT_KUBE_VERSION, type OpenSource, profilesOfSource, type Source } from '../../model/release.ts';
import { readerOf } from '../../render/helm/contents.ts';
import { readMetadata } from '../../render/helm/metadata.ts';
import type { DetailedCell, MatrixOutcome } from '../../report/types.ts';
import { distinct } from '../../support/data.ts';
import { InputError } from '../../support/errors.ts';
import { withoutFixtures } from '../fix/values.ts';
import { eachSource, failureOfSource, type RunContext, startRun, withSource } from '../run/context.ts';
import { requiredImagesFailure } from '../run/outcome.ts';
import { withSelection } from '../select/select.ts';
import { cellOf, type Judged } from './cell.ts';
import { withoutTag } from './reasons.ts';
import { notRendered } from './status.ts';

interface Row {
  cells: DetailedCell[];
  failures: Failure[];
  unanswered: string[];
}

export interface MatrixRun extends MatrixOutcome {
  /** The images that no registry answered for, as the table names them. An offline run has asked none. */
  unanswered: string[];
}

function placeOf({ name }: Source, profile: Profile) {
  return {
    source: name,
    title: name,
    profile: profile.name,
    platform: baseNameOf(profile),
    description: profile.description,
    kubernetesVersion: profile.kubernetesVersion ?? DEFAULT_KUBE_VERSION.replace(/\.0$/, ''),
  };
}

/** A source that renders on some profile is not at fault where it refuses another: that cell says so. */
function failuresOf(source: Source, judged: Judged[], { settings }: Context): Failure[] {
  const analyses = judged.map(({ analysis }) => analysis);
  if (analyses.every(({ failures }) => failures.length > 0))
    return distinct(analyses.flatMap(({ failures }) => failures));
  const undecided = judged.filter(({ cell }) => settings.requireImages && cell.status === 'unknown');
  const images = undecided.flatMap(({ analysis }) => analysis.placements).flatMap(({ workload }) => workload.images);
  const unverified = uniq(images.filter(({ status }) => status !== 'known').map(({ reference }) => reference));
  return requiredImagesFailure(source.name, unverified);
}

function unansweredIn({ analysis }: Judged): string[] {
  const images = workloadsIn(analysis.renderings).flatMap((workload) => workload.images);
  // A malformed reference has no registry to ask.
  return images.flatMap(({ status, registry, reference }) =>
    status === 'unverified' && registry ? withoutTag(reference) : [],
  );
}

async function rowOfOpen(source: OpenSource, context: Context): Promise<Row> {
  const chart = chartOf(source);
  const metadata = chart && readMetadata(readerOf(chart.contents, source.name), context.settings.limits);
  const about = metadata && {
    chartVersion: metadata.version,
    ...(source.kind === 'chart' && { title: metadata.name }),
  };
  const judged = await pLimit(availableParallelism()).map(context.settings.profiles, async (profile) => ({
    ...(await cellOf(source, profile, context)),
    profile,
  }));
  return {
    cells: judged.map(({ profile, cell }) => ({ ...placeOf(source, profile), ...about, ...cell })),
    failures: failuresOf(source, judged, context),
    unanswered: judged.flatMap(unansweredIn),
  };
}

async function rowOf(source: Source, run: RunContext): Promise<Row> {
  try {
    return await withSource(withoutFixtures(source), run, rowOfOpen);
  } catch (error) {
    const failure = failureOfSource(source, error);
    const cell = { ...notRendered(failure.message), values: {} };
    const unknown = (profile: Profile) => ({ ...placeOf(source, profile), ...cell });
    return { cells: profilesOfSource(source, run.settings).map(unknown), failures: [failure], unanswered: [] };
  }
}

/** Which source runs on which profile. */
export async function runMatrix(options: CheckOptions): Promise<MatrixRun> {
  if (options.base !== undefined)
    throw new InputError('The matrix shows the sources as they are now. Leave out --base.');
  const settings = await resolveSettings(options);
  const run = await startRun(settings);
  const { sources, failures, notes, unchanged } = await withSelection(settings, (selected) => selected);
  const installable = sources.filter(({ kind }) => kind !== 'arch-table');
  const rows = await eachSource(installable, settings, (source) => rowOf(source, run));
  const leftOut = unchanged?.length
    ? [{ message: `Sources left out because they have not changed: ${unchanged.length}.` }]
    : [];
  const cells = rows.flatMap((row) => row.cells);
  const caveats = distinct(
    cells.flatMap(({ source, caveats = [] }) => caveats.map((message) => ({ source, message }))),
  );
  return {
    cells,
    failures: [...failures, ...rows.flatMap((row) => row.failures)],
    notes: [...settings.notes, ...notes, ...leftOut, ...caveats],
    unanswered: settings.offline ? [] : uniq(rows.flatMap((row) => row.unanswered)),
  };
}
