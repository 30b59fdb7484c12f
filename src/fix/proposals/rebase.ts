// Carries a change over to another state of its file. The result has to be tried like any other.
import type { Texts } from '../../support/files.ts';
import { documentOf, documentsOf, type YamlDocument, type YamlFile, YamlPlace } from '../../support/yaml/place.ts';
import type { FileChange, TextChange } from './types.ts';

function fileIn(file: YamlFile, texts: Texts): YamlFile | undefined {
  if (!file.holder) return { ...file, text: texts.get(file.path ?? '') ?? file.text };
  const outer = documentIn(file.holder.document, texts);
  const holder = outer && new YamlPlace(outer, file.holder.path);
  return holder && { ...file, text: holder.text(), holder };
}

/** No fix adds or removes a document, so its number in the file stays. */
function documentIn(document: YamlDocument, texts: Texts): YamlDocument | undefined {
  const file = fileIn(document.file, texts);
  if (!file) return undefined;
  if (!file.holder && file.text === document.file.text) return document;
  if (document.text === document.file.text) return documentOf(file).document;
  const index = documentsOf(document.file).findIndex((own) => own.document.line === document.line);
  return documentsOf(file)[index]?.document;
}

/** Nothing unless the text is the same up to the splice, or from it on. */
function spliceIn(own: TextChange, text: string): TextChange | undefined {
  const { file, splice } = own;
  const shift = text.startsWith(file.text.slice(0, splice.end)) ? 0 : text.length - file.text.length;
  if (shift !== 0 && !text.endsWith(file.text.slice(splice.start))) return undefined;
  return {
    ...own,
    file: { ...file, text },
    splice: { ...splice, start: splice.start + shift, end: splice.end + shift },
  };
}

export function rebased(own: FileChange, texts: Texts): FileChange | undefined {
  if ('splice' in own) return spliceIn(own, texts.get(own.file.path ?? '') ?? own.file.text);
  const document = documentIn(own.document, texts);
  return document && { ...own, document };
}
