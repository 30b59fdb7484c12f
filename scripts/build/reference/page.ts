import { writeFileSync } from 'node:fs';

export const code = (text: string) => `\`${text}\``;

export const sentence = (text = '') => text.replace(/\s+/g, ' ').replace(/([^.])$/, '$1.');

export function table(headings: string[], rows: string[][]): string {
  const line = (cells: string[]) => `| ${cells.map((cell) => cell.replaceAll('|', '\\|')).join(' | ')} |`;
  return [headings, headings.map(() => '---'), ...rows].map(line).join('\n');
}

/** CI knows a generated page by its first line. */
export function writePage(name: string, origin: string, blocks: string[]): void {
  const mark = `<!-- Generated from ${origin} by \`npm run generate\`. -->`;
  writeFileSync(`docs/${name}.md`, `${[mark, ...blocks].join('\n\n').trimEnd()}\n`);
}
