// The one way from facts to violations. It reads no file and starts no program.
import {
  type Collected,
  isDeclared,
  type Judgement,
  type RenderedRelease,
  type Surroundings,
  type Violation,
} from '../model/analysis.ts';
import type { Profile } from '../model/profile.ts';
import type { Settings } from '../model/settings.ts';
import { handedImagesOf } from './facts/handed-images.ts';
import { evaluateRendering, evaluateSource, type Policy, type Scope } from './policy/evaluate.ts';
import { route } from './router.ts';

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
  { profiles = rendering.profiles, ...scope }: Scope & { profiles?: Profile[] } = {},
): Violation[] {
  return profiles.flatMap((profile) =>
    route(evaluateRendering(rendering, profile, around, policy, scope).results, profile, settings),
  );
}

function judgeSource({ renderings, facts, evidence }: Collected, profile: Profile, rules: Rules): Violation[] {
  const handed = handedImagesOf(renderings.filter((own) => isDeclared(own) && own.profiles.includes(profile)));
  const handedImages = handed.map(({ image }, index) => ({ ...image, evidence: evidence.length + index }));
  const all = [...evidence, ...handed.map(({ holder }) => holder)];
  return route(evaluateSource({ ...facts, handedImages }, all, profile, rules.policy), profile, rules.settings);
}

/** Judges each render on each of its profiles, and then the source as a whole. */
export function judge(collected: Collected, around: Surroundings, rules: Rules): Judgement {
  const { renderings, knobs } = collected;
  const { policy, settings } = rules;
  const evaluations = renderings.flatMap((rendering) =>
    rendering.profiles.map((profile) => ({
      rendering,
      profile,
      ...evaluateRendering(rendering, profile, around, policy, { knobs: knobs.get(rendering) }),
    })),
  );
  const declared = evaluations.filter(({ rendering }) => isDeclared(rendering));
  return {
    violations: [
      ...evaluations.flatMap(({ results, profile }) => route(results, profile, settings)),
      ...settings.profiles.flatMap((profile) => judgeSource(collected, profile, rules)),
    ],
    placements: declared.flatMap(({ placements }) => placements),
    footprints: declared.map(({ footprint }) => footprint),
  };
}
