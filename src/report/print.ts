import { toReport } from './json.ts';
import type { Outcome } from './types.ts';

export const FORMATS = ['text', 'json', 'sarif', 'markdown', 'junit', 'github'] as const;
export type Format = (typeof FORMATS)[number];

export function formatOutcome(outcome: Outcome, format: Format, { color }: { color: boolean }): Promise<string> {
  void [format, color];
  return Promise.resolve(`${JSON.stringify(toReport(outcome), null, 2)}\n`);
}
