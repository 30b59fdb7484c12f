// How a chart's other templates take a value. These are guesses, which the gate tries.
import { escapeRegExp } from 'es-toolkit';
import type { Chart } from '../../model/chart.ts';
import type { AuditedField } from '../../model/placement-fields.ts';
import type { ChartRelease } from '../../model/release.ts';
import type { PodOutline } from '../../probe/placement/prints.ts';
import { outlineOf } from '../../render/helm/outline/outline.ts';
import { valueIn } from '../../render/helm/values.ts';
import { isMapping, type KeyPath } from '../../support/data.ts';
import { samePath } from '../../support/keys.ts';

interface Habits {
  /** The value may be a text of YAML. */
  takesText: boolean;
  /** Where it is empty, the global of that name counts. */
  fallsBack: boolean;
}

export const templateTexts = (charts: Chart[]) =>
  charts.flatMap(({ files }) =>
    [...files].flatMap(([name, { text }]) => (name.startsWith('templates/') ? text() : [])),
  );

/** The likely habits; then, in case a helper hides one, all that the chart may have. */
export function habitsFor(
  { template }: PodOutline,
  field: AuditedField,
  path: KeyPath,
  release: ChartRelease,
): Habits[] {
  const texts = templateTexts(release.chart.charts.filter((own) => own === template.chart || own.isLibrary));
  const mention = escapeRegExp(`.${path.slice(path[0] === 'global' ? 0 : template.chart.scope.length).join('.')}`);
  const asText = String.raw`\b(?:kindIs|kindOf|typeIs|typeOf|tpl|tplvalues)\b`;
  const near = new RegExp(String.raw`${asText}.*Values${mention}\b|Values${mention}\b(?:.*\n){0,2}.*${asText}`);
  const outline = outlineOf(release);
  const isGlobal = (keys: KeyPath) => samePath(keys, ['global', field]);
  const readsGlobal = () =>
    outline
      .installing(/\bglobal\b/)
      .some((own) => own.chart === template.chart && outline.of(own).reads.some(isGlobal));
  const mayFallBack = path[0] !== 'global' && texts.some((text) => /\bglobal\b/.test(text));
  const [takesText, fallsBack] = [texts.some((text) => near.test(text)), mayFallBack && readsGlobal()];
  const mayTakeText = texts.some((text) => new RegExp(asText).test(text));
  return [
    { takesText, fallsBack },
    { takesText: mayTakeText, fallsBack },
    { takesText, fallsBack: mayFallBack },
  ];
}

/** Whether a template may read below this value unguarded: the chart's defaults, before any fix, have it. */
export function isAlwaysThere(path: KeyPath, { template }: PodOutline): boolean {
  // A subchart may be installed alone, and then has no globals.
  if (path[0] === 'global' && template.chart.scope.length > 0) return false;
  const isGuarded = templateTexts([template.chart]).some((text) => text.includes(`.${String(path.at(-1))}).`));
  return !isGuarded && template.chart.defaults().some((layer) => isMapping(valueIn(layer, path)));
}
