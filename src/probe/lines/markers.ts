// A marker ties a key of the rendered object to the template line that wrote it. It is part of the data, so unlike a
// comment it survives include, fromYaml, merge and toYaml.
import { escapeRegExp } from 'es-toolkit';
import { MASK, maskActions } from '../../render/helm/outline/actions.ts';
import { isMapping, type KeyPath, type Mapping } from '../../support/data.ts';
import { lineAround } from '../../support/yaml/edit/splices.ts';

/**
 * `sibling` adds a key beside the marked one, which templates that look into the data do not notice.
 * `suffix` renames the key, which no layout of the text can break.
 */
export type MarkerStyle = 'sibling' | 'suffix';

const SIBLING = '__at_';
const SUFFIXED = /^(.*)__at_(m\d+)$/s;

/** Under another name, these would leave the object unrecognised. */
const IDENTIFYING_KEYS = new Set(['apiVersion', 'kind', 'metadata', 'name', 'namespace', 'items']);

type Layout = { kind: 'block'; indent: number } | { kind: 'flow' } | { kind: 'unknown' };

function previousLiteral(masked: string, offset: number): number {
  let index = offset - 1;
  while (index >= 0 && ` \t\r\n${MASK}`.includes(masked.charAt(index))) index--;
  return index;
}

/** How the key at `offset` is laid out; undefined where it is only a word in other text. */
function layoutAt(text: string, masked: string, offset: number): Layout | undefined {
  const lineStart = lineAround(text, offset).start;
  const lead = masked.slice(lineStart, offset);
  const followsFlow = /[{,]/.test(masked.charAt(previousLiteral(masked, offset)));
  if (!/^ *(- +)*$/.test(lead)) {
    if (followsFlow) return { kind: 'flow' };
    return /^[\s-]*$/.test(lead.replaceAll(MASK, '')) || lead.trimEnd().endsWith(MASK)
      ? { kind: 'unknown' }
      : undefined;
  }
  const above = text.slice(Math.max(0, lineStart - 200), lineStart);
  const losesIndent = lead.startsWith(' ') && above.trimEnd().endsWith('-}}');
  return followsFlow || losesIndent ? { kind: 'unknown' } : { kind: 'block', indent: lead.length };
}

/** Marks each of `keys` in a template. `register` is told its offset, and returns the marker's id: m and a number. */
export function markKeys(
  text: string,
  keys: string[],
  style: MarkerStyle,
  register: (offset: number) => string,
): string {
  const masked = maskActions(text);
  const names = keys.map(escapeRegExp).join('|');
  const pattern = new RegExp(String.raw`(?<![^\s{,\0])(?:(["'])(${names})\1(?= *:)|(${names})(?= *:(?![^\s\0])))`, 'g');
  let marked = '';
  let copied = 0;
  for (const { 0: written, 1: quote = '', 2: quoted, 3: plain = '', index } of masked.matchAll(pattern)) {
    const key = quoted ?? plain;
    const layout = layoutAt(text, masked, index);
    const mayRename = !IDENTIFYING_KEYS.has(key);
    if (!layout || (layout.kind === 'unknown' && !mayRename)) continue;
    const id = register(index);
    const sibling = `${quote}${SIBLING}${key}${quote}: ${quote}${id}${quote}`;
    marked += text.slice(copied, index);
    copied = index + written.length;
    if (layout.kind === 'unknown' || (style === 'suffix' && mayRename))
      marked += `${quote}${key}${SIBLING}${id}${quote}`;
    else marked += `${sibling}${layout.kind === 'flow' ? ', ' : `\n${' '.repeat(layout.indent)}`}${written}`;
  }
  return marked + text.slice(copied);
}

/** Of duplicate keys, the last counts. */
function markedEntry(mapping: Mapping, key: string): { id?: unknown; value: unknown } | undefined {
  const name = Object.keys(mapping).findLast((own) => own === key || SUFFIXED.exec(own)?.[1] === key);
  if (name === undefined) return undefined;
  return { id: name === key ? mapping[SIBLING + key] : SUFFIXED.exec(name)?.[2], value: mapping[name] };
}

/** For each key of `path` in a marked object, its marker's id if it has one. Undefined if the path is not there. */
export function markersAlong(object: Mapping, path: KeyPath): (string | undefined)[] | undefined {
  const ids: (string | undefined)[] = [];
  let node: unknown = object;
  for (const key of path) {
    const item = Array.isArray(node) ? { id: undefined, value: node[Number(key)] as unknown } : undefined;
    const entry = isMapping(node) ? markedEntry(node, String(key)) : item;
    if (entry?.value === undefined) return undefined;
    ids.push(typeof entry.id === 'string' ? entry.id : undefined);
    node = entry.value;
  }
  return ids;
}
