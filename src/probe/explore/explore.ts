// Renders what a chart's users will render: with its switches on, and as an upgrade.
import { type Context, rulesOf } from '../../analysis/context.ts';
import { violationId, isCausedByPlaceholder, isExplored, repeats } from '../../analysis/explored.ts';
import { judgeRendering } from '../../analysis/judge.ts';
import {
  isDeclared,
  isRenderedChart,
  type Rendered,
  type RenderedChart,
  type Violation,
} from '../../model/analysis.ts';
import type { ShownBy, Variant } from '../../model/variant.ts';
import { profileGroupsOf } from '../render/renderings.ts';
import { predatesUpgrade, withHistory } from '../upgrade/history.ts';
import { variantFrom } from './changes.ts';
import { objectGoals, podGoals, upgradeGoals } from './goals.ts';
import { carryOut, planFor, type RenderedInstall, type Start } from './search.ts';
import { smallestChanges } from './smallest.ts';
import { startsOf, withWorkingValues } from './starts.ts';
import { didRender, Trials } from './trials.ts';

/** What exploring reached from one start, on each of its profiles. */
export interface Exploration {
  start: Start;
  batches: (RenderedInstall & { renderings: RenderedChart[] })[];
}

async function exploreFrom(start: Start, declared: RenderedChart[], trials: Trials): Promise<Exploration> {
  const { release, solver, pods, profiles } = start;
  const reached = start.reached ? [start.reached] : [];
  const seen = [
    ...declared.filter((own) => own.profiles.includes(profiles[0])),
    ...reached.map((own) => own.rendering),
  ];
  const goals = [...podGoals(pods, solver.outline.values()), ...upgradeGoals(solver.outline)];
  const plans = goals.filter(({ isMet }) => !seen.some(isMet)).flatMap((goal) => planFor(goal, start) ?? []);
  // An object that takes more than a switch is mostly made of its user's values.
  const switched = objectGoals(solver.outline, seen)
    .flatMap((goal) => planFor(goal, start) ?? [])
    .filter(({ changes }) => changes.slice(start.changes.length).every(({ value }) => value === true))
    .map((plan) => ({ ...plan, others: [] }));
  const all = [...reached, ...(await carryOut([...plans, ...switched], start, trials))];
  const onEveryProfile = all.map(async (batch) => {
    const groups = profileGroupsOf(release, trials.context.settings);
    const renderings = await Promise.all(groups.map((group) => trials.render({ ...batch, profiles: group })));
    return { ...batch, renderings: renderings.filter(didRender) };
  });
  return { start, batches: await Promise.all(onEveryProfile) };
}

/** Renders each pod and container that the declared scenarios hide, as far as values can be found for it. */
export async function renderHidden(rendered: Rendered, trials: Trials): Promise<Exploration[]> {
  if (!isExplored(rendered.source, trials.context.settings)) return [];
  const declared = rendered.renderings.filter(isRenderedChart).filter(isDeclared);
  const starts = await startsOf(rendered, trials);
  return Promise.all(starts.map((start) => exploreFrom(start, declared, trials)));
}

async function withHistories({ start, batches }: Exploration, context: Context): Promise<Exploration> {
  const compared = batches.map(async (batch) => ({
    ...batch,
    renderings: await Promise.all(batch.renderings.map((own) => withHistory(own, context))),
  }));
  return { start, batches: await Promise.all(compared) };
}

/** Notes in each batch's variant which findings are its own, and which values each needs. */
async function attribute({ start, batches }: Exploration, told: Violation[], trials: Trials): Promise<void> {
  const rules = await rulesOf(trials.context);
  const violationsOf = (rendering: RenderedChart) => judgeRendering(rendering, trials.context.around, rules);

  const judged = batches.map((batch) => {
    const variant = variantFrom(start.release, batch.changes);
    const all = batch.renderings.flatMap(violationsOf).filter((own) => !isCausedByPlaceholder(own, variant));
    const known = new Set(told.map(violationId));
    const fresh = all.filter((own) => !known.has(violationId(own)) && !told.some((other) => repeats(own, other)));
    told.push(...fresh);
    return { batch, all, fresh };
  });
  const found = judged.flatMap(({ batch, fresh }) => fresh.map((own): [Violation, RenderedInstall] => [own, batch]));
  const smallest = await smallestChanges(found, start.release, trials, violationsOf);
  const shownBy = (own: Violation): ShownBy | null => {
    const changes = smallest.get(own);
    const variant = changes && variantFrom(start.release, changes);
    return variant && predatesUpgrade(own, variant) ? variant : null;
  };

  for (const { batch, all } of judged) {
    const findings = new Map(all.map((own) => [violationId(own), shownBy(own)]));
    for (const { release } of batch.renderings)
      Object.assign(release.variant ?? {}, { findings } satisfies Partial<Variant>);
  }
}

/** Adds the renders that exploring finds. Each is a further release of the source. */
export async function explore(
  declared: Rendered,
  context: Context,
): Promise<{ rendered: Rendered; explorations: Exploration[] }> {
  const { source, renderings, failures, notes } = declared;
  const trials = new Trials(context);
  const hidden = await renderHidden(declared, trials);
  const explorations = await Promise.all(hidden.map((own) => withHistories(own, context)));
  if (explorations.length === 0) return { rendered: declared, explorations };
  const cutShort = trials.notes(source.name, 'Exploring');
  const rules = await rulesOf(context);
  const told = renderings.flatMap((own) => judgeRendering(own, context.around, rules));
  for (const exploration of explorations) await attribute(exploration, told, trials);

  const batches = explorations.flatMap((own) => own.batches);
  const starts = explorations.map(({ start }) => start);
  const releases = batches.map(({ rendering }) => rendering.release);
  const ownNotes = notes.map((note) => ({ source: source.name, ...note }));
  const rendered: Rendered = {
    ...declared,
    source: {
      ...source,
      releases: [...source.releases, ...releases],
      variants: releases.flatMap(({ variant }) => variant ?? []),
    },
    renderings: [...renderings, ...batches.flatMap((batch) => batch.renderings)],
    failures: withWorkingValues(failures, starts),
    notes: [...withWorkingValues(ownNotes, starts), ...cutShort],
  };
  return { rendered, explorations };
}
