import { jsonText, plainText } from './escape.ts';
import { toReport } from './json.ts';
import type { Outcome } from './types.ts';
import { placedMessage } from './wording.ts';

export const FORMATS = ['text', 'json', 'sarif', 'markdown', 'junit', 'github'] as const;
export type Format = (typeof FORMATS)[number];

export async function formatOutcome(outcome: Outcome, format: Format, { color }: { color: boolean }): Promise<string> {
  if (format === 'json') return jsonText(toReport(outcome));
  return (await import('./text.ts')).formatText(outcome, color);
}

/** What could not be checked, for standard error. Empty when everything was. */
export function formatFailures({ failures }: Pick<Outcome, 'failures'>): string {
  return failures.map((failure) => plainText(`error: ${placedMessage(failure).trimEnd()}\n`)).join('');
}
