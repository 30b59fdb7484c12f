// Changes what a template spells out. What an action prints is left alone, unless it lacks only its quotes.
import type { Explained } from '../../../model/analysis.ts';
import type { ChartFile, ChartTree } from '../../../model/chart.ts';
import { wholeObject } from '../../../model/object.ts';
import type { Remedy } from '../../../model/rule.ts';
import { groupBy, type KeyPath, valueAt } from '../../../support/data.ts';
import { orNothing } from '../../../support/errors.ts';
import { dotted, withValueAt } from '../../../support/keys.ts';
import { changeTreeOf, patched, type YamlChange } from '../../../support/yaml/edit/changes.ts';
import { YamlEditor } from '../../../support/yaml/edit/edit.ts';
import { yamlText } from '../../../support/yaml/edit/layout.ts';
import { shifted, type Splice } from '../../../support/yaml/edit/splices.ts';
import { parseYamlTree } from '../../../support/yaml/tree.ts';
import { emptiedBy, missingPart, objectChanges } from '../../proposals/object-changes.ts';
import { phraseOf } from '../../proposals/proposal.ts';
import { quotingAsWritten, textWanted } from '../../proposals/spelling.ts';
import type { TextChange } from '../../proposals/types.ts';
import { findWritten, type Written, writtenIn } from './keys.ts';

/** A key and one action, up to the end of the action's pipeline. */
const PRINTS_ONE_VALUE = /^[^{#]+: +\{\{[^{}]*[^\s{}-](?= *-?\}\}\s*$)/;

export const indented = (text: string, columns: number) => text.replace(/^(?=.)/gm, ' '.repeat(columns));

/** In the file's own line ends. */
export function spliceIn({ text, path }: ChartFile, splice: Splice, phrase: string): TextChange {
  const own = text().includes('\r\n') ? splice.text.replace(/\r?\n/g, '\r\n') : splice.text;
  const isAfterLastLine = splice.start === text().length && !text().endsWith('\n');
  return { file: { text: text(), path }, splice: { ...splice, text: isAfterLastLine ? `\n${own}` : own }, phrase };
}

/** The release's namespace is whatever the installer chooses, so that of this run must not be written out. */
function inTemplate(file: ChartFile, splice: Splice, change: YamlChange): TextChange {
  if (splice.text === JSON.stringify(file.text().slice(splice.start, splice.end)))
    return spliceIn(file, splice, `in the template, quote ${dotted(change.path)}`);
  if (change.op !== 'set' || dotted(change.path) !== 'metadata.namespace')
    return spliceIn(file, splice, `in the template, ${phraseOf(change)}`);
  const text = splice.text.replace(String(change.value), () => '{{ $.Release.Namespace }}');
  return spliceIn(file, { ...splice, text }, "in the template, use the release's namespace");
}

/** Its lines as YAML of their own, if no action is among them. */
function splicesWithin(written: Written, change: YamlChange, below: KeyPath, text: string): Splice[] | undefined {
  const outer = written.parent?.isItem && written.parent.line === written.line ? written.parent : undefined;
  if (outer) return splicesWithin(outer, change, [written.key ?? 0, ...below], text);
  const lines = text.slice(written.start, written.end);
  if (written.line === 0 || lines.includes('{{')) return undefined;
  if (change.op === 'delete' && below.length === 0) return [{ start: written.start, end: written.end, text: '' }];
  return orNothing(() => {
    const [syntax, own] = [parseYamlTree(lines), { ...change, path: [written.key ?? 0, ...below] }];
    return shifted(new YamlEditor(lines, syntax).splices([quotingAsWritten(own, syntax.tree) ?? own]), written.start);
  });
}

/** A new key, at the top of a mapping that holds actions. */
function insertion(written: Written, change: YamlChange, below: KeyPath): Splice[] | undefined {
  const [first] = written.children;
  if (change.op === 'delete' || typeof below[0] !== 'string' || written.hasInlineValue || first?.isItem)
    return undefined;
  // The first key of an item shares its line.
  const start = written.isItem ? (first?.hasInlineValue ? first.end : undefined) : written.lineEnd;
  const value = withValueAt({}, below, change.op === 'set' ? change.value : change.items);
  const text = indented(yamlText(value), first?.column ?? written.column + 2);
  return start === undefined || written.line === 0 ? undefined : [{ start, end: start, text }];
}

/** Keys below one that is missing are written together, so that it is written once. */
function gathered(changes: YamlChange[], object: unknown): YamlChange[] {
  const keyOf = (change: YamlChange) => (change.op === 'set' && dotted(missingPart(change.path, object))) || change;
  return [...groupBy(changes, keyOf).values()].map((own) => {
    const path = missingPart(own[0].path, object);
    return own.length === 1 ? own[0] : { op: 'set', path, value: valueAt(patched(object, changeTreeOf(own)), path) };
  });
}

/** A number or a boolean that is printed where a text belongs cannot be mended in the values, so its action gets `| quote`. */
function quoting(file: ChartFile, line: number, path: KeyPath): TextChange | undefined {
  const lines = file.text().split('\n');
  const [before] = PRINTS_ONE_VALUE.exec(lines[line - 1] ?? '') ?? [];
  if (!before || /toYaml|include|tpl/.test(before)) return undefined;
  const start = [...lines.slice(0, line - 1), before].join('\n').length;
  return spliceIn(file, { start, end: start, text: ' | quote' }, `in the template, quote ${dotted(path)}`);
}

/** A remedy as changes to the template that writes the field; nothing unless each part of it can be made there. */
export function literalChanges(remedy: Remedy, violation: Explained, { charts }: ChartTree): TextChange[] | undefined {
  const { origin, resource, path: known } = violation;
  const file = charts
    .flatMap(({ files }) => [...files.values()])
    .find(({ path }) => path && path === origin?.template?.file);
  const line = origin?.template?.line;
  if (!file || !line || !resource || !('path' in remedy)) return undefined;
  const quoted = textWanted(remedy, violation) !== undefined && quoting(file, line, remedy.path);
  if (quoted) return [quoted];

  const object = wholeObject(resource.rendered);
  const all = writtenIn(file);
  const splicesFor = (change: YamlChange) => {
    const { written, depth = 0 } = findWritten(all, line, known, change.path) ?? {};
    const below = change.path.slice(depth);
    const isNew = below.length > 0 && valueAt(object, change.path.slice(0, depth + 1)) == null;
    if (!written) return undefined;
    return (
      splicesWithin(written, change, below, file.text()) ?? (isNew ? insertion(written, change, below) : undefined)
    );
  };
  // A parent that would be left empty goes too, unless an action may fill it.
  const ways =
    remedy.action === 'remove'
      ? emptiedBy(remedy.path, violation).map((path): YamlChange[] => [{ op: 'delete', path }])
      : [gathered(objectChanges(remedy, violation), object)];
  const filled = (path: KeyPath) => {
    const { written } = findWritten(all, line, known, path) ?? {};
    const isParent = written && path.length < remedy.path.length;
    return isParent && /^\s*\{\{-?\s*(?!end\b|else\b)/.test(file.text().slice(written.end));
  };
  for (const changes of ways.filter(([first]) => first?.op !== 'delete' || !filled(first.path))) {
    const made = changes.map((change) => splicesFor(change)?.map((splice) => inTemplate(file, splice, change)));
    if (made.length > 0 && made.every((own) => own !== undefined)) return made.flat();
  }
  return undefined;
}
