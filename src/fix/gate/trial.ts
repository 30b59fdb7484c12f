// Collects and judges a source as a change would leave it, and sets its findings beside those that it had.
import { type Context, judged } from '../../analysis/context.ts';
import { violationId } from '../../analysis/explored.ts';
import { type Analysis, isDeclared, isProblem, type RenderedRelease, type Violation } from '../../model/analysis.ts';
import type { Footprint } from '../../model/cluster.ts';
import { compareLevels } from '../../model/levels.ts';
import type { RenderedObject } from '../../model/object.ts';
import { formatPlatform } from '../../model/platform.ts';
import { type OpenSource, variantOf } from '../../model/release.ts';
import type { Remedy } from '../../model/rule.ts';
import { toneOf } from '../../model/verdicts.ts';
import type { Resource } from '../../model/workload.ts';
import { collectAgain } from '../../probe/collect.ts';
import { openSource } from '../../sources/open.ts';
import { groupBy } from '../../support/data.ts';
import type { Texts } from '../../support/files.ts';
import { firstLine } from '../../support/words.ts';
import type { FixGroup, Intent, NoFixReason } from '../proposals/types.ts';
import { compareObjects } from './objects.ts';
import { type Newcomer, newcomersOf } from './set-aside.ts';

/** Something that a change would make worse. */
export interface Regression extends NoFixReason {
  /** The object that suffers; absent when it is the source as a whole. */
  subject?: string;
  /** Where it is a new finding: its rule, and what would clear it. */
  rule?: string;
  remedies?: Remedy[];
  /** Where it is known whose doing it is. */
  group?: FixGroup;
}

export interface Trial {
  regressions: Regression[];
  /** New warnings that are the price of getting their pods to run. */
  uncovered: Regression[];
  newcomers: Newcomer[];
  clears: (violation: Violation) => boolean;
  /** Whether its object still has a finding that is as bad, on its profile. */
  staysBroken: (violation: Violation) => boolean;
  /** What a change that turns a part off has taken from each render. */
  lost?: Map<RenderedRelease | undefined, Resource[]>;
  /** Of the changed source. */
  footprints?: Footprint[];
}

interface TrialOptions {
  /** The audit of placement values is run again too. */
  audits?: boolean;
  /** The change is for another source's sake, so this one's pods may gain only what that one needs. */
  isBystander?: boolean;
}

export const failedTrial = (reason: string): Trial => ({
  regressions: [{ reason }],
  uncovered: [],
  newcomers: [],
  clears: () => false,
  staysBroken: () => true,
});

/** Names an object of the original render, in one scenario. */
function subjectOf(rendering?: RenderedRelease, object?: RenderedObject): string | undefined {
  if (!rendering || !object) return undefined;
  const { kind, namespace, name } = object.reference;
  const variant = variantOf(rendering.release);
  // The audit's samples are laid over a scenario, and count as that one.
  const scenario = variant && !variant.findings ? variant.of : rendering.release.scenario;
  return JSON.stringify([scenario, kind, namespace, name]);
}

export const subjectOfViolation = ({ rendering, resource }: Pick<Violation, 'rendering' | 'resource'>) =>
  subjectOf(rendering, resource?.rendered);
export const subjectsOf = ({ violations }: FixGroup) => violations.map(subjectOfViolation);

function identityOf(violation: Violation, object?: RenderedObject): string {
  const { rule, key, profile, rendering, workload, evidence } = violation;
  // The audit's samples make each of its renders a scenario of its own.
  if (evidence !== undefined) return violationId(violation);
  return JSON.stringify([rule, key, profile, subjectOf(rendering, object), workload?.part]);
}

function reasonFor({ rule, profile, message, image, workload }: Violation, removesAny: boolean): string {
  const use = removesAny ? workload?.images.find(({ reference }) => reference === image) : undefined;
  if (use?.platforms?.length)
    return `the pin is needed: ${image} has only ${use.platforms.map(formatPlatform).join(', ')}`;
  return `the change would bring ${rule} on ${profile} (${message.replace(/\.$/, '')})`;
}

const LEAVES_NO_NODE = ['untolerated-taint', 'arch-mismatch', 'selector-mismatch'];

