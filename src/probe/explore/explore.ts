// Renders what a chart's users will render: with its switches on, and as an upgrade.
import { type Context, profileGroupsOf, withSourceFindings } from '../../analysis/analyze.ts';
import { violationId, isCausedByPlaceholder, isExplored, settleExplored } from '../../analysis/explored.ts';
import { PodFinder } from '../../analysis/facts/workload-templates.ts';
import { evaluateRendering } from '../../analysis/policy/evaluate.ts';
import { type Analysis, type Violation, isRenderedChart, type RenderedChart } from '../../model/analysis.ts';
import type { ShownBy, Variant } from '../../model/variant.ts';
import { variantFrom } from './changes.ts';
import { podGoals, upgradeGoals } from './goals.ts';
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
  const all = [...(reached ? [reached] : []), ...(await carryOut(plans, origin, trials))];
  const onEveryProfile = all.map(async (batch) => {
    const groups = profileGroupsOf(release, trials.context.settings);
    const renderings = await Promise.all(groups.map((group) => trials.render(release, batch.changes, group)));
    return { ...batch, renderings: renderings.filter(didRender) };
  });
  return { origin, batches: await Promise.all(onEveryProfile) };
}

/** Renders each pod and container that the declared scenarios hide, as far as values can be found for it. */
export async function renderHidden(analysis: Analysis, trials: Trials): Promise<Exploration[]> {
  if (!isExplored(analysis.source, trials.context.settings)) return [];
  const finder = new PodFinder(trials.context.settings.workloads);
  const declared = analysis.renderings.filter(isRenderedChart);
  const origins = await originsOf(analysis, finder, trials);
  return Promise.all(origins.map((origin) => exploreFrom(origin, declared, finder, trials)));
}

/** Evaluates a batch, and notes in its variant which findings are its own and which values each needs. */
async function judge({ origin, batches }: Exploration, known: Set<string>, trials: Trials): Promise<Violation[]> {
  const { settings } = trials.context;
  const policy = await trials.context.policy();
  const evaluate = (rendering: RenderedChart) =>
    rendering.profiles.flatMap((profile) => evaluateRendering(rendering, profile, policy, settings).violations);

  const judged = batches.map((batch) => {
    const variant = variantFrom(origin.release, batch.changes);
    const all = batch.renderings.flatMap(evaluate).filter((own) => !isCausedByPlaceholder(own, variant));
    const fresh = all.filter((own) => !known.has(violationId(own)));
    for (const own of fresh) known.add(violationId(own));
    return { batch, all, fresh };
  });
  const found = judged.flatMap(({ batch, fresh }) => fresh.map((own): [Violation, Reached] => [own, batch]));
  const smallest = await smallestChanges(found, origin, trials, evaluate);

  return judged.flatMap(({ batch, all }) => {
    const shownBy = (own: Violation): ShownBy | null => {
      const changes = smallest.get(own);
      return changes ? variantFrom(origin.release, changes) : null;
    };
    const findings = new Map(all.map((own) => [violationId(own), shownBy(own)]));
    for (const { release } of batch.renderings)
      Object.assign(release.variant ?? {}, { findings } satisfies Partial<Variant>);
    return all.flatMap((own) => settleExplored(own, settings));
  });
}

/** Adds the renders that exploring finds, and the violations that only they have. */
export async function explore(
  analysis: Analysis,
  context: Context,
): Promise<{ analysis: Analysis; explorations: Exploration[] }> {
  const trials = new Trials(context);
  const explorations = await renderHidden(analysis, trials);
  if (explorations.length === 0) return { analysis, explorations };
  const cutShort = trials.notes(analysis.source.name, 'Exploring');
  const known = new Set(analysis.violations.map(violationId));
  const violations = [...analysis.violations];
  for (const exploration of explorations) violations.push(...(await judge(exploration, known, trials)));

  const { source, renderings, failures, notes } = analysis;
  const batches = explorations.flatMap((own) => own.batches);
  const origins = explorations.map(({ origin }) => origin);
  const releases = batches.map(({ rendering }) => rendering.release);
  const explored: Analysis = {
    ...analysis,
    source: {
      ...source,
      releases: [...source.releases, ...releases],
      variants: releases.flatMap(({ variant }) => variant ?? []),
    },
    renderings: [...renderings, ...batches.flatMap((batch) => batch.renderings)],
    violations,
    failures: withWorkingValues(failures, origins),
    notes: [
      ...withWorkingValues(
        notes.map((note) => ({ source: source.name, ...note })),
        origins,
      ),
      ...cutShort,
    ],
  };
  return { analysis: batches.length > 0 ? await withSourceFindings(explored, context) : explored, explorations };
}
