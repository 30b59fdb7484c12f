import type { Rule } from '../model/rule.ts';

/** A rule's page, as Markdown that also reads well in a terminal. */
export function rulePage({ id, title, level, description, advice }: Rule): string {
  const paragraphs = [
    `### ${id}`,
    `${title.replace(/\.$/, '')}. Level: ${level}.`,
    description,
    advice && `What to do: ${advice}`,
  ];
  return `${paragraphs.filter(Boolean).join('\n\n')}\n`;
}
