import type { Edit } from '../../model/api.ts';
import { groupBy } from '../../support/data.ts';
import { displayPath } from '../../support/paths.ts';
import { YamlEditor } from '../../support/yaml/edit/edit.ts';
import { applySplices, editsOf, lineStartsOf, type Splice } from '../../support/yaml/edit/splices.ts';
import type { YamlSyntax } from '../../support/yaml/tree.ts';
import type { FileChange } from './types.ts';

/** The new text of each file, by its absolute path. */
export type Texts = Map<string, string>;

/** A YAML document in a user's file. It is parsed when it is first changed. */
export interface EditableDocument {
  file: EditableFile;
  offset: number;
  editor: () => YamlEditor;
}

export class EditableFile {
  readonly path: string;
  readonly text: string;
  readonly lineStarts: number[];
  private readonly documents = new Map<number, EditableDocument>();

  constructor(path: string, text: string) {
    this.path = path;
    this.text = text;
    this.lineStarts = lineStartsOf(text);
  }

  /** The document with this text that starts on this line; by default, the whole file. */
  document(text = this.text, line = 1, syntax?: () => YamlSyntax): EditableDocument {
    const offset = this.text.indexOf(text, this.lineStarts[line - 1]);
    let editor: YamlEditor | undefined;
    const document = this.documents.get(offset) ?? {
      file: this,
      offset,
      editor: () => (editor ??= new YamlEditor(text, syntax?.())),
    };
    this.documents.set(offset, document);
    return document;
  }
}

function splicesByFile(changes: FileChange[]): [EditableFile, Splice[]][] {
  return [...groupBy(changes, ({ document }) => document.file)].map(([file, inFile]) => [
    file,
    [...groupBy(inFile, ({ document }) => document)].flatMap(([{ editor, offset }, own]) =>
      editor()
        .splices(own.map(({ change }) => change))
        .map(({ start, end, text }) => ({ start: start + offset, end: end + offset, text })),
    ),
  ]);
}

export function changesText(changes: FileChange[]): boolean {
  return splicesByFile(changes).some(([, splices]) => splices.length > 0);
}

export function textsAfter(changes: FileChange[]): Texts {
  return new Map(splicesByFile(changes).map(([file, splices]) => [file.path, applySplices(file.text, splices)]));
}

export function editsFor(changes: FileChange[], cwd: string): Edit[] {
  return splicesByFile(changes).flatMap(([file, splices]) =>
    editsOf(displayPath(cwd, file.path), file.text, splices, file.lineStarts),
  );
}
