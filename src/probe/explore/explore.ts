// Renders what a chart's users will render: with its switches on, and as an upgrade.
import { type Context, rulesOf } from '../../analysis/context.ts';
import { violationId, isCausedByPlaceholder, isExplored, repeats } from '../../analysis/explored.ts';
import { PodFinder } from '../../analysis/facts/workload-templates.ts';
import { judgeRendering } from '../../analysis/judge.ts';
import {
  type Violation,
  isDeclared,
  isRenderedChart,
  type Rendered,
  type RenderedChart,
} from '../../model/analysis.ts';
import type { ShownBy, Variant } from '../../model/variant.ts';
import { profileGroupsOf } from '../render/renderings.ts';
import { predatesUpgrade, withHistory } from '../upgrade/history.ts';
import { variantFrom } from './changes.ts';
import { objectGoals, podGoals, upgradeGoals } from './goals.ts';
import { carryOut, planFor, type Reached } from './search.ts';
import { smallestChanges } from './smallest.ts';
import { type StartingPoint, originsOf, withWorkingValues } from './starts.ts';
import { didRender, Trials } from './trials.ts';

/** What exploring reached from one origin, on each of its profiles. */
export interface Exploration {
  origin: StartingPoint;
  batches: (Reached & { renderings: RenderedChart[] })[];
}

async function exploreFrom(
  origin: StartingPoint,
  declared: RenderedChart[],
  finder: PodFinder,
  trials: Trials,
): Promise<Exploration> {
  const { release, solver, podTemplates, reached, profiles } = origin;
  const seen = [
    ...declared.filter((own) => own.profiles.includes(profiles[0])),
    ...(reached ? [reached.rendering] : []),
  ];
  const goals = [...podGoals(podTemplates(), finder, solver.outline.values()), ...upgradeGoals(solver.outline)];
  const plans = goals.filter(({ isMet }) => !seen.some(isMet)).flatMap((goal) => planFor(goal, origin) ?? []);
  // An object that takes more than a switch is mostly made of its user's values.
  const switched = objectGoals(solver.outline, seen)
    .flatMap((goal) => planFor(goal, origin) ?? [])
    .filter(({ changes }) => changes.slice(origin.changes.length).every(({ value }) => value === true))
    .map((plan) => ({ ...plan, others: [] }));
  const all = [...(reached ? [reached] : []), ...(await carryOut([...plans, ...switched], origin, trials))];
  const onEveryProfile = all.map(async (batch) => {
    const groups = profileGroupsOf(release, trials.context.settings);
    const renderings = await Promise.all(groups.map((group) => trials.render(release, batch.changes, group)));
    return { ...batch, renderings: renderings.filter(didRender) };
  });
  return { origin, batches: await Promise.all(onEveryProfile) };
}

/** Renders each pod and container that the declared scenarios hide, as far as values can be found for it. */
export async function renderHidden(rendered: Rendered, trials: Trials): Promise<Exploration[]> {
  if (!isExplored(rendered.source, trials.context.settings)) return [];
  const finder = new PodFinder(trials.context.settings.workloads);
  const declared = rendered.renderings.filter(isRenderedChart).filter(isDeclared);
  const origins = await originsOf(rendered, finder, trials);
  return Promise.all(origins.map((origin) => exploreFrom(origin, declared, finder, trials)));
}

async function withHistories({ origin, batches }: Exploration, context: Context): Promise<Exploration> {
  const compared = batches.map(async (batch) => ({
    ...batch,
    renderings: await Promise.all(batch.renderings.map((own) => withHistory(own, context))),
  }));
  return { origin, batches: await Promise.all(compared) };
}

/** Notes in each batch's variant which findings are its own, and which values each needs. */
async function attribute({ origin, batches }: Exploration, told: Violation[], trials: Trials): Promise<void> {
  const rules = await rulesOf(trials.context);
  const violationsOf = (rendering: RenderedChart) => judgeRendering(rendering, trials.context.around, rules);

  const judged = batches.map((batch) => {
    const variant = variantFrom(origin.release, batch.changes);
    const all = batch.renderings.flatMap(violationsOf).filter((own) => !isCausedByPlaceholder(own, variant));
    const known = new Set(told.map(violationId));
    const fresh = all.filter((own) => !known.has(violationId(own)) && !told.some((other) => repeats(own, other)));
    told.push(...fresh);
    return { batch, all, fresh };
  });
  const found = judged.flatMap(({ batch, fresh }) => fresh.map((own): [Violation, Reached] => [own, batch]));
  const smallest = await smallestChanges(found, origin, trials, violationsOf);
  const shownBy = (own: Violation): ShownBy | null => {
    const changes = smallest.get(own);
    const variant = changes && variantFrom(origin.release, changes);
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
  const origins = explorations.map(({ origin }) => origin);
  const releases = batches.map(({ rendering }) => rendering.release);
  const rendered: Rendered = {
    ...declared,
    source: {
      ...source,
      releases: [...source.releases, ...releases],
      variants: releases.flatMap(({ variant }) => variant ?? []),
    },
    renderings: [...renderings, ...batches.flatMap((batch) => batch.renderings)],
    failures: withWorkingValues(failures, origins),
    notes: [
      ...withWorkingValues(
        notes.map((note) => ({ source: source.name, ...note })),
        origins,
      ),
      ...cutShort,
    ],
  };
  return { rendered, explorations };
}
