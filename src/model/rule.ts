import type { KeyPath, Mapping } from '../support/data.ts';
import type { RegoFile } from '../support/rego.ts';
import type { Level, Placement, RelatedLocation } from './api.ts';
import type { Platform } from './image.ts';

/** What several rules have in common, as their METADATA lists it under `custom.traits`. */
export const RULE_TRAITS = [
  // Its warning shows only on a pod that can be placed, so the fix that places the pod may bring it to light.
  'once-placed',
  // It judges what an image holds. The base has no copy of an image built here, so cannot excuse such a finding.
  'judges-image',
] as const;

export type RuleTrait = (typeof RULE_TRAITS)[number];

/** A rule's METADATA. */
export interface Rule {
  id: string;
  group: string;
  title: string;
  description: string;
  level: Level;
  advice?: string;
  traits: RuleTrait[];
}

/** A user's rules: loose Rego, or a bundle that brings its own WASM. */
export interface CustomPolicy {
  name: string;
  files: RegoFile[];
  wasm?: Uint8Array;
  rules: Rule[];
}

/** An element of a rule's set. Only `message` is required. */
export interface RuleResult {
  rule: string;
  /** One sentence: what breaks, and when. */
  message: string;
  /** Keys into the object, to the offending value or to where the missing one belongs. */
  path: KeyPath;
  /** Why: pool by pool, then the near miss. */
  details: string[];
  /** What to do. */
  advice?: string;
  /** A few words to print under the line. */
  label?: string;
  /** Caps the level that the rule and the user's settings give. */
  level?: Level;
  /** Tells apart one rule's findings on one object. Part of the fingerprint, so free of versions and indexes. */
  key?: string;
  /** Findings of one rule with one cause are shown as one entry, wherever they lie. */
  cause?: string;
  /** The API server or the platform's admission refuses the object. */
  rejects?: boolean;
  /** The image that it is about. */
  image?: string;
  /** The part of that image that is at fault, where the line of one value is wanted. */
  piece?: 'tag' | 'probably-tag';
  /** The template is at fault, whatever value feeds the field. */
  inTemplate?: boolean;
  /** A later tag of that image that has all of these might clear it. */
  wantedPlatforms?: Platform[];
  /** It compares two versions. */
  acrossVersions?: boolean;
  /** It rests on a field that holds the chart's version. */
  foresees?: boolean;
  /** The object that it is about, as an index into `input.removed`. */
  removed?: number;
  related?: RelatedLocation[];
  /** Changes to the object that might clear it, the smallest first. */
  remedies: Remedy[];
  /** For a source's finding: the line that it is about. */
  subject?: { file?: string; line?: number };
  /** For a source's finding: the number that its fact carries, which leads to the object and the render. */
  evidence?: number;
}

/** Paths are keys into the object. The fix stage finds the values behind a remedy, and tries it. */
export type Remedy = (
  | { action: 'remove'; path: KeyPath }
  | { action: 'set'; path: KeyPath; value: unknown }
  | { action: 'tolerate'; tolerations: Mapping[] }
  | { action: 'select'; labels: Record<string, string> }
) & {
  /** It weakens or replaces what the author asked for. */
  unsafe?: boolean;
};

export type PlacementResult = Pick<Placement, 'pools' | 'replicas' | 'verdict'>;
