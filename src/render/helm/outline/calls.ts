// Rewrites calls into the few that terms are made of, so that a value can be followed through them.
import { chunk } from 'es-toolkit';
import { applyFunction } from './functions.ts';
import { call, constant, fieldOf, mapping, type Term, UNKNOWN_TERM } from './terms.ts';

function keyOf(term: Term | undefined): string | number | undefined {
  const value = term?.is === 'constant' ? term.value : undefined;
  return typeof value === 'string' || typeof value === 'number' ? value : undefined;
}

function indexed(collection: Term, keys: Term[]): Term {
  return keys.reduce((outer, term) => {
    const key = keyOf(term);
    return key === undefined ? call('index', outer, term) : fieldOf(outer, key);
  }, collection);
}

function isEmptyLiteral(term: Term): boolean {
  return term.is === 'mapping'
    ? term.entries.size === 0
    : term.is === 'call' && term.name === 'list' && term.args.length === 0;
}

/** The earliest wins. */
function merged(terms: Term[]): Term {
  const filled = terms.filter((term) => !isEmptyLiteral(term));
  if (filled.every((term) => term.is === 'mapping'))
    return mapping(filled.toReversed().flatMap(({ entries }) => [...entries]));
  return filled.length === 1 && filled[0] ? filled[0] : call('merge', ...filled);
}

function firstSet(terms: Term[]): Term {
  const [first = UNKNOWN_TERM, second] = terms;
  return !second || (terms.length === 2 && isEmptyLiteral(second)) ? first : call('or', ...terms);
}

/** YAML that is printed and read back is what it was. */
function readBack(term: Term): Term {
  const [inner] = term.is === 'call' && /^(?:toYaml|toJson|tpl)$/.test(term.name) ? term.args : [];
  return inner ? readBack(inner) : term;
}

export function termOfCall(function_: string, args: Term[]): Term {
  const name = function_.replace(/^must(.)/, (_, letter: string) => letter.toLowerCase());
  const [first = UNKNOWN_TERM, ...rest] = args;
  switch (name) {
    case 'dict':
      return mapping(chunk(args, 2).map(([key, value = UNKNOWN_TERM]) => [String(keyOf(key)), value]));
    case 'deepCopy':
    case 'omit':
    case 'pick':
      return first.is === 'mapping' ? mapping(first.entries) : first;
    case 'fromYaml':
    case 'fromJson':
      return readBack(first) === first ? call(name, first) : readBack(first);
    case 'index':
    case 'get':
      return indexed(first, rest);
    case 'dig': {
      const found = indexed(args.at(-1) ?? UNKNOWN_TERM, args.slice(0, -2));
      return call('ternary', args.at(-2) ?? UNKNOWN_TERM, found, call('kindIs', constant('invalid'), found));
    }
    case 'hasKey':
      return first.is === 'value' ? call('ne', indexed(first, rest), constant(undefined)) : call(name, ...args);
    case 'default':
      return firstSet(args.toReversed());
    case 'coalesce':
    case 'any':
      return firstSet(args);
    case 'all':
      return call('and', ...args);
    case 'empty':
      return call('not', first);
    case 'merge':
      return merged(args);
    case 'mergeOverwrite':
      return merged(args.toReversed());
    case 'tuple':
      return call('list', ...args);
  }
  // Such as the name of a helper that is put together from the chart's.
  const constants = args.flatMap((arg) => (arg.is === 'constant' ? [arg.value] : []));
  const folded = constants.length === args.length && applyFunction(name, constants);
  return typeof folded === 'string' ? constant(folded) : call(name, ...args);
}
