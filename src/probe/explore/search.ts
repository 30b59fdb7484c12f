// Reaches places in templates with as few renders as it can.
import { partition } from 'es-toolkit';
import type { PodDocument } from '../../analysis/facts/pod-finder.ts';
import type { RenderedChart } from '../../model/analysis.ts';
import { type TemplateOutline, undecidedOf, valuesTestedBy } from '../../render/helm/outline/outline.ts';
import type { Condition } from '../../render/helm/outline/walk.ts';
import { distinct, valueAt } from '../../support/data.ts';
import { leavesOf, samePath } from '../../support/keys.ts';
import { squeezed } from '../../support/words.ts';
import { halves } from '../render/runner.ts';
import { type BrokenSwitch, brokenSwitchOf, turnsOn } from './broken.ts';
import { allAtOnce, type Install, isUpgrade, type ValueChange } from './changes.ts';
import { isSwitchName } from './guesses.ts';
import { repaired } from './repairs.ts';
import type { Solver } from './solver.ts';
import { didRender, inWaves, type TriedRender, type Trials, wasRefused } from './trials.ts';

const MOST_PLANS = 3;
const MOST_REPAIRS = 8;

/** A place that no render has shown yet. */
export interface Goal {
  template?: TemplateOutline;
  conditions: Condition[];
  isMet: (rendering: RenderedChart) => boolean;
}

/** Where a search sets out from. Its changes are the placeholders that it needs to render at all, if any. */
export interface Start extends Install {
  /** Its render, if it took placeholders. */
  reached?: RenderedInstall;
  pods: PodDocument[];
  solver: Solver;
  /** Grows as searches come across them. No search turns one of these on again. */
  broken: BrokenSwitch[];
}

export interface Plan {
  goal: Goal;
  changes: ValueChange[];
  /** To be tried if this one fails. */
  others: ValueChange[][];
  repairs: number;
}

export interface RenderedInstall extends Install {
  rendering: RenderedChart;
  /** Where it turns many things on: the changes that each of them needs. */
  plans: Plan[];
}

/** For conditions that the outline cannot work out: switches that they look at, or that are named after the template. */
function hunches({ template, conditions }: Goal, plan: ValueChange[], solver: Solver): ValueChange[][] {
  const values = solver.valuesWith(plan);
  const undecided = undecidedOf({ conditions }, values);
  if (undecided.length === 0 && template?.isWhole) return [];
  const namesakes = leavesOf(values)
    .map(({ path }) => path)
    .filter(
      (path) =>
        path.length > 1 && isSwitchName(path.at(-1)) && squeezed(template?.name).includes(squeezed(path.at(-2))),
    );
  return [...valuesTestedBy(undecided, values), ...namesakes]
    .filter((path) => valueAt(values, path) === false && solver.mayChange(path))
    .map((path) => [...plan, { path, value: true }]);
}

export function planFor(goal: Goal, { changes: start, solver }: Start): Plan | undefined {
  const solved = solver.plans(goal.conditions, start, MOST_PLANS, goal.template);
  const all = [...solved, ...(solved[0] && goal.template ? hunches(goal, solved[0], solver) : [])];
  const [changes, ...others] = distinct(all).filter(({ length }) => length > start.length);
  return changes && { goal, changes, others: others.slice(0, MOST_PLANS), repairs: 0 };
}

const changesOf = (plans: Plan[]) => allAtOnce(plans.flatMap(({ changes }) => changes));

/** Puts each plan with the first others that it neither undoes nor is undone by. */
function batchesOf(plans: Plan[], solver: Solver): Plan[][] {
  const batches: Plan[][] = [];
  for (const plan of plans) {
    const fits = (batch: Plan[]) => {
      const changes = changesOf([...batch, plan]);
      // Charts often refuse an upgrade that finds no secret in the cluster, which should cost no other render.
      if (!changes || batch[0]?.changes.some(isUpgrade) !== plan.changes.some(isUpgrade)) return false;
      const isNothingNew = changes.length === changesOf(batch)?.length;
      const conditions = [...batch, plan].flatMap(({ goal }) => goal.conditions);
      return (isNothingNew && changes.length === plan.changes.length) || solver.allows(changes, conditions);
    };
    (batches.find(fits) ?? batches[batches.push([]) - 1])?.push(plan);
  }
  return batches;
}

function nextPlan({ goal, others: [changes, ...others] }: Plan): Plan[] {
  return changes ? [{ goal, changes, others, repairs: 0 }] : [];
}

/** What to try after a batch that Helm refused. */
function afterRefusal(batch: Plan[], trial: TriedRender, { solver, broken }: Start): Plan[][] {
  if (!wasRefused(trial)) return [];
  const alike = distinct(batch, ({ changes }) => changes).length === 1;
  if (!alike) {
    const reads = solver.outline.named(trial.template).flatMap((template) => template.reads);
    const isThere = ({ goal }: Plan) => goal.template?.id === trial.template;
    const isReadThere = ({ changes }: Plan) => changes.some(({ path }) => reads.some((read) => samePath(read, path)));
    const splits = [isThere, isReadThere].map((isSuspect) => partition(batch, isSuspect));
    return splits.find((parts) => parts.every(({ length }) => length > 0)) ?? halves(batch);
  }
  const found = batch[0] && brokenSwitchOf(batch[0].changes, trial, solver);
  if (found) broken.push(found);
  const changes = !found && batch[0] && batch[0].repairs < MOST_REPAIRS && repaired(batch[0].changes, trial, solver);
  return changes
    ? [batch.map((plan) => ({ ...plan, changes, repairs: plan.repairs + 1 }))]
    : batchesOf(batch.flatMap(nextPlan), solver);
}

/** The renders that met goals, in a stable order. */
export async function carryOut(plans: Plan[], start: Start, trials: Trials): Promise<RenderedInstall[]> {
  const { release, profiles, solver, broken } = start;
  const reached: (RenderedInstall | undefined)[] = [];
  const isMet = ({ goal }: Plan) => reached.some((own) => own && goal.isMet(own.rendering));
  const isSound = ({ changes }: Plan) => !broken.some((own) => turnsOn(changes, own));
  const addsMapping = ({ path }: ValueChange) =>
    path.every((key) => typeof key === 'string') &&
    valueAt(solver.valuesWith(start.changes), path.slice(0, -1)) == null;

  const take = async (waiting: Plan[]) => {
    const batch = waiting.filter((plan) => !isMet(plan) && isSound(plan));
    const changes = changesOf(batch);
    if (!changes || batch.length === 0) return [];
    const slot = reached.push(undefined) - 1;
    const trial = await trials.render({ release, changes, profiles });
    if (!didRender(trial)) return afterRefusal(batch, trial, start);
    const [met, missed] = partition(batch, ({ goal }) => goal.isMet(trial));
    if (met.length > 0) reached[slot] = { release, changes, profiles, rendering: trial, plans: met };
    // Another plan of the batch may have undone it.
    return missed.flatMap((plan) =>
      plan.changes.length < changes.length ? [[plan]] : nextPlan(plan).map((next) => [next]),
    );
  };
  // A mapping that values.yaml lacks would hide a nil pointer from the other plans, so those go first.
  for (const part of partition(plans, ({ changes }) => !changes.some(addsMapping)))
    await inWaves(batchesOf(part, solver), take);
  for (const { goal, changes } of plans.filter((plan) => !isMet(plan)))
    if (goal.template) broken.find((own) => turnsOn(changes, own))?.hides.push(goal.template.id);
  return reached.filter((own) => own !== undefined);
}
