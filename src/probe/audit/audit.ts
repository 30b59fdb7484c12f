// Sets each placement value that a chart offers, and tells the rules what became of it.
import { memoize, uniq } from 'es-toolkit';
import { type Context, rulesOf } from '../../analysis/context.ts';
import { judgeRendering } from '../../analysis/judge.ts';
import type { Collected, PodTemplate, Rendered, RenderedChart } from '../../model/analysis.ts';
import type { Note } from '../../model/api.ts';
import { AUDITED_FIELDS, type AuditedField } from '../../model/placement-fields.ts';
import type { SourceFacts } from '../../model/policy-input.ts';
import type { Profile } from '../../model/profile.ts';
import { mayBeReached } from '../../render/helm/outline/outline.ts';
import { distinct } from '../../support/data.ts';
import { orElse } from '../../support/debug.ts';
import { dotted } from '../../support/keys.ts';
import { valuesOf } from '../explore/changes.ts';
import type { Exploration } from '../explore/explore.ts';
import { carryOut, type Goal, planFor, type RenderedInstall, type Start } from '../explore/search.ts';
import { Trials } from '../explore/trials.ts';
import { covering, installsOf, placementGoals, podsIn } from '../placement/installs.ts';
import { canBeSet, type OfferedValue, offeredValues } from '../placement/offered.ts';
import { type PodOutline, podOutlinesOf } from '../placement/prints.ts';
import { type Batch, Sampler } from '../placement/sampler.ts';
import { sampledIn } from '../placement/samples.ts';
import { forPods } from '../render/runner.ts';
import { brokenSwitches, locateFaults } from './broken.ts';
import { EvidenceList } from './evidence.ts';
import { confirmFaults, type InvalidIn } from './faults.ts';
import { placementGaps } from './gaps.ts';
import { givenValueFacts } from './given.ts';
import { gatedValues, unreadValues } from './ignored.ts';

interface Audit {
  facts: Required<Pick<SourceFacts, 'brokenValues' | 'ignoredValues' | 'placementGaps'>>;
  /** For each template, as Helm names it, the values that reach its pods. */
  reaching: (template: string) => OfferedValue[];
  notes: Note[];
}

/** Those at hand, and further renders that reach the places where values are printed. */
async function installsMeeting(goals: Goal[], atHand: RenderedInstall[], start: Start, trials: Trials) {
  const open = goals.filter(({ isMet }) => !atHand.some(({ rendering }) => isMet(rendering)));
  const plans = open.flatMap((goal) => planFor(goal, start) ?? []);
  return [...atHand, ...(await carryOut(plans, start, trials))];
}

/** Two values that each print a key clash only when both are set, so then all are set together too. */
function batchesFor(install: RenderedInstall, offered: OfferedValue[], pods: PodOutline[]): Batch[] {
  const own = valuesOf(install);
  const values = offered.filter((value) => canBeSet(value, own));
  const sampled = sampledIn(install, values);
  const mayClash = ({ document: { keys } }: PodOutline) =>
    AUDITED_FIELDS.some((field) => keys.filter((site) => site.key === field && mayBeReached(site, sampled)).length > 1);
  const apart = Sampler.batchesOf(install, values);
  return apart.length > 1 && pods.some(mayClash) ? [...apart, { install, values }] : apart;
}

/** Gives the fields of a render's workloads that the API server would not take. */
async function invalidFinder(profile: Profile, context: Context): Promise<InvalidIn> {
  const { policy, settings } = await rulesOf(context);
  // What the user has turned off or ignored for their renders still tells a broken value.
  const rules = { policy: { ...policy, custom: [] }, settings: { ...settings, levels: {} } };
  // Whether a field is valid does not depend on the pools, and each costs time.
  const profiles = [{ ...profile, pools: profile.pools.slice(0, 1), rules: {} }];
  return memoize((rendering: RenderedChart) => {
    const resources = rendering.resources.filter(({ workloads }) => workloads.length > 0);
    const violations = judgeRendering(rendering, context.around, rules, { profiles, resources });
    return violations.filter(({ rule }) => rule === 'invalid-field');
  });
}

