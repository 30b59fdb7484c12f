// A number or a boolean that a template prints where a text belongs cannot be mended in the values.
import type { Explained } from '../../../model/analysis.ts';
import type { ChartTree } from '../../../model/chart.ts';
import { wholeObject } from '../../../model/object.ts';
import type { Remedy } from '../../../model/rule.ts';
import { valueAt } from '../../../support/data.ts';
import { dotted } from '../../../support/keys.ts';
import type { TextChange } from '../../proposals/types.ts';
import { spliceIn } from './literals.ts';

/** A key and one action, up to the end of the action's pipeline. */
const PRINTS_ONE_VALUE = /^[^{#]+: +\{\{[^{}]*[^\s{}-](?= *-?\}\}\s*$)/;

/** Adds `| quote` to the action, where the field lacks only its quotes. */
export function quotingChanges(
  remedy: Remedy,
  { origin, resource }: Explained,
  { charts }: ChartTree,
): TextChange[] | undefined {
  if (remedy.action !== 'set' || !resource || !origin?.template?.line) return undefined;
  const current = valueAt(wholeObject(resource.rendered), remedy.path);
  if (typeof current === 'string' || JSON.stringify(current) !== remedy.value) return undefined;
  const { file: home, line } = origin.template;
  const file = charts.flatMap(({ files }) => [...files.values()]).find(({ path }) => path && path === home);
  const lines = file?.text().split('\n') ?? [];
  const [before] = PRINTS_ONE_VALUE.exec(lines[line - 1] ?? '') ?? [];
  if (!file || !before || /toYaml|include|tpl/.test(before)) return undefined;
  const start = [...lines.slice(0, line - 1), before].join('\n').length;
  return [spliceIn(file, { start, end: start, text: ' | quote' }, `in the template, quote ${dotted(remedy.path)}`)];
}
