import { uniq } from 'es-toolkit';
import type { Chart, Mentions, ValueReference } from '../../model/chart.ts';
import { actionsIn, templatesOf } from './template.ts';

const VALUES =
  /(?:\b(index|get|tpl|toYaml|toJson)[\s(]+)?(?:\$\w*)?(?:\.\w+)*?\.Values\b((?:\.\w+)*)((?:\s+"[^"]*")*)/g;
const CHAIN = /(?:\.\w+)+|"\w+"/g;
const LAST_KEY = /(\w+):\s*(?:- *)?$/;

const keysOf = (chain: string) => chain.match(/\w+/g) ?? [];

function useOf(action: string, verb: string | undefined, isIndexedByVariable: boolean): ValueReference['use'] {
  if (action.startsWith('range') || isIndexedByVariable) return 'iterated';
  if (verb === 'tpl') return 'text';
  if (verb?.startsWith('to')) return 'printed';
  return /:=|\b(?:with|include|template|dig|pluck|merge\w*)\b/.test(action) ? 'handed' : 'other';
}

function scan(template: string, scope: string[], mentions: Mentions): void {
  let under: string | undefined;
  let literal = '';
  let position = 0;
  for (const { start, end, code, keyword } of actionsIn(template)) {
    literal += template.slice(position, start);
    position = end;
    if (code === '') continue;
    if (/[^\s-]/.test(literal)) under = LAST_KEY.exec(literal.slice(-80))?.[1];
    literal = '';
    if (keyword === 'end') under = undefined;
    // (.Values.a).b reads what .Values.a.b reads.
    const action = code.replaceAll(').', '.');
    for (const [, verb, chain = '', quoted = ''] of action.includes('.Values') ? action.matchAll(VALUES) : []) {
      const indexes = verb === 'index' || verb === 'get';
      const keys = [...keysOf(chain), ...(indexes ? (quoted.match(/(?<=\s")[^"]*/g) ?? []) : [])];
      mentions.references.push({
        path: keys[0] === 'global' ? keys : [...scope, ...keys],
        use: useOf(action, verb, indexes && !quoted),
        under: keyword === 'if' || keyword === 'else' ? undefined : under,
      });
    }
    for (const chain of action.match(CHAIN) ?? []) if (!chain.includes('.Values')) mentions.chains.push(keysOf(chain));
  }
}

export function readMentions(charts: Chart[]): Mentions {
  const mentions: Mentions = { references: [], chains: [] };
  for (const chart of charts) {
    // A library's helpers read the values of the chart that includes them.
    const scope = chart.isLibrary ? chart.scope.slice(0, -1) : chart.scope;
    for (const [, file] of templatesOf(chart)) scan(file.text(), scope, mentions);
  }
  return { ...mentions, chains: uniq(mentions.chains.map((chain) => chain.join('.'))).map(keysOf) };
}
