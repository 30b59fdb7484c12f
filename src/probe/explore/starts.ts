import { stringify } from 'yaml';
import { podFinderOf } from '../../analysis/facts/pod-finder.ts';
import { isRenderedChart, type Rendered } from '../../model/analysis.ts';
import type { Failure } from '../../model/api.ts';
import type { ChartRelease } from '../../model/release.ts';
import { outlineOf } from '../../render/helm/outline/outline.ts';
import { groupBy } from '../../support/data.ts';
import { profileGroupsOf } from '../render/renderings.ts';
import { type ValueChange, variantFrom } from './changes.ts';
import { repaired } from './repairs.ts';
import type { Start } from './search.ts';
import { Solver } from './solver.ts';
import { didRender, type Trials, wasRefused } from './trials.ts';

const MOST_REPAIRS = 12;

async function startAt(release: ChartRelease, renders: boolean, trials: Trials): Promise<Start | undefined> {
  const { settings } = trials.context;
  const [profiles] = profileGroupsOf(release, settings);
  if (!profiles) return undefined;
  const [outline, finder] = [outlineOf(release), podFinderOf(settings.workloads)];
  const podTemplates = finder.templatesIn(outline).map(outline.of);
  const solver = new Solver(outline, podTemplates, renders);
  const start = { release, profiles, solver, pods: finder.podsIn(podTemplates), changes: [], broken: [] };
  if (renders) return start;

  let changes: ValueChange[] | undefined = solver.plans([], [], 1)[0] ?? [];
  for (let count = 0; changes && count < MOST_REPAIRS; count++) {
    const install = { release, changes, profiles };
    const trial = await trials.render(install);
    if (didRender(trial) && changes.length > 0)
      return { ...start, changes, reached: { ...install, rendering: trial, plans: [] } };
    const mended: ValueChange[] | undefined = wasRefused(trial) ? repaired(changes, trial, solver) : undefined;
    changes = mended && (solver.plans([], mended, 1)[0] ?? mended);
  }
  return undefined;
}

/** The first scenario, with placeholders if it needs them; else the first that renders. One for each set of profiles. */
export async function startsOf({ source, renderings }: Rendered, trials: Trials): Promise<Start[]> {
  const rendered = new Set(renderings.filter(isRenderedChart).map(({ release }) => release));
  const releases = source.releases.filter((release) => release.kind === 'chart').filter(({ variant }) => !variant);
  const profilesOf = (release: ChartRelease) =>
    profileGroupsOf(release, trials.context.settings)
      .flat()
      .map(({ name }) => name)
      .join();
  const starts = [...groupBy(releases, profilesOf).values()].map(async (own) => {
    const fallback = own.find((release) => rendered.has(release));
    const first = await startAt(own[0], rendered.has(own[0]), trials);
    return first ?? (fallback && startAt(fallback, true, trials));
  });
  return (await Promise.all(starts)).filter((start) => start !== undefined);
}

/** A scenario that does not render stays a failure, which now says what would make it render. */
export function withWorkingValues(failures: Failure[], starts: Start[]): Failure[] {
  return starts.reduce((all, { release, changes }) => {
    const subject = release.scenario === 'default' ? 'The chart' : `Scenario ${release.scenario}`;
    const values = stringify(variantFrom(release, changes).values).trimEnd();
    const offer = `\nIt renders with these values, and was explored with them:\n${values.replace(/^/gm, '  ')}`;
    const isIts = ({ message }: Failure) => changes.length > 0 && message.startsWith(`${subject} does not render`);
    return all.map((failure) => (isIts(failure) ? { ...failure, message: failure.message + offer } : failure));
  }, failures);
}
