import type { Settings } from '../settings/types.ts';
import type { OpenSource } from '../source/types.ts';
import type { Mapping } from '../support/data.ts';

/** The tables keyed by architecture in a chart's values or an --arch-table file. */
export function archTablesOf(source: OpenSource, settings: Settings): Mapping[] {
  void [source, settings];
  return [];
}
