// Writes the lines with which a pod's template takes a field from a value.
import type { Chart } from '../../../model/chart.ts';
import type { AuditedField } from '../../../model/placement-fields.ts';
import type { ChartRelease } from '../../../model/release.ts';
import type { PodOutline } from '../../../probe/placement/prints.ts';
import { type KeySite, mayBeReached, valuesSeenBy } from '../../../render/helm/outline/outline.ts';
import type { Site } from '../../../render/helm/outline/walk.ts';
import { distinct, isEmpty, type KeyPath, type Mapping, valueAt } from '../../../support/data.ts';
import { orNothing } from '../../../support/errors.ts';
import { dotted } from '../../../support/keys.ts';
import { yamlText } from '../../../support/yaml/edit/layout.ts';
import { lineAround, type Splice } from '../../../support/yaml/edit/splices.ts';
import { parseYaml } from '../../../support/yaml/parse.ts';
import type { TextChange } from '../../proposals/types.ts';
import { habitsFor, isAlwaysThere, templateTexts } from '../../proposals/habits.ts';
import { writtenIn } from './keys.ts';
import { indented, spliceIn } from './literals.ts';

const RENDER_HELPER = 'common.tplvalues.render';

/** The pod's own `containers` key, beside which its placement fields belong. */
export function containersKey({ document }: PodOutline, values: Mapping): KeySite | undefined {
  const site = document.keys.find((own) => own.key === 'containers' && mayBeReached(own, values));
  if (!site?.file.path) return undefined;
  const text = site.file.text();
  return /^ *$/.test(text.slice(lineAround(text, site.offset).start, site.offset)) ? site : undefined;
}

/** Those at the level of its containers. */
function podKeys({ document }: PodOutline, containers: KeySite, key: string): KeySite[] {
  const columnOf = ({ file, offset }: Site) => lineAround(file.text(), offset).column;
  return document.keys.filter(
    (site) => site.key === key && (site.file !== containers.file || columnOf(site) === columnOf(containers)),
  );
}

/** How the template spells a value. A mapping above it that older values may lack is read with care. */
export function spellingOf(path: KeyPath, site: KeySite, pod: PodOutline): string | undefined {
  const depth = path[0] === 'global' ? 0 : pod.template.chart.scope.length;
  const keys = path.slice(depth).map(String);
  const values = site.spellValues();
  if (!values || !keys.every((key) => /^[a-z_]\w*$/i.test(key))) return undefined;
  const isSure = (index: number) => index === 0 || isAlwaysThere(path.slice(0, depth + index), pod);
  return keys.reduce((above, key, index) => `${isSure(index) ? above : `(${above})`}.${key}`, values);
}

/** Prints the value in hand, through the chart's own helper if it has one for that. */
function printing(site: KeySite, columns: number, takesText: boolean, charts: Chart[]): string[] {
  const piped = (code: string) => `{{- ${code} | nindent ${columns} }}`;
  const values = site.spellValues() ?? '';
  const texts = takesText ? templateTexts(charts) : [site.file.text()];
  if (values === '.Values' && texts.some((text) => text.includes(RENDER_HELPER)))
    return [piped(`include "${RENDER_HELPER}" (dict "value" . "context" $)`)];
  if (!takesText) return [piped('toYaml .')];
  const context = `$${values.replace(/^\$|\.Values$/g, '')}`;
  return ['{{- if kindIs "string" . }}', piped(`tpl . ${context}`), '{{- else }}', piped('toYaml .'), '{{- end }}'];
}

/** The `with` of a value, and the lines that print it at a column. */
interface Reading {
  value: string;
  printed: (columns: number) => string[];
}

/** The ways in which a template might take the value, the likeliest first. */
export function readingsOf(
  pod: PodOutline,
  field: AuditedField,
  path: KeyPath,
  site: KeySite,
  release: ChartRelease,
): Reading[] {
  const own = spellingOf(path, site, pod);
  if (!own) return [];
  return distinct(habitsFor(pod, field, path, release)).map(({ takesText, fallsBack }) => ({
    value: fallsBack ? `${own} | default ${spellingOf(['global', field], site, pod)}` : own,
    printed: (columns) => printing(site, columns, takesText, [pod.template.chart]),
  }));
}

const linesAt = (column: number, lines: string[]) => indented(`${lines.join('\n')}\n`, column);

/** The whole block, after the pod's serviceAccountName or else before its containers. */
export function newBlock(pod: PodOutline, field: AuditedField, reading: Reading, containers: KeySite): Splice {
  const { value, printed } = reading;
  const text = containers.file.text();
  const { start, column } = lineAround(text, containers.offset);
  const account = podKeys(pod, containers, 'serviceAccountName').find(
    (site) =>
      site.file === containers.file &&
      site.conditions.length === containers.conditions.length &&
      site.spellValues() === containers.spellValues(),
  );
  const accountLine = account && lineAround(text, account.offset);
  const isPlain =
    accountLine && /^ *serviceAccountName: *\S.*(?<!-\}\})\r?\n$/.test(text.slice(accountLine.start, accountLine.end));
  const offset = isPlain ? accountLine.end : start;
  const lines = [`{{- with ${value} }}`, `${field}:`, ...printed(column + 2).map((line) => `  ${line}`), '{{- end }}'];
  return { start: offset, end: offset, text: linesAt(column, lines) };
}

/** Puts the value's entries beside those that the template spells out. */
function addedEntries(site: KeySite, { value, printed }: Reading): Splice | undefined {
  const text = site.file.text();
  const { start, end, column } = lineAround(text, site.offset);
  const written = writtenIn(site.file).find((own) => own.start === start && own.key === site.key);
  const block = (at: number) => linesAt(at, [`{{- with ${value} }}`, ...printed(at), '{{- end }}']);
  if (!written || site.key === 'affinity') return undefined;
  if (!written.hasInlineValue) {
    const [first] = written.children;
    const last = text.slice(written.start, written.end).includes('{{') ? end : written.end;
    return { start: last, end: last, text: (text[last - 1] === '\n' ? '' : '\n') + block(first?.column ?? column + 2) };
  }
  const line = text.slice(start, end);
  const own = line.includes('{{') ? undefined : orNothing(() => valueAt(parseYaml(line), [site.key]));
  if (typeof own !== 'object') return undefined;
  const entries = isEmpty(own) ? '' : indented(yamlText(own), column + 2);
  const comment = /\s+#.*/.exec(line.replace(/.*[\]}]/, ''))?.[0].trimEnd() ?? '';
  return { start, end, text: linesAt(column, [`${site.key}:${comment}`]) + entries + block(column + 2) };
}

/** The ways to let a value reach a pod's field; none if the template leaves no sure place for it. */
export function takingValue(pod: PodOutline, field: AuditedField, path: KeyPath, release: ChartRelease): TextChange[] {
  const values = valuesSeenBy(release);
  const containers = containersKey(pod, values);
  if (!containers) return [];
  const [own, ...others] = podKeys(pod, containers, field);
  // Beside a key that only a switch brings, a new one would be there twice.
  if (others.length > 0 || (own && (!own.file.path || !mayBeReached(own, values)))) return [];
  const site = own ?? containers;
  const phrase = `let the template take its ${field} from the value ${dotted(path)}`;
  return readingsOf(pod, field, path, site, release).flatMap((reading) => {
    const splice = own ? addedEntries(own, reading) : newBlock(pod, field, reading, containers);
    return splice ? { ...spliceIn(site.file, splice, phrase), reads: { field, path, template: pod.template.id } } : [];
  });
}
