import type { Context } from '../../analysis/context.ts';
import type { Violation } from '../../model/analysis.ts';
import type { AuditedField } from '../../model/placement-fields.ts';
import type { Probes } from '../../probe/placement/types.ts';
import type { KeyPath, NonEmpty } from '../../support/data.ts';
import type { YamlChange } from '../../support/yaml/edit/changes.ts';
import type { Splice } from '../../support/yaml/edit/splices.ts';
import type { YamlDocument, YamlFile } from '../../support/yaml/place.ts';

export interface DocumentChange {
  document: YamlDocument;
  change: YamlChange;
  /** How a description puts it, where its path and value would say too little. Empty if it needs no mention beside others. */
  phrase?: string;
}

/** A change to a template, which is no YAML. */
export interface TextChange {
  file: YamlFile;
  splice: Splice;
  phrase: string;
  reads?: NewRead;
}

/** A value that a changed template prints. */
export interface NewRead {
  field: AuditedField;
  path: KeyPath;
  /** As Helm names it. */
  template: string;
}

export type FileChange = DocumentChange | TextChange;

/** What a change may do to the render. Anything else that differs is a regression. */
export interface Intent {
  /** The constraints of a pod that it is meant to remove or replace. */
  removedConstraints: string[];
  /** The fields that may differ, each as its last keys. */
  fields: string[][];
  /** The keys of the taints that it tolerates. */
  taints: string[];
  /** It flips a switch, so objects may go and the others may follow suit. Such a change is tried alone. */
  turnsOff?: boolean;
}

/** A change to the user's files that is meant to clear a finding. */
export interface FixProposal {
  /** Equal for proposals that make the same change. */
  id: string;
  description: string;
  /** What else its user should know, as a sentence. */
  remark?: string;
  safe: boolean;
  changes: FileChange[];
  intent: Intent;
  /** Once it has passed the gate: as its fixer made it. */
  proposed?: FixProposal;
  /** The ids of all that passed in that trial. */
  passedWith?: string[];
}

/** Narrows the search for fixes. */
export interface FixScope {
  /** The one file that may change: the last values file of every release. Absolute. */
  into?: string;
  onlyErrors?: boolean;
  /** Of the unsafe changes, only those that turn a part off. */
  weakensNothing?: boolean;
  /** No report follows, so only the lines that a fix needs are sought. */
  onlyLinesToFix?: boolean;
}

/** Why a proposal cannot be made, or must not be. */
export interface NoFixReason {
  reason: string;
  /** True when the change itself, rather than the way to make it, is at fault: so is the advice to make it. */
  isHarmful?: boolean;
  /** The profile on which the change would bring the same object a new finding. */
  profile?: string;
}

/** A fixer's answer, and what becomes of it. */
export type FixOption = FixProposal | NoFixReason;

/** A proposal with the violations that it is meant to clear. */
export interface FixGroup {
  proposal: FixProposal;
  violations: NonEmpty<Violation>;
}

/** What might clear a violation, the best first; or why nothing can. */
export type OptionsOf = (violation: Violation) => FixOption[];

/**
 * One way to change the user's files. It is told all the violations that want a fix, and proposes nothing for those
 * that are not its business. To add one, write a file in `fix/fixers` and list it in `fix/search.ts`.
 */
export type Fixer = (wanted: Violation[], probes: Probes, scope: FixScope, context: Context) => OptionsOf;
