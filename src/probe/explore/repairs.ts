// Reads from Helm's refusal which values a render lacks, where the outline did not foresee it.
import { valuePathOf } from '../../model/chart.ts';
import { failedValue, valuesAtFault } from '../../render/helm/errors.ts';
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

/** What the message names, else what is on the line at fault. */
function namedByTemplate({ cause, template }: Refused, { outline }: Solver): KeyPath[] {
  const { release } = outline;
  const failed = failedValue(cause, release.chart);
  if (failed) return [failed];
  const words = cause.slice(cause.lastIndexOf('): ') + 1).match(/[\w-]+(?:\.[\w-]+)*/g) ?? [];
  const mentioned = words
    .map((word) => valuePathOf(release.chart, template, keysOf(word.replace(/^Values\./, ''), '.')))
    .filter((path) => valueAt(outline.values(), path) !== undefined);
  return [...mentioned, ...valuesAtFault(cause, release)];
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
