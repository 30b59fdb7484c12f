// The one way from facts to violations. It reads no file and starts no program.
import { uniq } from 'es-toolkit';
import {
  type Collected,
  type Detected,
  isDeclared,
  type Judgement,
  type RenderedRelease,
  type Surroundings,
  type Violation,
} from '../model/analysis.ts';
import type { Profile } from '../model/profile.ts';
import type { Settings } from '../model/settings.ts';
import { groupBy } from '../support/data.ts';
import { checkedOf, withUnknownVerdicts } from './checked.ts';
import { footprintOf } from './cluster/footprint.ts';
import { withObjects } from './cluster/news.ts';
import { handedImagesOf } from './facts/handed-images.ts';
import { evaluateRendering, evaluateSource, type Policy, type EvaluationScope } from './policy/evaluate.ts';
import { route } from './router.ts';
import { upgradeStatusOf } from './upgrade/status.ts';
import { comparedWithBase } from './worse.ts';

/** The policies, and what the user wants of their results. */
export interface Rules {
  policy: Policy;
  settings: Settings;
}

/** The violations of one render, by default on each of its profiles. For a search that tries many renders. */
export function judgeRendering(
  rendering: RenderedRelease,
  around: Surroundings,
  { policy, settings }: Rules,
  { profiles = rendering.profiles, ...scope }: EvaluationScope & { profiles?: Profile[] } = {},
): Violation[] {
  return profiles.flatMap((profile) =>
    route(evaluateRendering(rendering, profile, around, policy, scope).results, profile, settings),
  );
}

function aboutSource({ renderings, facts, evidence }: Collected, profile: Profile, policy: Policy): Detected[] {
  const handed = handedImagesOf(renderings.filter((own) => isDeclared(own) && own.profiles.includes(profile)));
  const handedImages = handed.map(({ image }, index) => ({ ...image, evidence: evidence.length + index }));
  const holders = handed.map(({ holder }) => holder);
  return evaluateSource({ ...facts, handedImages }, [...evidence, ...holders], profile, policy);
}

/** Judges each render on each of its profiles, and then the source as a whole. */
export function judge(collected: Collected, around: Surroundings, { policy, settings }: Rules): Judgement {
  const { renderings, knobs } = collected;
  const ofRenders = renderings.flatMap((rendering) =>
    rendering.profiles.map((profile) => ({
      rendering,
      profile,
      ...evaluateRendering(rendering, profile, around, policy, { knobs: knobs.get(rendering) }),
    })),
  );
  const ofSource = settings.profiles.map((profile) => ({ profile, results: aboutSource(collected, profile, policy) }));
  const declared = ofRenders.filter(({ rendering }) => isDeclared(rendering));
  const placements = declared.flatMap((own) =>
    withUnknownVerdicts(own.placements, own.results, collected, settings.rules),
  );

  const ofCluster = settings.profiles.map((profile) => {
    const own = declared.filter((one) => one.profile === profile).map(({ rendering }) => rendering);
    return { profile, results: withObjects(around.cluster?.[profile.name]?.results ?? [], own) };
  });

  const evaluations = [...ofRenders, ...ofSource, ...ofCluster];
  const violations = evaluations.flatMap(({ results, profile }) => {
    const compared = around.base
      ? comparedWithBase(results, profile, around.base, { ...collected, placements }, settings)
      : results;
    return route(compared, profile, settings);
  });
  const detected = evaluations.flatMap(({ results }) => results);
  return {
    violations,
    checked: { ...checkedOf(collected, detected, violations), upgrade: upgradeStatusOf(collected, around) },
    placements,
    footprints: collected.source.declared ? declared.map((own) => footprintOf(own.profile.name, own, collected)) : [],
    requires: [...groupBy(declared, ({ profile }) => profile.name)].flatMap(([profile, own]) => {
      const apis = uniq(own.flatMap(({ unverified }) => unverified.apis)).sort();
      return apis.length > 0 ? { profile, apis } : [];
    }),
    celKinds: uniq(declared.flatMap(({ unverified }) => unverified.celKinds)),
  };
}