async function auditPlacement(
  exploration: Exploration,
  rendered: Rendered,
  evidence: EvidenceList,
  context: Context,
): Promise<Audit> {
  const { start } = exploration;
  const { outline } = start.solver;
  const pods = podOutlinesOf(start.pods);
  const offered = offeredValues(outline, pods, AUDITED_FIELDS);
  const trials = new Trials(context, forPods);
  const goals = placementGoals(pods, outline.values());
  const installs = await installsMeeting(goals, installsOf(exploration, rendered.renderings), start, trials);
  const sampler = new Sampler(pods, trials);
  const chosen = covering(installs, goals);
  await sampler.sample(chosen.flatMap((install) => batchesFor(install, offered, pods)));
  const faults = await confirmFaults(sampler, installs, await invalidFinder(start.profiles[0], context));

  const { brokenValues, overridden } = await locateFaults(faults, sampler, evidence);
  const facts = {
    brokenValues,
    ignoredValues: [
      ...overridden,
      ...unreadValues(offered, sampler, chosen, outline, evidence),
      ...(await gatedValues(offered, sampler, installs, evidence)),
    ],
    placementGaps: placementGaps(offered, sampler, installs, evidence),
  };
  const seen = installs.flatMap(({ rendering }) => podsIn(rendering));
  const reaching = (template: string) => {
    const own = seen.filter(({ resource }) => resource.rendered.template === template);
    return offered.filter((value) => own.some(({ id }) => sampler.reachOf(value).pods.has(id)));
  };
  return { facts, reaching, notes: trials.notes(rendered.source.name, 'The audit of placement values') };
}

/** The audit of a chart's placement values, where it was explored, and the check of those that the user gave. */
export async function auditValues(rendered: Rendered, explorations: Exploration[], context: Context) {
  const evidence = new EvidenceList(rendered.source.files);
  const [audits, given] = await Promise.all([
    Promise.all(explorations.map((exploration) => auditPlacement(exploration, rendered, evidence, context))),
    orElse<SourceFacts>('the check of given values', {}, () => givenValueFacts(rendered, evidence, context)),
  ]);
  const all: SourceFacts[] = [given, ...audits.map(({ facts }) => facts)];
  const facts = {
    ignoredValues: all.flatMap(({ ignoredValues = [] }) => ignoredValues),
    stoppedValues: all.flatMap(({ stoppedValues = [] }) => stoppedValues),
    brokenValues: all.flatMap(({ brokenValues = [] }) => brokenValues),
    brokenSwitches: explorations.flatMap(({ start }) => brokenSwitches(start, evidence)),
    placementGaps: all.flatMap(({ placementGaps = [] }) => placementGaps),
  };
  return { audits, facts, evidence: evidence.items };
}

/** Says in a pod template's entry which values place it. */
function withPlacementValues(podTemplate: PodTemplate, audits: Audit[]): PodTemplate {
  if (audits.length === 0 || !podTemplate.rendering) return podTemplate;
  const values = audits.flatMap(({ reaching }) => podTemplate.templates.flatMap(reaching));
  const namesFor = (field: AuditedField) =>
    uniq(values.filter((value) => value.field === field).map(({ path }) => dotted(path)));
  const placementValues = Object.fromEntries(AUDITED_FIELDS.map((field) => [field, namesFor(field)]));
  return { ...podTemplate, placementValues: placementValues as PodTemplate['placementValues'] };
}

export function withAudit(
  collected: Collected,
  { audits, facts, evidence }: Awaited<ReturnType<typeof auditValues>>,
): Collected {
  return {
    ...collected,
    podTemplates: collected.podTemplates.map((own) => withPlacementValues(own, audits)),
    facts: { ...collected.facts, ...facts },
    evidence,
    notes: distinct([...collected.notes, ...audits.flatMap(({ notes }) => notes)]),
  };
}
