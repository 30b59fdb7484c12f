// What a chart's schema and the comments of its values.yaml say about a value.
import { escapeRegExp, memoize } from 'es-toolkit';
import type { Chart, ChartTree } from '../../model/chart.ts';
import { mappingAt } from '../../model/fields.ts';
import { placeIn, valueIn } from '../../render/helm/values.ts';
import { isEmpty, isMapping, type KeyPath, type Mapping, valueAt } from '../../support/data.ts';
import { orNothing } from '../../support/errors.ts';
import { startsWithKeys } from '../../support/keys.ts';
import { parseYaml } from '../../support/yaml/parse.ts';

const COMMENT = /^\s*#+/;
const SEPARATOR = /,? (?:or|and) |, ?| ?[|/] ?/;
const CHOICES = new RegExp(String.raw`[\w-]+(?:(?:${SEPARATOR.source})[\w-]+)+`, 'g');
const LONGEST_COMMENT = 400;

/** A hint is only a help, so text that does not parse gives none. */
const parsedOrNothing = (text: string) => orNothing(() => parseYaml(text));

function commentsFrom(lines: string[]): string[] {
  const end = lines.findIndex((line) => !COMMENT.test(line));
  return lines.slice(0, end < 0 ? undefined : end).map((line) => line.replace(COMMENT, ''));
}

/** The YAML that starts at the first line, up to where the comment turns to something else. */
function yamlAtStart([first = '', ...rest]: string[]): unknown {
  const indent = first.search(/\S/);
  const end = rest.findIndex((line) => line.search(/\S/) <= indent && !line.startsWith('- ', indent));
  return parsedOrNothing([first, ...rest.slice(0, end < 0 ? undefined : end)].join('\n'));
}

/** The line, from 1, of a key that is written once. That spares a long file its syntax tree. */
function onlyLineWith(key: string, lines: string[]): number | undefined {
  const isKey = new RegExp(String.raw`^[^#]*(?<![\w-])${escapeRegExp(key)}["']? *:`);
  const [only, rival] = lines.flatMap((line, index) => (isKey.test(line) ? index + 1 : []));
  return rival ? undefined : only;
}

export class Hints {
  constructor(readonly tree: ChartTree) {}

  readonly #schemaOf = memoize((chart: Chart) => parsedOrNothing(chart.files.get('values.schema.json')?.text() ?? ''));

  #ownersOf(path: KeyPath): Chart[] {
    return this.tree.charts.filter(({ scope }) => startsWithKeys(path, scope));
  }

  /** The value's entry in a schema. */
  schema(path: KeyPath): Mapping | undefined {
    const entries = this.#ownersOf(path).map((chart) => {
      const root = this.#schemaOf(chart);
      const resolved = (node: unknown) => {
        const reference = valueAt(node, ['$ref']);
        return typeof reference === 'string' ? valueAt(root, reference.split('/').slice(1)) : node;
      };
      const inner = (node: unknown, key: KeyPath[number]) =>
        resolved(
          typeof key === 'number'
            ? mappingAt(node, ['items'])
            : (mappingAt(node, ['properties', key]) ?? mappingAt(node, ['additionalProperties'])),
        );
      return path.slice(chart.scope.length).reduce(inner, resolved(root));
    });
    return entries.find(isMapping);
  }

  /** The value's own line in each values.yaml that has it, with the comments around it. */
  #commentsAt(path: KeyPath) {
    return this.#ownersOf(path).flatMap((chart) => {
      const layer = chart.defaults().find((own) => valueIn(own, path) !== undefined);
      const lines = chart.files.get('values.yaml')?.text().split(/\r?\n/) ?? [];
      const place = placeIn(layer, path);
      const line = place && (onlyLineWith(String(path.at(-1)), lines) ?? place.line());
      if (!line) return [];
      const before = commentsFrom(lines.slice(0, line - 1).reverse()).reverse();
      return { before, beside: lines[line - 1]?.split(' #')[1] ?? '', after: commentsFrom(lines.slice(line)) };
    });
  }

  /** The words that a comment lists together with the value's default, as in "one of ingress, nodePort or route". */
  modes(path: KeyPath, current: string): string[] {
    const comments = this.#commentsAt(path).flatMap(({ before, beside }) => [...before, beside]);
    const lists = comments.flatMap((text) => text.slice(0, LONGEST_COMMENT).replace(/["'`]/g, '').match(CHOICES) ?? []);
    return lists.map((list) => list.split(SEPARATOR)).find((words) => words.includes(current)) ?? [];
  }

  /** A list or mapping that is commented out beside the value. */
  example(path: KeyPath): unknown {
    for (const { before, after } of this.#commentsAt(path)) {
      const key = String(path.at(-1));
      const underKey = [after, before].map((comments) => {
        const start = comments.findIndex((comment) => comment.trim() === `${key}:`);
        return start < 0 ? undefined : valueAt(yamlAtStart(comments.slice(start)), [key]);
      });
      const example = [...underKey, yamlAtStart(after)].find((own) => typeof own === 'object' && !isEmpty(own));
      if (example) return example;
    }
    return undefined;
  }
}
