import fc from 'fast-check';
import { EFFECTS, formatTaint, parseTaint } from '../../../../src/config/profile/spelling.ts';
import { InputError } from '../../../../src/support/errors.ts';

const SEEDED = { seed: 1, numRuns: 500 };

const name = fc.stringMatching(/^[a-zA-Z0-9]([a-zA-Z0-9_.-]{0,61}[a-zA-Z0-9])?$/);
const domain = fc.stringMatching(/^[a-z0-9]{1,9}(\.[a-z0-9]{1,9}){0,3}$/);
const taint = fc.record({
  key: fc.oneof(
    name,
    fc.tuple(domain, name).map((parts) => parts.join('/')),
  ),
  value: fc.oneof(fc.constant(''), name),
  effect: fc.constantFrom(...EFFECTS),
});

test('a taint that is written out reads back the same', () => {
  fc.assert(
    fc.property(taint, (given) => void expect(parseTaint(formatTaint(given))).toEqual(given)),
    SEEDED,
  );
});

test('an equals sign with no value, spaces around, and the spelling of the effect change nothing', () => {
  fc.assert(
    fc.property(taint, (given) => {
      const shouted = given.effect.replace(/\B[A-Z]/g, '_$&').toUpperCase();
      expect(parseTaint(` ${given.key}=${given.value}:${shouted} `)).toEqual(given);
    }),
    SEEDED,
  );
});

test('a stray separator or space inside a taint is refused, never absorbed', () => {
  fc.assert(
    fc.property(taint, fc.constantFrom(':', ' ', ',', '==', '\n'), fc.nat(), (given, stray, position) => {
      const text = formatTaint(given);
      const at = 1 + (position % (text.length - 1));
      expect(() => parseTaint(text.slice(0, at) + stray + text.slice(at))).toThrow(InputError);
    }),
    SEEDED,
  );
});

test.each([
  '',
  'key',
  'key=value',
  ':NoSchedule',
  '=value:NoSchedule',
  'a/b/c:NoSchedule',
  `${'k'.repeat(64)}:NoExecute`,
])('"%s" is no taint', (text) => expect(() => parseTaint(text)).toThrow(InputError));
