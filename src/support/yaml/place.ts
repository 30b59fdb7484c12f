import { Cursor } from '../cursor.ts';
import { type KeyPath, once, valueAt } from '../data.ts';
import type { Place } from '../errors.ts';
import type { Files } from '../files.ts';
import { DEFAULT_LIMITS, type Limits } from '../limits.ts';
import { type DocumentText, splitDocuments } from './documents.ts';
import { createYamlReader } from './parse.ts';
import { lineOfPath, parseYamlTree, type YamlSyntax } from './tree.ts';

/** A text of YAML, with the file that holds it. */
export interface YamlFile {
  text: string;
  /** Absolute. Absent where the text is no file of the checkout. */
  path?: string;
  /** As errors spell it. */
  name?: string;
  /** Where the text is a string in another document. */
  holder?: YamlPlace;
}

/** One document of a file. Its value and its syntax tree are each parsed on first use. */
export interface YamlDocument extends DocumentText {
  file: YamlFile;
  value: () => unknown;
  syntax: () => YamlSyntax;
}

/** A value where it is written: it gives the line to report, and the place to edit. */
export class YamlPlace extends Cursor<YamlPlace> {
  readonly document: YamlDocument;

  constructor(document: YamlDocument, path: KeyPath = []) {
    super(path);
    this.document = document;
  }

  get value(): unknown {
    return valueAt(this.document.value(), this.path);
  }

  /** Absolute. */
  get file(): string | undefined {
    return this.document.file.path;
  }

  at(...keys: KeyPath): YamlPlace {
    return new YamlPlace(this.document, [...this.path, ...keys]);
  }

  /** Its line in the file, else that of its nearest parent. */
  line(): number {
    const { file, line, syntax } = this.document;
    const own = line + lineOfPath(syntax(), this.path) - 1;
    return file.holder ? file.holder.lineInText(own - 1) : own;
  }

  /** Where a line, from 0, of this string stands. Only a literal block keeps its lines as the file has them. */
  lineInText(index: number): number {
    const opening = lineOfPath(this.document.syntax(), this.path);
    const isLiteral = /\|[-+\d]*\s*(#.*)?\r?$/.test(this.document.text.split('\n', opening)[opening - 1] ?? '');
    return this.line() + (isLiteral ? index + 1 : 0);
  }

  /** With the file's absolute path. */
  place(): Place | undefined {
    return this.file === undefined ? undefined : { file: this.file, line: this.line() };
  }

  location(): Place {
    return { file: this.document.file.name ?? '', line: this.line() };
  }

  /** The documents of the YAML that this string holds. */
  documentsInText(limits?: Limits): YamlPlace[] {
    return documentsOf({ ...this.document.file, text: this.text(), holder: this }, limits);
  }
}

/** The top of one document of a file; by default, of the whole file. */
export function documentOf(
  file: YamlFile,
  { text, line }: DocumentText = { text: file.text, line: 1 },
  read = createYamlReader(DEFAULT_LIMITS),
): YamlPlace {
  const origin = file.name === undefined ? undefined : { file: file.name, line: file.holder ? undefined : line };
  const [value, syntax] = [once(() => read(text, origin)), once(() => parseYamlTree(text, origin))];
  return new YamlPlace({ file, text, line, value, syntax });
}

export function documentsOf(file: YamlFile, limits = DEFAULT_LIMITS, read = createYamlReader(limits)): YamlPlace[] {
  return splitDocuments(file.text, limits).map((document) => documentOf(file, document, read));
}

export function readYamlFile(file: string, files: Files): YamlFile {
  return { text: files.text(file), path: file, name: files.name(file) };
}

export function readDocuments(file: string, files: Files): YamlPlace[] {
  return documentsOf(readYamlFile(file, files), files.limits);
}
