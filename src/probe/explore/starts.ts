import { stringify } from 'yaml';
import type { PodFinder } from '../../analysis/facts/workload-templates.ts';
import { isRenderedChart, type Rendered } from '../../model/analysis.ts';
import type { Failure } from '../../model/api.ts';
import type { ChartRelease } from '../../model/release.ts';
import { outlineOf, type TemplateOutline } from '../../render/helm/outline/outline.ts';
import { groupBy, once } from '../../support/data.ts';
import { profileGroupsOf } from '../render/renderings.ts';
import { type ValueChange, variantFrom } from './changes.ts';
import { repaired } from './repairs.ts';
import type { Reached, Start } from './search.ts';
import { Solver } from './solver.ts';
import { didRender, type Trials, wasRefused } from './trials.ts';

const MOST_REPAIRS = 12;

/** Where exploring sets out from. */
export interface StartingPoint extends Start {
  podTemplates: () => TemplateOutline[];
  /** Its render, if it took placeholders. */
  reached?: Reached;
}

async function originAt(
  release: ChartRelease,
  renders: boolean,
  finder: PodFinder,
  trials: Trials,
): Promise<StartingPoint | undefined> {
  const outline = outlineOf(release);
  const podTemplates = once(() => finder.templatesIn(outline).map(outline.of));
  const solver = new Solver(outline, podTemplates, renders);
  const [profiles] = profileGroupsOf(release, trials.context.settings);
  if (!profiles) return undefined;
  const origin = { release, profiles, solver, podTemplates, changes: [], broken: [] };
  if (renders) return origin;

  let changes: ValueChange[] | undefined = solver.plans([], [], 1)[0] ?? [];
  for (let count = 0; changes && count < MOST_REPAIRS; count++) {
    const trial = await trials.render(release, changes, profiles);
    if (didRender(trial) && changes.length > 0)
      return { ...origin, changes, reached: { rendering: trial, changes, plans: [] } };
    const mended: ValueChange[] | undefined = wasRefused(trial) ? repaired(changes, trial, solver) : undefined;
    changes = mended && (solver.plans([], mended, 1)[0] ?? mended);
  }
  return undefined;
}

/** The first scenario, with placeholders if it needs them; else the first that renders. One for each set of profiles. */
export async function originsOf(
  { source, renderings }: Rendered,
  finder: PodFinder,
  trials: Trials,
): Promise<StartingPoint[]> {
  const rendered = new Set(renderings.filter(isRenderedChart).map(({ release }) => release));
  const releases = source.releases.filter((release) => release.kind === 'chart').filter(({ variant }) => !variant);
  const profilesOf = (release: ChartRelease) =>
    profileGroupsOf(release, trials.context.settings)
      .flat()
      .map(({ name }) => name)
      .join();
  const origins = [...groupBy(releases, profilesOf).values()].map(async (own) => {
    const fallback = own.find((release) => rendered.has(release));
    const first = await originAt(own[0], rendered.has(own[0]), finder, trials);
    return first ?? (fallback && originAt(fallback, true, finder, trials));
  });
  return (await Promise.all(origins)).filter((origin) => origin !== undefined);
}

/** A scenario that does not render stays a failure, which now says what would make it render. */
export function withWorkingValues(failures: Failure[], origins: StartingPoint[]): Failure[] {
  return origins.reduce((all, { release, changes }) => {
    const subject = release.scenario === 'default' ? 'The chart' : `Scenario ${release.scenario}`;
    const values = stringify(variantFrom(release, changes).values).trimEnd();
    const offer = `\nIt renders with these values, and was explored with them:\n${values.replace(/^/gm, '  ')}`;
    const isIts = ({ message }: Failure) => changes.length > 0 && message.startsWith(`${subject} does not render`);
    return all.map((failure) => (isIts(failure) ? { ...failure, message: failure.message + offer } : failure));
  }, failures);
}
