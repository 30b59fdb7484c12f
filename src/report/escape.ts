// Names, file contents and Helm's or a registry's messages come from whoever wrote the pull request.

/** Controls but tab and line feed, what reorders or breaks a line unseen, and what is no character. */
const UNPRINTABLE = /(?![\t\n])[\p{Cc}\p{Cs}\p{Zl}\p{Zp}\p{Bidi_Control}\ufffe\uffff]/gu;

/** What a runner obeys: `::` at the start of a line, and `##[` (in Azure Pipelines, `##vso[`) anywhere. */
const COMMAND_START = /^([^\S\n]*:)(?=:)|(#)(?=#(?:vso)?\[)/gim;

const unicodeEscape = (character: string) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
const entity = (character: string) => `&#${character.charCodeAt(0)};`;

function visible(text: string): string {
  return text.replaceAll('\r\n', '\n').replace(UNPRINTABLE, unicodeEscape);
}

export function isPrintable(text: string): boolean {
  return visible(text) === text;
}

/** Text that neither a terminal nor a workflow's log takes for a command. */
export function plainText(text: string): string {
  return visible(text).replace(COMMAND_START, '$& ');
}

export function plainLine(text: string): string {
  return plainText(text.replace(/\r?\n/g, ' '));
}

/** Indented JSON that is as safe to print, and parses to the same value. */
export function jsonText(value: unknown): string {
  const json = JSON.stringify(value, null, 2).replace(UNPRINTABLE, unicodeEscape);
  return `${json.replace(/#(?=#(?:vso)?\[)/gi, unicodeEscape)}\n`;
}

export function xmlText(text: string): string {
  return plainText(text).replace(/[&<>"']/g, entity);
}

/** GitHub finds mentions, references, addresses and emoji after parsing, so only a zero-width space stops it. */
const LINK_START = /@|#(?=\d)|GH-(?=\d)|:(?=\/\/|[\w+-]{1,40}:)|www(?=\.)/gi;

/** A pair of bare dollar signs would enclose a formula. */
const NO_FORMULA = '<span>$</span>';

/** One line that reads the same in a paragraph, a list item, a table cell and an HTML element. */
export function markdownText(text: string): string {
  return plainLine(text)
    .trim()
    .replace(LINK_START, '$&\u200b')
    .replace(/[&<>|\\`*_~[\]]|^[-+#=]|(?<=^\d+)[.)](?!\d)/g, entity)
    .replaceAll('\u200b', '&#8203;')
    .replaceAll('$', () => NO_FORMULA);
}

/** A fenced block that `content` cannot close. */
export function fenced(language: string, content: string): string {
  const longestRun = (content.match(/`+/g) ?? []).reduce((longest, run) => Math.max(longest, run.length), 2);
  const fence = '`'.repeat(longestRun + 1);
  return `${fence}${language}\n${content}${content === '' ? '' : '\n'}${fence}`;
}
