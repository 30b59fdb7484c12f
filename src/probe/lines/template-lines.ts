import { uniq } from 'es-toolkit';
import { type Chart, type ChartFile, type ChartTree, findTemplate } from '../../model/chart.ts';
import { wholeObject } from '../../model/object.ts';
import { isMapping, type KeyPath } from '../../support/data.ts';
import type { Place } from '../../support/errors.ts';
import { lineIndexAt } from '../../support/yaml/documents.ts';
import type { ChartProbe } from '../render/runner.ts';
import { renderedField, type RenderedField, type Target } from './field.ts';
import { markersAlong, type MarkerStyle, markKeys } from './markers.ts';

/** Where a key stands in a template. */
export interface Mark {
  file: ChartFile;
  text: string;
  offset: number;
}

export interface TemplateLine {
  /** The field's line, else its nearest parent's, else the template or what stands in for it. */
  place?: Place;
  /** The field's own key or item, even in a file that is not in the checkout. */
  mark?: Mark;
}

const NEVER_INCLUDED = /^(crds\/|ci\/|(Chart|values|requirements)\.yaml$)/;

const PRINTING_ACTION = /^\s*\{\{(?!-?\s*(?:(?:if|else|end|range|with)\b|\/\*|\$\w+ *:?=))/;

/** Templates, and the files that they may bring in with .Files. */
function markableTexts(chart: Chart): [ChartFile, string][] {
  const read = (wanted: (name: string) => boolean) =>
    [...chart.files].filter(([name]) => wanted(name)).map(([, file]): [ChartFile, string] => [file, file.text()]);
  const isTemplate = (name: string) => name.startsWith('templates/');
  const templates = read(isTemplate);
  if (!templates.some(([, text]) => text.includes('.Files'))) return templates;
  const isIncludable = (name: string) => !isTemplate(name) && /\.(ya?ml|tpl)$/.test(name) && !NEVER_INCLUDED.test(name);
  return [...templates, ...read(isIncludable)];
}

function markChart(tree: ChartTree, keys: string[], style: MarkerStyle) {
  const marks = new Map<string | undefined, Mark>();
  const files = new Map<string, string>();
  for (const [file, text] of tree.charts.flatMap(markableTexts)) {
    if (files.has(file.name)) continue;
    const register = (offset: number) => {
      const id = `m${marks.size}`;
      marks.set(id, { file, text, offset });
      return id;
    };
    const marked = markKeys(text, keys, style, register);
    if (marked !== text) files.set(file.name, marked);
  }
  return { marks, files };
}

/** Only keys carry markers, so a list item or a whole object is found by its first key. */
function pathToKey({ path, value }: RenderedField): KeyPath {
  const firstKey = isMapping(value) && typeof path.at(-1) !== 'string' ? Object.keys(value)[0] : undefined;
  return firstKey === undefined ? path : [...path, firstKey];
}

/** A key that lost to a duplicate or in a merge leaves its marker behind; its literal value gives it away. */
function writesAnother({ text, offset }: Mark, value: unknown): boolean {
  const literal = /^\S+ *: +["']?([\w./-]+)["']? *(#.*)?$/.exec(linesFrom(text, offset)[0] ?? '')?.[1];
  return typeof value === 'string' && literal !== undefined && literal !== value;
}

function linesFrom(text: string, offset: number): string[] {
  return text.slice(offset, offset + 2000).split(/\r?\n/);
}

/** Whether these lines close every block that they open, and leave none that was open before. */
function isUnconditional(lines: string[]): boolean {
  let depth = 0;
  for (const [, word] of lines.join('\n').matchAll(/\{\{-?\s*(if|range|with|else|end)\b/g)) {
    if (depth === 0 && (word === 'else' || word === 'end')) return false;
    depth += word === 'end' ? -1 : Number(word !== 'else');
  }
  return depth === 0;
}

/** How far below its key a scalar of a block list stands; 0 unless only one line can have written it. */
function distanceToItem({ text, offset }: Mark, value: unknown): number {
  const [, ...below] = linesFrom(text, offset);
  const end = below.findIndex((line) => !/^\s*(- (?![\w-]+:\s)|#|\{\{|$)/.test(line));
  const lines = below.slice(0, end < 0 ? undefined : end);
  const itemOf = (line: string) => /^\s*- +["']?(.*?)["']?( +#.*)?\s*$/.exec(line)?.[1];
  // What is spelled out under no condition is in the list, whatever the actions beside it add.
  const literal = lines.findIndex(
    (line, index) => itemOf(line) === String(value) && isUnconditional(lines.slice(0, index)),
  );
  if (literal >= 0) return literal + 1;
  const mayWrite = (line: string) => {
    const item = itemOf(line);
    return item === undefined ? PRINTING_ACTION.test(line) : item === String(value) || item.includes('{{');
  };
  const [writer = 0, rival] = lines.flatMap((line, index) => (mayWrite(line) ? index + 1 : []));
  return rival === undefined ? writer : 0;
}

function linesBelow(mark: Mark, count: number): Mark {
  return count === 0 ? mark : linesBelow({ ...mark, offset: mark.text.indexOf('\n', mark.offset) + 1 }, count - 1);
}

function nearestLine(field: RenderedField, along: (Mark | undefined)[]): TemplateLine {
  const own = along.at(-1);
  const mark = own && writesAnother(own, field.value) ? undefined : own;
  const marks = [...along.slice(0, -1), mark];
  const nearest = marks.findLast((candidate) => candidate?.file.path);
  if (!nearest?.file.path) return { mark };
  const isItsItem = typeof pathToKey(field).at(-1) === 'number' && nearest === marks.at(-2);
  const distance = isItsItem ? distanceToItem(nearest, field.value) : 0;
  const place = { file: nearest.file.path, line: lineIndexAt(nearest.text, nearest.offset) + 1 + distance };
  return { mark: isItsItem ? linesBelow(nearest, distance) : mark, place };
}

async function linesByMarkers({ tree, render }: ChartProbe, targets: Target[], style: MarkerStyle) {
  const lines = new Map<Target, TemplateLine>();
  if (targets.length === 0) return lines;
  const keys = uniq(targets.flatMap((target) => pathToKey(renderedField(target)))).filter(
    (key) => typeof key === 'string',
  );
  const { marks, files } = markChart(tree, keys, style);
  const counterparts = await render({ files });
  for (const target of targets) {
    const field = renderedField(target);
    const marked = counterparts?.get(target.rendered);
    const ids = marked && markersAlong(wholeObject(marked), pathToKey(field));
    const along = ids?.map((id) => marks.get(id));
    if (along) lines.set(target, nearestLine(field, along));
  }
  return lines;
}

/** Where a rendered object comes from when no line is certain. */
export function templatePlace(tree: ChartTree, { rendered }: Target): Place | undefined {
  const { chart, file } = findTemplate(tree, rendered.template);
  return file?.path ? { file: file.path } : chart.standIn();
}

/** The template line of each target, from one render; from a second for the fields that the first markers disturbed. */
export async function findTemplateLines(probe: ChartProbe, targets: Target[]): Promise<Map<Target, TemplateLine>> {
  const found = await linesByMarkers(probe, targets, 'sibling');
  const disturbed = targets.filter((target) => !found.has(target));
  return new Map([...found, ...(await linesByMarkers(probe, disturbed, 'suffix'))]);
}
