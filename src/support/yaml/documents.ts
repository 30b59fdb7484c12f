import { InputError } from '../errors.ts';
import { DEFAULT_LIMITS, howToRaise, type Limits } from '../limits.ts';

export interface DocumentText {
  text: string;
  /** The line of the stream, from 1, on which `text` starts. */
  line: number;
}

/** A `---` or `...` line, with its directives and comment. Before content, the marker stays with the document. */
const YAML_BOUNDARY = /(?:%.*\r?\n){0,8}\uFEFF?(?:---|\.\.\.)(?:[ \t]+(?:#.*)?)?\r?(?:\n|$)|(?=---[ \t])/y;

/** Between the objects that jq, or several runs of kubectl, print in a row. */
const JSON_BOUNDARY = /(?<=\}\r?\n)\s*(?=\{)/g;

/** Only the starts of lines are tried, since a render's CRDs run to megabytes. */
function* yamlBoundariesIn(stream: string): Iterable<RegExpExecArray> {
  for (let start = 0; start < stream.length;) {
    YAML_BOUNDARY.lastIndex = start;
    const boundary = stream[start] === ' ' ? null : YAML_BOUNDARY.exec(stream);
    if (boundary) yield boundary;
    start = boundary?.[0] ? start + boundary[0].length : stream.indexOf('\n', start) + 1 || stream.length;
  }
}

function countLines(text: string): number {
  let lines = 0;
  for (let at = text.indexOf('\n'); at !== -1; at = text.indexOf('\n', at + 1)) lines++;
  return lines;
}

/** The line, from 0, on which an offset lies. */
export function lineIndexAt(text: string, offset: number): number {
  return countLines(text.slice(0, offset));
}

/** The documents of a YAML or JSON stream, unparsed. Blank ones are left out. */
export function splitDocuments(stream: string, limits: Limits = DEFAULT_LIMITS): DocumentText[] {
  const isJson = /^\s*\{\s*"/.test(stream) && !stream.includes('\n---');
  const documents: DocumentText[] = [];
  let start = 0;
  let line = 1;
  const take = (end: number, next: number) => {
    const text = stream.slice(start, end);
    if (/\S/.test(text)) documents.push({ text, line });
    if (documents.length > limits.documents) {
      throw new InputError(`There are more than ${limits.documents} documents. ${howToRaise('documents', limits)}`);
    }
    line += countLines(stream.slice(start, next));
    start = next;
  };
  for (const boundary of isJson ? stream.matchAll(JSON_BOUNDARY) : yamlBoundariesIn(stream)) {
    take(boundary.index, boundary.index + boundary[0].length);
  }
  take(stream.length, stream.length);
  return documents;
}
