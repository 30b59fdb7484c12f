// Plans the fixes of all the sources of a run, which may share files.
import { difference, uniq, uniqBy } from 'es-toolkit';
import { pathOf } from '../../fix/proposals/edits.ts';
import { describeChanges } from '../../fix/proposals/proposal.ts';
import type { Failure } from '../../model/api.ts';
import type { Footprint } from '../../model/cluster.ts';
import type { Source } from '../../model/release.ts';
import { Gate } from '../../report/gate/gate.ts';
import { screen } from '../../report/gate/screen.ts';
import type { Screened } from '../../report/types.ts';
import { groupBy } from '../../support/data.ts';
import type { Texts } from '../../support/files.ts';
import { realPath } from '../../support/paths.ts';
import { crowdingIn } from '../cluster/crowding.ts';
import { failureOfSource, type RunContext, withSource } from '../run/context.ts';
import { readersIn } from '../run/readers.ts';
import type { Found } from '../run/repository.ts';
import { neededOnly } from './needed.ts';
import { type Applied, planFixes, type PlanOptions, type FixesSoFar } from './plan.ts';

/** A source is planned again after a change to its files, which may in turn change another's. */
const MAX_ROUNDS = 5;

/** The sources to fix, and all that were found. */
export interface FixSelection extends Found {
  sources: Source[];
}

/** What a fix does to one file. */
interface Step {
  /** Absolute. */
  file: string;
  description: string;
  /** Its source's, which the diff of the file must pass. */
  gate: Gate;
}

export interface Planned {
  texts: Texts;
  steps: Step[];
  /** What would still be found once the files are written. */
  left: Screened[];
  failures: Failure[];
}

function stepsOf({ proposal: { changes, remark } }: Applied, gate: Gate): Step[] {
  return [...groupBy(changes, pathOf)].map(([file, own]) => ({
    file,
    description: gate.text([describeChanges(own), remark].filter(Boolean).join('. ')),
    gate,
  }));
}

/** Plans each source's fixes on top of the earlier ones', until none has anything to add or to spare. */
export async function planSources(
  selection: FixSelection,
  shared: RunContext,
  options: PlanOptions,
  start: Texts,
): Promise<Planned> {
  const { sources } = selection;
  const readersOf = readersIn(selection, shared);
  const footprints = new Map<string, Footprint[]>();
  const run = { ...shared, readersOf, crowdingOf: crowdingIn(selection.all, shared, footprints) };
  const ends = new Map<Source, Pick<Planned, 'left' | 'failures'>>();
  const stepsByFix = new Map<Applied, Step[]>();
  const stale = new Set(sources.map(({ name }) => name));
  const changedForOthers = new Set<string>();
  let progress: FixesSoFar = { texts: start, applied: [] };

  const tellReaders = async (source: Source, fixes: Applied[]) => {
    const files = uniq(fixes.flatMap(({ proposal }) => proposal.changes.map(pathOf)));
    if (files.length === 0 || sources.length === 1) return;
    const isForCharts = fixes.every(({ isForChart }) => isForChart);
    const { readers } = await readersOf(source, files, isForCharts);
    const changed = new Map([...progress.texts].filter(([file]) => files.includes(file)));
    for (const { name, spelling } of readers.filter((reader) => reader.name !== source.name)) {
      progress.texts = new Map([...progress.texts, ...spelling(changed)]);
      stale.add(name);
      changedForOthers.add(name);
    }
  };
  const plan = async (source: Source) => {
    try {
      const { texts, applied, left } = await withSource(source, run, (open, context) =>
        planFixes(open, progress.texts, options, context),
      );
      progress = { texts, applied: [...progress.applied, ...applied] };
      footprints.set(source.name, left.footprints);
      const gate = Gate.of(left, run.settings);
      for (const fix of applied) stepsByFix.set(fix, stepsOf(fix, gate));
      const { violations, failures } = screen(left, gate);
      ends.set(source, { left: violations.filter(({ ignored }) => !ignored), failures });
      await tellReaders(source, applied);
    } catch (error) {
      ends.set(source, { left: [], failures: [failureOfSource(source, error)] });
    }
  };
  const settle = async () => {
    for (let round = 0; round < MAX_ROUNDS; round++)
      for (const source of sources) if (stale.delete(source.name)) await plan(source);
  };

  await settle();
  const { applied } = progress;
  progress = await neededOnly(progress, sources, changedForOthers, run);
  const dropped = groupBy(difference(applied, progress.applied), ({ source }) => source);
  for (const source of sources.filter(({ name }) => dropped.has(name))) {
    stale.add(source.name);
    await tellReaders(source, dropped.get(source.name) ?? []);
  }
  await settle();

  const steps = progress.applied.flatMap((fix) => stepsByFix.get(fix) ?? []);
  const written = [...progress.texts].filter(([file]) => steps.some((step) => step.file === file));
  const results = [...ends.values()];
  return {
    texts: new Map(uniqBy(written, ([file]) => realPath(file))),
    steps,
    left: results.flatMap(({ left }) => left),
    failures: results.flatMap(({ failures }) => failures),
  };
}
