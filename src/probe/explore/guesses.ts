// What else a user might set a value to.
import { escapeRegExp, isEqual, memoize } from 'es-toolkit';
import type { ChartOutline, TemplateOutline } from '../../render/helm/outline/outline.ts';
import { type Evaluator, UPGRADE } from '../../render/helm/outline/terms.ts';
import { MADE_UP_KEY } from '../../render/helm/outline/walk.ts';
import { asList, distinct, isEmpty, isMapping, type KeyPath, once } from '../../support/data.ts';
import { isScalar, samePath, startsWithKeys } from '../../support/keys.ts';
import type { ValueChange } from './changes.ts';
import { Hints } from './hints.ts';

const SWITCH = /^(?:enabled?|create|install|deploy)$|^(?:use|is|enable)[A-Z_]|(?:Enabled?|_enabled?)$/;

/** By the value's name: something that passes where a template or a schema looks at it. */
const PLACEHOLDERS: [RegExp, string | number][] = [
  [/port$/i, 8080],
  [/(?:replicas|count)$/i, 1],
  [/schedule$/i, '0 0 1 1 *'],
  [/(?:size|storage)$/i, '1Gi'],
  [/(?:url|uri|endpoint)$/i, 'https://placeholder.example'],
  [/e?mail$/i, 'placeholder@placeholder.example'],
  [/path$/i, '/placeholder'],
];

const ANY_TEXT = 'placeholder';

export const isSwitchName = (key: KeyPath[number] | undefined) => SWITCH.test(String(key));

export class Guesses {
  readonly #hints: Hints;

  /** `walked` gives the templates whose use of a value may be learnt from. */
  constructor(
    readonly outline: ChartOutline,
    readonly walked: () => TemplateOutline[],
  ) {
    this.#hints = new Hints(outline.release.chart);
  }

  readonly #usage = once(() => ({
    reads: this.walked().flatMap(({ reads }) => reads),
    ranged: this.walked().flatMap(({ ranged }) => ranged),
    comparisons: this.walked().flatMap(({ comparisons }) => comparisons),
  }));

  /** A mode is often spelled only where it makes a Service or a ConfigMap. */
  readonly #comparisonsOf = memoize((key: string) =>
    this.outline
      .matching(new RegExp(String.raw`\b(?:eq|ne)\b[^}]*\.${escapeRegExp(key)}\b`))
      .flatMap((template) => this.outline.of(template).comparisons)
      .concat(this.#usage().comparisons),
  );

  /** For a value that is empty, and must not be. */
  placeholder(path: KeyPath, current: unknown): ValueChange {
    return { path, value: this.#madeUp(path, current), isMadeUp: true };
  }

  #madeUp(path: KeyPath, current: unknown): unknown {
    const schema = this.#hints.schema(path);
    const [type] = [schema?.type].flat().filter((own) => own !== 'null');
    const { reads, ranged, comparisons } = this.#usage();
    const below = current === '' ? [] : reads.filter((read) => read.length > path.length && startsWithKeys(read, path));
    const isRanged = current !== '' && ranged.some((own) => samePath(own, path));
    const isList = Array.isArray(current) || type === 'array' || typeof below[0]?.[path.length] === 'number';
    if (isList || isRanged || isMapping(current) || type === 'object' || below.length > 0) {
      const example = this.#hints.example(path);
      const key = isList ? 0 : (below[0]?.[path.length] ?? MADE_UP_KEY);
      if (isMapping(example) && !isList && !isRanged) return example;
      const known: unknown = Array.isArray(example) === isList ? Object.values(example ?? {})[0] : undefined;
      const entry: unknown = known ?? this.#madeUp([...path, key], undefined);
      return isList ? [entry] : { [key]: entry };
    }

    const compared = comparisons.filter((own) => samePath(own.path, path)).map(({ value }) => value);
    const suggested = [...asList(schema?.enum), ...asList(schema?.examples), ...compared].find((own) => !isEmpty(own));
    if (suggested !== undefined) return suggested;
    if (type === 'boolean' || (type === undefined && isSwitchName(path.at(-1)))) return true;
    if (type === 'integer' || type === 'number') return Math.max(Number(schema?.minimum ?? 0), 1);
    const named = PLACEHOLDERS.find(([name]) => name.test(String(path.at(-1))))?.[1] ?? ANY_TEXT;
    return type === 'string' ? String(named) : named;
  }

  /** The likeliest first. `compared` are what the condition at hand compares values with. */
  for(path: KeyPath, current: unknown, compared: Evaluator['compared']): ValueChange[] {
    // A text such as "://" is only a piece of what a user would give.
    const set = (value: unknown): ValueChange =>
      typeof value === 'string' && /^\W|\W$/.test(value) ? { path, value, isMadeUp: true } : { path, value };
    if (typeof current === 'boolean' || path[0] === UPGRADE) return [set(!current)];
    if (current == null && isSwitchName(path.at(-1))) return [set(true), set(false)];
    if (current != null && !isScalar(current))
      return [isEmpty(current) ? this.placeholder(path, current) : set(Array.isArray(current) ? [] : null)];

    const own = (all: typeof compared) => all.flatMap((one) => (samePath(one.path, path) ? [one.value] : []));
    const isMode = typeof current === 'string' && current !== '' && own(compared).length > 0;
    const elsewhere = isMode ? this.#comparisonsOf(String(path.at(-1))) : this.#usage().comparisons;
    const documented = isMode ? this.#hints.modes(path, current) : [];
    const named = [
      ...own(compared),
      ...own(elsewhere),
      ...asList(this.#hints.schema(path)?.enum),
      ...documented,
    ].filter((value) => isScalar(value) && value !== null && (current == null || typeof value === typeof current));
    const counts = typeof current === 'number' ? [1, ...named.map((value) => Number(value) + 1), 0] : [];
    // A chart may tell only its default from all other modes. No user would empty it.
    const anyOther = isMode ? { path, value: ANY_TEXT, isMadeUp: true } : set('');
    const other = isEmpty(current) ? this.placeholder(path, current) : anyOther;
    const guesses = [...[...named, ...counts].map(set), ...(typeof current === 'number' ? [] : [other])];
    return distinct(guesses, ({ value }) => value).filter(({ value }) => !isEqual(value, current));
  }
}
