// Reads from Helm's refusal which values a render lacks, where the outline did not foresee it.
import { findTemplate } from '../../model/chart.ts';
import { placeOfSite } from '../../render/helm/outline/outline.ts';
import { valuePathsIn } from '../../render/helm/outline/terms.ts';
import { distinct, isEmpty, type KeyPath, valueAt } from '../../support/data.ts';
import { startsWithKeys } from '../../support/keys.ts';
import type { ValueChange } from './changes.ts';
import type { Solver } from './solver.ts';
import type { Refused } from './trials.ts';

/** As Helm 4 and Helm 3 word a value that the schema refuses. */
const SCHEMA_FAULT = /^- (?:at '([^']*)'|([\w.()-]+)): (.*)/gm;
const MISSING = /^missing propert\w+ (.*)|^(\S+) is required/;

const keysOf = (text: string, separator: string): KeyPath =>
  text
    .split(separator)
    .filter((key) => key !== '' && key !== '(root)')
    .map((key) => (/^\d+$/.test(key) ? Number(key) : key));

function namedBySchema(cause: string): KeyPath[] {
  return [...cause.matchAll(SCHEMA_FAULT)].flatMap(([, pointer, dots = '', fault = '']) => {
    const path = pointer === undefined ? keysOf(dots, '.') : keysOf(pointer, '/');
    const [, several, one] = MISSING.exec(fault) ?? [];
    return (several ?? one)?.match(/[\w-]+/g)?.map((key) => [...path, key]) ?? [path];
  });
}

/** A value as the refused template spells it, among the top chart's. */
function scoped(name: string, { template }: Refused, { outline }: Solver): KeyPath {
  const keys = keysOf(name.replace(/^Values\./, ''), '.');
  return keys[0] === 'global' ? keys : [...findTemplate(outline.release.chart, template).chart.scope, ...keys];
}

/** The value that Helm was reading when it stopped, if it says. */
export function failedValue(refused: Refused, solver: Solver): KeyPath | undefined {
  const name = /at <\$?\w*\.(Values\.[\w.]+)>/.exec(refused.cause)?.[1];
  return name ? scoped(name, refused, solver) : undefined;
}

/** What is printed on the line at fault, else what the message names. */
function namedByTemplate(refused: Refused, solver: Solver): KeyPath[] {
  const failed = failedValue(refused, solver);
  if (failed) return [failed];

  const { cause, template, location } = refused;
  const { outline } = solver;
  const rendered = outline.templates.find(({ id }) => id === template);
  const prints = rendered ? outline.of(rendered).documents.flatMap((document) => document.prints) : [];
  const onLine = prints.filter((site) => {
    const place = placeOfSite(site);
    return (
      location?.line !== undefined &&
      place?.line === location.line &&
      place.file.endsWith(location.file.replace(/^(?:\.\.\/)+/, ''))
    );
  });
  const words = cause.slice(cause.lastIndexOf('): ') + 1).match(/[\w-]+(?:\.[\w-]+)*/g) ?? [];
  const mentioned = words.map((word) => scoped(word, refused, solver));
  return [
    ...mentioned.filter((path) => valueAt(outline.values(), path) !== undefined),
    ...onLine.flatMap(({ term }) => valuePathsIn(term)),
  ];
}

/** The plan with placeholders for the empty values that Helm stumbled on. Nothing if it names none. */
export function repaired(plan: ValueChange[], refused: Refused, solver: Solver): ValueChange[] | undefined {
  const values = solver.valuesWith(plan);
  const isOpen = (path: KeyPath) => {
    const value = valueAt(values, path);
    const isChanged = plan.some((change) => startsWithKeys(change.path, path));
    return path.length > 0 && !isChanged && isEmpty(value) && typeof value !== 'boolean';
  };
  const bySchema = namedBySchema(refused.cause).filter(isOpen);
  const paths = bySchema.length > 0 ? bySchema : namedByTemplate(refused, solver).filter(isOpen).slice(0, 1);
  const added = distinct(paths).map((path) => solver.guesses.placeholder(path, valueAt(values, path)));
  return added.length > 0 ? [...plan, ...added] : undefined;
}