/** Whether its pod could not run on its profile. A pod that only exploring renders has no verdict to tell that. */
function stopsPod(
  { rule, level, rejects, profile, rendering, resource }: Violation,
  { placements }: Analysis,
): boolean {
  if (rendering && !isDeclared(rendering)) return !!rejects || LEAVES_NO_NODE.includes(rule);
  return placements
    .filter((own) => own.profile === profile && own.resource.rendered === resource?.rendered)
    .some(({ pools, verdict }) => pools.length === 0 || (level === 'error' && toneOf(verdict) === 'bad'));
}

/** Collects and judges the source as it would be with these files written. */
export async function retry(source: OpenSource, texts: Texts, context: Context, audits = false): Promise<Analysis> {
  const edited = await openSource(source, context.settings, source.files.with(texts));
  return judged(await collectAgain(edited, context, audits), context);
}

/** Tries these files on every profile and scenario. The render may differ only as intended. */
export async function tryTexts(
  before: Analysis,
  texts: Texts,
  intent: Intent,
  context: Context,
  options: TrialOptions = {},
): Promise<Trial> {
  const after = await retry(before.source, texts, context, options.audits);
  const nameOf = ({ release, target }: RenderedRelease) => JSON.stringify([release.scenario, target]);
  const renderings = groupBy(after.renderings, nameOf);
  const pairs: [RenderedRelease, RenderedRelease][] = [];
  for (const rendering of before.renderings) {
    const changed = renderings.get(nameOf(rendering))?.shift();
    const fault = firstLine([...after.failures, ...after.notes][0]?.message ?? '');
    if (!changed) return failedTrial(`the source would no longer render (${fault})`);
    pairs.push([rendering, changed]);
  }
  const compared = await Promise.all(
    pairs.map((pair) => compareObjects(...pair, intent, context, options.isBystander)),
  );
  const originals = new Map(compared.flatMap((own) => [...own.originals]));
  const found = after.violations.map((violation) => {
    const changed = violation.resource?.rendered;
    const object = (changed && originals.get(changed)) ?? changed;
    return {
      violation,
      object,
      identity: identityOf(violation, object),
      subject: subjectOf(violation.rendering, object),
    };
  });
  const remaining = new Set(found.map(({ identity }) => identity));
  const problems = found.filter(({ violation }) => isProblem(violation));
  const grave = problems.filter(({ violation }) => violation.rule !== 'needs-scale-up');
  const left = groupBy(grave, ({ violation, subject }) => violation.profile + subject);
  const trial: Trial = {
    regressions: compared.flatMap(({ rendering, harms }) =>
      harms.map(({ object, reason }) => (object ? { subject: subjectOf(rendering, object), reason } : { reason })),
    ),
    uncovered: [],
    newcomers: newcomersOf(before.placements, after.placements),
    clears: (old) => !remaining.has(identityOf(old, old.resource?.rendered)),
    staysBroken: (old) =>
      !!left
        .get(old.profile + subjectOfViolation(old))
        ?.some((own) => compareLevels(own.violation.level, old.level) <= 0),
    lost: new Map(compared.map(({ rendering, lost }) => [rendering, lost])),
    footprints: after.footprints,
  };

  const earlier = new Map(before.violations.map((old) => [identityOf(old, old.resource?.rendered), old.level]));
  const cleared = before.violations.filter((old) => isProblem(old) && trial.clears(old));
  for (const { violation, object, identity, subject } of problems) {
    const { rule, level, profile, traits, remedies, image, rejects, rendering } = violation;
    if (compareLevels(level, earlier.get(identity) ?? 'notice') >= 0) continue;
    const reason = reasonFor(violation, intent.removedConstraints.length > 0);
    const fresh = { subject, reason, isHarmful: !!image || !!rejects, profile, rule, remedies };
    // An explored render does not repeat the finding that a declared one has.
    const isSamePod = (old: Violation) =>
      rendering && isDeclared(rendering)
        ? subjectOfViolation(old) === subject
        : old.resource?.rendered.reference.name === object?.reference.name;
    const freedOn = cleared.filter((old) => isSamePod(old) && stopsPod(old, before)).map((old) => old.profile);
    // To run on one profile is worth a wait on another.
    const isItsPrice =
      rule === 'needs-scale-up' ? freedOn.length > 0 : traits.includes('once-placed') && freedOn.includes(profile);
    if (level !== 'error' && isItsPrice) trial.uncovered.push(fresh);
    else trial.regressions.push(fresh);
  }
  return trial;
}
