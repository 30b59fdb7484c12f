// Rewrites the lines with which a template prints a placement value wrongly.
import { compact, escapeRegExp } from 'es-toolkit';
import type { AuditedField } from '../../../model/placement-fields.ts';
import type { ChartRelease } from '../../../model/release.ts';
import { type PodOutline, printsOf } from '../../../probe/placement/prints.ts';
import { placeOfSite, valuesSeenBy } from '../../../render/helm/outline/outline.ts';
import type { Site } from '../../../render/helm/outline/walk.ts';
import { actionsIn, blocksAt } from '../../../render/helm/outline/actions.ts';
import type { KeyPath } from '../../../support/data.ts';
import { dotted } from '../../../support/keys.ts';
import { lineAround, type Splice } from '../../../support/yaml/edit/splices.ts';
import type { TextChange } from '../../proposals/types.ts';
import { containersKey, newBlock, readingsOf, spellingOf } from './blocks.ts';
import { spliceIn } from './literals.ts';

const PLACEMENT_KEY = /^(?:nodeSelectors?|tolerations?|affinity|topologySpreadConstraints?):$/i;
const PRINTED = /^(?:toYaml\s+(\S+)|(\S+)\s*\|\s*toYaml)(?:\s*\|\s*(?:n?indent\s+\d+|trim))*$/;

/** The key, if it is there, and the action that prints below it, at the indentation of the pod's spec. */
function reindented(print: Site, field: AuditedField, column: number): Splice | undefined {
  const text = print.file.text();
  const action = actionsIn(text).find(({ start }) => start === print.offset);
  const [, before, piped] = PRINTED.exec(action?.code ?? '') ?? [];
  const line = lineAround(text, print.offset);
  const above = lineAround(text, line.start - 1);
  const lead = text.slice(line.start, print.offset).trim();
  if (!action || !(before ?? piped) || text.slice(action.end, line.end).trim() || !/^(?:\w+:)?$/.test(lead))
    return undefined;
  const hasKeyAbove = lead === '' && PLACEMENT_KEY.test(text.slice(above.start, above.end).trim());
  const pad = ' '.repeat(column);
  return {
    start: hasKeyAbove ? above.start : line.start,
    end: line.end,
    text: `${pad}${field}:\n${pad}  {{- toYaml ${before ?? piped} | nindent ${column + 2} }}\n`,
  };
}

/** The lines of the `if` or `with` that holds nothing but this value, and that has no `else`. */
function ownBlock(print: Site, path: KeyPath): Splice | undefined {
  const text = print.file.text();
  const actions = actionsIn(text);
  const tests = new RegExp(String.raw`^(?:if|with)\s+\S*\.${escapeRegExp(String(path.at(-1)))}$`);
  const blocks = blocksAt(text, print.offset);
  const depth = blocks.findLastIndex(([opening]) => tests.test(opening?.code ?? ''));
  const [opening] = blocks[depth] ?? [];
  const inside = actions.filter(({ start }) => opening && start > opening.start);
  const closing = inside.find(
    (action) => action.blocks.length <= depth || (action.keyword === 'else' && action.blocks.length === depth + 1),
  );
  if (!opening || closing?.keyword !== 'end') return undefined;
  const [{ start }, { end }] = [lineAround(text, opening.start), lineAround(text, closing.start)];
  const isAlone = !text.slice(start, opening.start).trim() && !text.slice(closing.end, end).trim();
  return isAlone ? { start, end, text: '' } : undefined;
}

/** The least change first: the indentation and the key; then the usual block in its place; then in the pod's spec. */
export function reprints(
  pod: PodOutline,
  field: AuditedField,
  path: KeyPath,
  release: ChartRelease,
  line?: number,
): TextChange[][] {
  const prints = printsOf(pod, { path }).filter(({ file }) => file.path);
  const print = prints.find((own) => placeOfSite(own)?.line === line) ?? prints[0];
  const containers = containersKey(pod, valuesSeenBy(release));
  const [reading] = containers ? readingsOf(pod, field, path, containers, release) : [];
  if (!print || !containers || !reading) return [];
  const phrase = `print ${dotted(path)} under ${field} in the pod's spec`;
  const fresh = newBlock(pod, field, reading, containers);
  const old = ownBlock(print, path);
  const { column } = lineAround(containers.file.text(), containers.offset);
  const inPlace =
    print.file === containers.file ? [reindented(print, field, column), old && { ...old, text: fresh.text }] : [];
  const ways = compact(inPlace).map((splice) => [spliceIn(print.file, splice, phrase)]);
  if (!old) return ways;
  const moved = [spliceIn(print.file, old, phrase), spliceIn(containers.file, fresh, phrase)];
  return [...ways, moved, [spliceIn(print.file, old, `print ${dotted(path)} once`)]];
}

/** Makes a pod's own value fall back to a wider one. */
export function fallingBack(pod: PodOutline, field: AuditedField, wide: KeyPath, release: ChartRelease): TextChange[] {
  const print = pod.prints.find((own) => own.field === field && own.file.path);
  const containers = containersKey(pod, valuesSeenBy(release));
  const value = containers && spellingOf(wide, containers, pod);
  const opening = print && blocksAt(print.file.text(), print.offset).at(-1)?.[0];
  if (!print || !value || !opening || !/^with\s+\S+$/.test(opening.code)) return [];
  const end = print.file.text().indexOf(opening.code, opening.start) + opening.code.length;
  const phrase = `let ${dotted(print.path)} fall back to ${dotted(wide)}`;
  return [spliceIn(print.file, { start: end, end, text: ` | default ${value}` }, phrase)];
}
