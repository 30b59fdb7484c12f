// Just enough of Go's template syntax to tell actions from literal text.

const COMMENT = String.raw`\{\{(?:- +)?/\*[^]*?\*/(?: +-)?\}\}`;
const CODE = String.raw`\{\{(?:"(?:\\.|[^"\\])*"|\x60[^\x60]*\x60|'(?:\\.|[^'\\])'|[^"\x60'{}])*\}\}`;
const ACTION = new RegExp(`${COMMENT}|${CODE}`, 'g');

/** Stands for each character of an action in masked text. */
export const MASK = '\0';

/** The text with its actions blanked out, and every offset unchanged. */
export function maskActions(text: string): string {
  return text.replace(ACTION, (action) => MASK.repeat(action.length));
}

export function actionsIn(text: string): string[] {
  return text.match(ACTION) ?? [];
}

/** The action that opens the innermost block around the end of `text`. */
export function enclosingAction(text: string): string | undefined {
  const open: string[] = [];
  for (const action of actionsIn(text)) {
    const keyword = /^\{\{-?\s*(\w+)/.exec(action)?.[1] ?? '';
    if (['if', 'with', 'range', 'define', 'block'].includes(keyword)) open.push(action);
    else if (keyword === 'else') open.push(`${open.pop()} ${action}`);
    else if (keyword === 'end') open.pop();
  }
  return open.at(-1);
}
