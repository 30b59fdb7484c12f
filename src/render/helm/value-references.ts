import type { Chart, ChartTree } from '../../model/chart.ts';
import { unique } from '../../support/data.ts';
import { textOf } from './tree.ts';

/** A mention of `.Values` in a template. */
export interface Reference {
  /** Keys among the top chart's values. */
  path: string[];
  /** `iterated`: its entries are visited. `handed`: it goes whole to a block, variable or helper. */
  use: 'iterated' | 'handed' | 'printed' | 'text' | 'other';
  /** The YAML key whose value it may be. */
  under?: string;
}

/** What a chart's templates say about values. It guides the probes, and proves nothing. */
export interface Mentions {
  references: Reference[];
  /** Keys that are read from something other than `.Values`, such as `.pod.tolerations` in a `with`. */
  chains: string[][];
}

const COMMENT = /\{\{-?\s*\/\*[^]*?\*\/\s*-?\}\}/g;
const VALUES =
  /(?:\b(index|get|tpl|toYaml|toJson)[\s(]+)?(?:\$\w*)?(?:\.\w+)*?\.Values\b((?:\.\w+)*)((?:\s+"[^"]*")*)/g;
const CHAIN = /(?:\.\w+)+|"\w+"/g;
const LAST_KEY = /(\w+):\s*(?:- *)?$/;

const keysOf = (chain: string) => chain.match(/\w+/g) ?? [];

function useOf(action: string, verb: string | undefined, isIndexedByVariable: boolean): Reference['use'] {
  if (/^-?\s*range\b/.test(action) || isIndexedByVariable) return 'iterated';
  if (verb === 'tpl') return 'text';
  if (verb?.startsWith('to')) return 'printed';
  return /:=|\b(?:with|include|template|dig|pluck|merge\w*)\b/.test(action) ? 'handed' : 'other';
}

function scan(template: string, scope: string[], mentions: Mentions): void {
  const [head = '', ...pieces] = template.replace(COMMENT, '').split('{{');
  let under = LAST_KEY.exec(head.slice(-80))?.[1];
  for (const piece of pieces) {
    const [inside = '', after = ''] = piece.split('}}');
    // (.Values.a).b reads what .Values.a.b reads.
    const action = inside.replaceAll(').', '.');
    if (/^-?\s*end\b/.test(action)) under = undefined;
    const isCondition = /^-?\s*(?:if|else)\b/.test(action);
    for (const [, verb, chain = '', quoted = ''] of action.includes('.Values') ? action.matchAll(VALUES) : []) {
      const indexes = verb === 'index' || verb === 'get';
      const keys = [...keysOf(chain), ...(indexes ? (quoted.match(/(?<=\s")[^"]*/g) ?? []) : [])];
      const path = keys[0] === 'global' ? keys : [...scope, ...keys];
      mentions.references.push({
        path,
        use: useOf(action, verb, indexes && !quoted),
        under: isCondition ? undefined : under,
      });
    }
    for (const chain of action.match(CHAIN) ?? []) if (!chain.includes('.Values')) mentions.chains.push(keysOf(chain));
    if (/[^\s-]/.test(after)) under = LAST_KEY.exec(after.slice(-80))?.[1];
  }
}

/** A library's helpers read the values of the chart that includes them. */
function scopeOf(chart: Chart): string[] {
  const metadata = chart.files.get('Chart.yaml');
  return metadata && /^type: *["']?library/m.test(textOf(metadata)) ? chart.scope.slice(0, -1) : chart.scope;
}

const scanned = new WeakMap<ChartTree, Mentions>();

export function mentionsIn(tree: ChartTree): Mentions {
  const known = scanned.get(tree);
  if (known) return known;
  const mentions: Mentions = { references: [], chains: [] };
  for (const chart of tree.charts) {
    const scope = scopeOf(chart);
    for (const [name, file] of chart.files) {
      if (name.startsWith('templates/') && !name.endsWith('NOTES.txt')) scan(textOf(file), scope, mentions);
    }
  }
  mentions.chains = unique(mentions.chains.map((chain) => chain.join('.'))).map(keysOf);
  scanned.set(tree, mentions);
  return mentions;
}
