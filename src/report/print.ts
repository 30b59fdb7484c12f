import { jsonText, plainText } from './escape.ts';
import { toReport } from './json.ts';
import type { Outcome } from './types.ts';
import { placedMessage } from './wording.ts';

export const FORMATS = ['text', 'json', 'sarif', 'markdown', 'junit', 'github'] as const;
export type Format = (typeof FORMATS)[number];

export async function formatOutcome(outcome: Outcome, format: Format, { color }: { color: boolean }): Promise<string> {
  switch (format) {
    case 'text':
      return (await import('./text.ts')).formatText(outcome, color);
    case 'json':
      return jsonText(toReport(outcome));
    case 'sarif':
      return (await import('./sarif.ts')).formatSarif(outcome);
    case 'markdown':
      return (await import('./markdown.ts')).formatMarkdown(outcome);
    case 'junit':
      return (await import('./junit.ts')).formatJunit(outcome);
    case 'github':
      return (await import('./annotations.ts')).formatGithub(outcome);
  }
}

/** What could not be checked, for standard error. Empty when everything was. */
export function formatFailures({ failures }: Pick<Outcome, 'failures'>): string {
  return failures.map((failure) => plainText(`error: ${placedMessage(failure).trimEnd()}\n`)).join('');
}
