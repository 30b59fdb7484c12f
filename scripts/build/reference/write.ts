import type { Rule } from '../../../src/model/rule.ts';
import { writeAction } from './action.ts';
import { writePresetList, writeWorkloadKinds } from './catalogs.ts';
import { writeCli } from './cli.ts';
import { writeLimits, writeTypes } from './comments.ts';
import { writeFileFormats } from './files.ts';
import { writeRules } from './rules.ts';

/** Writes the manual's reference pages. */
export function writeReference(rules: Rule[]): void {
  writeRules(rules);
  writeCli();
  writeAction();
  writeFileFormats();
  writeTypes();
  writeLimits();
  writePresetList();
  writeWorkloadKinds();
}
