// Every edit passes here before a report offers it or `fix` writes it. The cheap tests come first.
import { isDeepStrictEqual } from 'node:util';
import { partition, uniq } from 'es-toolkit';
import type { Context } from '../../analysis/context.ts';
import { type Analysis, isProblem, type Violation } from '../../model/analysis.ts';
import type { OpenSource } from '../../model/release.ts';
import { givesValues } from '../../sources/kinds/scenarios.ts';
import { asInputError } from '../../support/errors.ts';
import type { Texts } from '../../support/files.ts';
import { textsAfter } from '../proposals/edits.ts';
import { joinIntents } from '../proposals/intent.ts';
import { editsTemplate, releaseOf } from '../proposals/proposal.ts';
import type { FixGroup, FixProposal } from '../proposals/types.ts';
import { doubtAbout } from './consent.ts';
import { offLimits } from './off-limits.ts';
import { harmToReaders } from './other-sources.ts';
import { faultWithOtherValues } from './other-values.ts';
import { failedTrial, type Regression, subjectsOf, type Trial, tryTexts } from './trial.ts';
import { describeLoss } from './turned-off.ts';

interface Ruling extends Trial {
  /** False where it took no render to refuse. */
  wasTried: boolean;
}

export const isForChart = (violation: Violation) => releaseOf(violation)?.kind === 'chart';

const textsOf = (groups: FixGroup[]) => textsAfter(groups.flatMap(({ proposal }) => proposal.changes));
const intentOf = (groups: FixGroup[]) => joinIntents(groups.map(({ proposal }) => proposal.intent));

function refusal(group: FixGroup, why: string, where = 'By hand'): Regression {
  const change = group.proposal.description.replace(/^./, (first) => first.toLowerCase());
  return { group, reason: `${why}. ${where}, ${change}` };
}

/** What the changes would do beyond this run's renders of the source: with other values, and to other sources. */
async function harmElsewhere(source: OpenSource, groups: FixGroup[], texts: Texts, context: Context) {
  const fault = await faultWithOtherValues(source, groups, texts, context);
  if (fault) return { why: fault };
  const isForCharts = groups.every(({ violations }) => violations.every(isForChart));
  const { readers = [], unknown } = (await context.readersOf?.(source, [...texts.keys()], isForCharts)) ?? {};
  if (unknown)
    return { why: `${unknown} cannot be read, and may use the same file`, where: 'Mend that first, or by hand' };
  const rewrite = { earlier: source.files.edits, texts, intent: intentOf(groups) };
  // Without a config, the run's namespace and release name are all that is known of how the source is installed.
  const isOnlyInstall = context.settings.configFile === undefined && !givesValues(context.settings.helm);
  const others = readers.filter(({ name }) => !isOnlyInstall || name !== source.name);
  const { name, harm } = (await harmToReaders(others, rewrite, context)) ?? {};
  if (!harm) return undefined;
  const isItself = name === source.name;
  const why = `${isItself ? `${name} is also checked without this run's options` : `${name} reads the same file`}, and there ${harm}`;
  if (groups.some(({ proposal }) => editsTemplate(proposal))) return { why, where: 'Once that is settled' };
  const how = source.kind === 'chart' ? ', as `fix --into FILE` writes one' : '';
  return { why, where: `In a file that only ${isItself ? 'this install' : source.name} reads${how}` };
}

/** Those of the groups that do such harm. If they do it only together, none is named. */
async function regressionsElsewhere(source: OpenSource, groups: FixGroup[], texts: Texts, context: Context) {
  const harm = await harmElsewhere(source, groups, texts, context);
  if (!harm) return [];
  const named: Regression[] = [];
  for (const group of groups) {
    const own = groups.length === 1 ? harm : await harmElsewhere(source, [group], textsOf([group]), context);
    if (own) named.push(refusal(group, own.why, own.where));
  }
  return named.length > 0 ? named : [{ reason: harm.why }];
}

/** Pods that move, or that find a place at last, may take the room of another release's. */
async function crowding({ source, footprints }: Analysis, trial: Trial, context: Context): Promise<Regression[]> {
  if (!trial.footprints || isDeepStrictEqual(footprints, trial.footprints)) return [];
  const reason = await context.crowdingOf?.(source, footprints, trial.footprints);
  return reason ? [{ reason }] : [];
}

/** Tries the groups' proposals together. They pass if there is no regression. */
export async function passGate(analysis: Analysis, groups: FixGroup[], context: Context): Promise<Ruling> {
  const { source } = analysis;
  try {
    const barred = groups.flatMap((group) => {
      const why = offLimits(group.proposal.changes, context.settings, (file) => source.files.name(file));
      return why ? refusal(group, why) : [];
    });
    if (barred.length > 0) return { ...failedTrial(''), regressions: barred, wasTried: false };
    const texts = textsOf(groups);
    const audits = groups.some(({ violations }) => violations.some(({ audited }) => audited));
    const trial = await tryTexts(analysis, texts, intentOf(groups), context, { audits });
    const isOfUse = trial.regressions.length === 0 && groups.some(({ violations }) => violations.some(trial.clears));
    const regressions = isOfUse
      ? [...(await crowding(analysis, trial, context)), ...(await regressionsElsewhere(source, groups, texts, context))]
      : trial.regressions;
    return { ...trial, regressions, wasTried: true };
  } catch (error) {
    return { ...failedTrial(`the change could not be tried (${asInputError(error).message})`), wasTried: true };
  }
}

/** The proposal of a group that has passed, as each of its violations may offer it. */
export function asPassed(group: FixGroup, trial: Trial, batch: FixGroup[]): (violation: Violation) => FixProposal {
  const { proposal, violations } = group;
  const passedWith = batch.map((own) => own.proposal.id);
  const subjects = new Set(subjectsOf(group));
  const isOwn = ({ subject }: Regression) => passedWith.length === 1 || subjects.has(subject);
  const [waits, others] = partition(trial.uncovered.filter(isOwn), ({ rule }) => rule === 'needs-scale-up');
  const waiting = uniq(waits.map(({ profile }) => profile));
  const uncovered = uniq(others.map(({ rule, profile }) => `${rule} on ${profile}`));
  const lost = trial.lost?.get(violations[0].rendering) ?? [];
  const doubt = proposal.safe ? doubtAbout(group, trial, batch) : undefined;
  const remarks = [
    lost.length > 0 && describeLoss(lost),
    waiting.length > 0 && `The install then waits for a new node on ${waiting.join(', ')}`,
    uncovered.length > 0 && `Once the pod can run, it has a warning: ${uncovered.join(', ')}`,
    doubt,
  ];
  const remark = remarks.filter(Boolean).join('. ') || undefined;
  const passed = { ...proposal, remark, safe: proposal.safe && !doubt, proposed: proposal, passedWith };
  // Nothing is wrong where there is only a notice, so what it is about may well be meant.
  const unasked = { ...passed, safe: false };
  return (violation) => (isProblem(violation) ? passed : unasked);
}
