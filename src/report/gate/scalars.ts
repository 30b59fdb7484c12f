// One line is read alone, so that it makes no difference whether it stands in a block text, or in a file that is no YAML.

export interface Scalar {
  start: number;
  end: number;
  /** Without its quotes. */
  text: string;
  /** The nearest key before it on the line. */
  key: string;
}

const QUOTED = String.raw`"(?:\\.|[^"\\])*"?|'(?:''|[^'])*'?`;
const VARIABLE = String.raw`\$\{[^{}]*\}`;
const PLAIN = String.raw`(?![-:]\s|[-:]$)(?:${VARIABLE}|[^\s,[\]{}])(?:${VARIABLE}|[^\s,[\]{}:]|:(?=\S)| +(?=[^\s#,[\]{}:]))*`;
const TOKEN = new RegExp(String.raw`((?<!\S)#.*)|(${QUOTED}|${PLAIN})(\s*:)?`, 'g');

/** A switch, nothing, or only syntax. */
const SAYS_NOTHING = /^(?:true|false|null|~|---|[|>][-+\d]*|)$/;

/** The values on a line, and its comment. Keys are neither. */
export function readLine(line: string): { scalars: Scalar[]; comment: string } {
  const scalars: Scalar[] = [];
  let [key, comment] = ['', ''];
  for (const { 1: remark, 2: written = '', 3: colon, index } of line.matchAll(TOKEN)) {
    const text = written.replace(/^(["'])(.*)\1$/, '$2');
    if (remark) comment = remark;
    else if (colon) key = text;
    else if (!SAYS_NOTHING.test(text)) scalars.push({ start: index, end: index + written.length, text, key });
  }
  return { scalars, comment };
}

/** Whether a line holds keys at most. */
export function isBare(line: string): boolean {
  const { scalars, comment } = readLine(line);
  return scalars.length === 0 && comment === '';
}
