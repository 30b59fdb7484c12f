// Just enough of Go's template syntax to tell actions from literal text, and to see which blocks they lie in.
import type { Chart, ChartFile } from '../../../model/chart.ts';

const COMMENT = String.raw`\{\{(?:- +)?/\*[^]*?\*/(?: +-)?\}\}`;
const CODE = String.raw`\{\{((?:"(?:\\.|[^"\\])*"|\x60[^\x60]*\x60|'(?:\\.|[^'\\])'|[^"\x60'{}])*)\}\}`;
const ACTION = new RegExp(`${COMMENT}|${CODE}`, 'g');
const KEYWORD = /^(?:if|else|with|range|define|block|end)\b/;

/** One `{{ ... }}`. */
export interface Action {
  /** Offsets into the template. */
  start: number;
  end: number;
  /** What stands between the braces and their dashes. Empty for a comment. */
  code: string;
  /** if, else, with, range, define, block or end. */
  keyword?: string;
  /** The blocks that are open once it has run, the outermost first: each as its opening action and its `else`s. */
  blocks: Action[][];
}

export function actionsIn(text: string): Action[] {
  let blocks: Action[][] = [];
  return [...text.matchAll(ACTION)].map(({ 0: whole, 1: inside = '', index }) => {
    const code = inside.replace(/^-(?=\s)|(?<=\s)-$/g, '').trim();
    const keyword = KEYWORD.exec(code)?.[0];
    const action: Action = { start: index, end: index + whole.length, code, keyword, blocks };
    if (keyword === 'end') blocks = blocks.slice(0, -1);
    else if (keyword === 'else') blocks = [...blocks.slice(0, -1), [...(blocks.at(-1) ?? []), action]];
    else if (keyword) blocks = [...blocks, [action]];
    return Object.assign(action, { blocks });
  });
}

/** The blocks that are open at an offset, the outermost first. */
export function blocksAt(text: string, offset: number): Action[][] {
  return actionsIn(text.slice(0, offset)).at(-1)?.blocks ?? [];
}

export function codeOfActions(actions: Action[]): string {
  return actions.map(({ code }) => code).join(' ');
}

/** Stands for each character of an action in masked text. */
export const MASK = '\0';

/** The text with its actions blanked out, and every offset unchanged. */
export function maskActions(text: string): string {
  return text.replace(ACTION, (action) => MASK.repeat(action.length));
}

/** A chart's own templates and helpers, by their path in it. NOTES.txt is printed, not installed. */
export function templatesOf({ files }: Chart): [name: string, file: ChartFile][] {
  return [...files].filter(([name]) => name.startsWith('templates/') && !name.endsWith('NOTES.txt'));
}

/** Helm renders no file whose name starts with an underscore. */
export function isHelperFile(name: string): boolean {
  return /\/_[^/]*$/.test(name);
}
