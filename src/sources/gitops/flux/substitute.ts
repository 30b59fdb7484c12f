// The variables of a Kustomization's postBuild, in the forms of the shell that Flux knows.
import { unknownValue } from '../../../model/unknown.ts';
import { InputError } from '../../../support/errors.ts';
import { howToRaise, type Limits, MIB } from '../../../support/limits.ts';
import { matchesText } from '../../declared/globs.ts';

export interface Variables {
  values: ReadonlyMap<string, string>;
  /** A ConfigMap or Secret that is not in the repository may set any other, so a default proves nothing. */
  isOpen: boolean;
}

const OPENING = /\$\{(#?)(\w+)(:?[-=]|:[?+]|:|\^\^?|,,?|##?|%%?|\/[/#%]?|(?=\}))/y;
const DEEPEST = 20;
/** Trimming tries every length, so a longer value is left unknown. */
const LONGEST_TRIMMED = 512;

function trimmed(value: string, operator: string, pattern: string): string {
  if (value.length > LONGEST_TRIMMED) return unknownValue('trimmed');
  const lengths = Array.from({ length: value.length }, (_, index) => index + 1);
  const split = (length: number) =>
    operator.startsWith('#')
      ? [value.slice(0, length), value.slice(length)]
      : [value.slice(value.length - length), value.slice(0, value.length - length)];
  const inOrder = operator.length === 2 ? lengths.reverse() : lengths;
  const length = inOrder.find((one) => matchesText(pattern, split(one)[0] ?? ''));
  return length === undefined ? value : (split(length)[1] ?? '');
}

function replaced(value: string, operator: string, argument: string): string {
  const [old = '', ...rest] = argument.split(/(?<!\\)\//).map((part) => part.replaceAll('\\/', '/'));
  const replacement = rest.join('/');
  if (operator === '/#') return value.startsWith(old) ? replacement + value.slice(old.length) : value;
  if (operator === '/%') return value.endsWith(old) ? value.slice(0, value.length - old.length) + replacement : value;
  return operator === '//' && old !== '' ? value.split(old).join(replacement) : value.replace(old, () => replacement);
}

function applied(value: string, operator: string, argument: string): string {
  if (operator === '') return value;
  if (/[-=?+]/.test(operator)) return value || argument;
  if (/[#%]/.test(operator.charAt(0))) return trimmed(value, operator, argument);
  if (operator.startsWith('/')) return replaced(value, operator, argument);
  if (operator === ':') {
    const [start = 0, length] = argument.split(':').map(Number);
    return [start, length].some(Number.isNaN) ? value : value.slice(start).slice(0, length);
  }
  const end = operator.length === 2 ? value.length : 1;
  const head = value.slice(0, end);
  return (operator.startsWith('^') ? head.toUpperCase() : head.toLowerCase()) + value.slice(end);
}

/** The text with its variables filled in. One that nothing sets is unknown: Flux empties or refuses it, by version. */
export function substitute(text: string, { values, isOpen }: Variables, limits: Limits): string {
  const special = /[$}]/g;
  let position = 0;
  let written = 0;

  const variable = (depth: number): string => {
    OPENING.lastIndex = position;
    const [opening, counts, name = '', operator = ''] = OPENING.exec(text) ?? [];
    if (!opening) return text.charAt(position++);
    if (depth > DEEPEST) throw new InputError(`Variables nest more than ${DEEPEST} deep here. Simplify them.`);
    position += opening.length;
    const argument = upToBrace(depth + 1);
    const value = values.get(name) ?? (!isOpen && /[-=?+]/.test(operator) ? '' : undefined);
    if (value === undefined) return unknownValue(name);
    const result = counts ? String(value.length) : applied(value, operator, argument);
    if ((written += result.length) <= limits['document-mib'] * MIB) return result;
    throw new InputError(
      `Its variables expand to more than ${limits['document-mib']} MiB. ${howToRaise('document-mib', limits)}`,
    );
  };

  const upToBrace = (depth: number): string => {
    let result = '';
    for (;;) {
      special.lastIndex = position;
      const next = special.exec(text)?.index ?? text.length;
      result += text.slice(position, next);
      position = next;
      if (next === text.length) return result;
      if (text[next] === '}') {
        position++;
        if (depth > 0) return result;
        result += '}';
      } else if (text[next + 1] === '$') {
        position += 2;
        result += '$';
      } else result += variable(depth);
    }
  };

  return upToBrace(0);
}
