import fc from 'fast-check';
import { Document, visit } from 'yaml';
import { decodeForEditing } from '../../../../src/support/text.ts';
import { YamlEditor } from '../../../../src/support/yaml/edit/edit.ts';
import { applySplices, editsOf } from '../../../../src/support/yaml/edit/splices.ts';
import { parseYaml } from '../../../../src/support/yaml/parse.ts';

const keys = (path) => path.split('.');
const set = (path, value) => ({ op: 'set', path: keys(path), value });
const remove = (path) => ({ op: 'delete', path: keys(path) });
const append = (path, ...items) => ({ op: 'append', path: keys(path), items });
const edited = (text, changes) => applySplices(text, new YamlEditor(text).splices(changes));

function withEdits(text, edits) {
  const lines = text.split(/\r?\n/);
  for (const { line, endLine, text: replacement } of edits.toReversed()) {
    lines.splice(line - 1, endLine - line + 1, ...(replacement === '' ? [] : replacement.split('\n')));
  }
  return lines.join('\n');
}

test.each([
  ['a scalar keeps its comment', 'a: x  # why\nb: 1\n', [set('a', 'z')], 'a: z  # why\nb: 1\n'],
  ['a scalar keeps its quotes', `a: 'x'\nb: "x"\n`, [set('a', 'z'), set('b', 'z')], `a: 'z'\nb: "z"\n`],
  ['a string that reads as a boolean is quoted', 'a: x\n', [set('a', 'yes')], 'a: "yes"\n'],
  ['an equal value is left as it is spelled', 'a:   "x"\n', [set('a', 'x')], 'a:   "x"\n'],
  ['a new key follows its siblings', 'a:\n  b: 1\n\n# c\nc: 2\n', [set('a.d', 3)], 'a:\n  b: 1\n  d: 3\n\n# c\nc: 2\n'],
  [
    'a new key joins its example',
    'a: 1\n\n# Why\n# b: []\nc: 2\n',
    [append('b', 3)],
    'a: 1\n\n# Why\nb:\n  - 3\n# b: []\nc: 2\n',
  ],
  [
    'a new key follows its like',
    'a: 1\n# - x\n\nc: 2\n',
    [{ ...set('b', 3), beside: ['a'] }],
    'a: 1\n# - x\nb: 3\n\nc: 2\n',
  ],
  [
    'but not the next key’s comment',
    'a: 1\n# c\n# d\nc: 2\n',
    [{ ...set('b', 3), beside: ['a'] }],
    'a: 1\nb: 3\n# c\n# d\nc: 2\n',
  ],
  ['a sentence is no example', 'a: 1\n# b: see c\nc: 2\n', [set('b', 3)], 'a: 1\n# b: see c\nc: 2\nb: 3\n'],
  ['nor is a deeper key', 'a:\n  c: 1\n  # b: []\nd: 2\n', [set('b', 3)], 'a:\n  c: 1\n  # b: []\nd: 2\nb: 3\n'],
  ['a new key at the top is spaced like the last', 'a: 1\n\nb: 2\n', [set('c', 3)], 'a: 1\n\nb: 2\n\nc: 3\n'],
  ['a missing parent is made once', 'a: 1\n', [set('b.c', 1), set('b.d', 2)], 'a: 1\nb:\n  c: 1\n  d: 2\n'],
  ['the indentation is the file’s', 'a:\n    b: 1\n', [set('c.d', 1)], 'a:\n    b: 1\nc:\n    d: 1\n'],
  ['{} opens into a block', 'a: {} # why\nb: 1\n', [set('a.c', 'x')], 'a: # why\n  c: x\nb: 1\n'],
  ['[] opens into a block', 'a: []\n# - old\n', [append('a', { k: 1, v: 2 })], 'a:\n  - k: 1\n    v: 2\n# - old\n'],
  ['a key with no value gets one', 'a: # why\nb:\n', [set('a', 1), append('b', 2)], 'a: 1 # why\nb:\n  - 2\n'],
  ['a list keeps the column of its dashes', 'a:\n- x\nb: 1\n', [append('a', 'z')], 'a:\n- x\n- z\nb: 1\n'],
  ['a flow list stays one', 'a: [x] # why\n', [append('a', { k: 'v' })], 'a: [x, {k: v}] # why\n'],
  ['a deleted key takes its comment', 'a: 1\n# b\nb:\n  c: 1\n# d\nd: 2\n', [remove('b')], 'a: 1\n# d\nd: 2\n'],
  ['a deleted item takes its comment', 'a:\n  # x\n  - x # too\n  - z\n', [remove('a.0')], 'a:\n  - z\n'],
  ['the comment that heads a file stays', '# Mine\na: 1\nb: 2\n', [remove('a')], '# Mine\nb: 2\n'],
  ['an entry that is commented out stays', 'a: 1\n# c: 3\n# Why\nb: 2\n', [remove('b')], 'a: 1\n# c: 3\n'],
  ['an emptied map is {}, never null', 'a: # why\n  # b\n  b: 1\nc: 1\n', [remove('a.b')], 'a: {} # why\nc: 1\n'],
  ['an anchor below its key stays', 'a:\n  &x {}\nb: *x\n', [set('a.c', 1), set('b.c', 1)], 'a: &x\n  c: 1\nb: *x\n'],
  ['so does one inside a deleted entry', 'a: 1\nb:\n  # c: 3\n  d: 4 # e: 5\n', [remove('b')], 'a: 1\n# c: 3\n'],
  ['a text takes in no comment', 'a:\n  b: 1\n     # c\n', [set('a', { d: 'x\n' })], 'a:\n  d: "x\\n"\n     # c\n'],
  ['an emptied list is []', 'a:\n  - x\n', [remove('a.0')], 'a: []\n'],
  ['the key beside a dash makes room', 'a:\n  - b: 1\n    c: 2\n', [remove('a.0.b')], 'a:\n  - c: 2\n'],
  ['every copy of a duplicate key goes', 'a: 1\nb: 2\na: 3\n', [remove('a')], 'b: 2\n'],
  ['the last of duplicate keys is set', 'a: 1\na: 3\n', [set('a', 4)], 'a: 1\na: 4\n'],
  ['a flow entry takes its comma', 'a: {b: 1, c: 2, d: 3}\n', [remove('a.b'), remove('a.d')], 'a: {c: 2}\n'],
  ['a comment in a flow map stays', 'a: {\n  b: 1, # b\n  c: 2\n}\n', [remove('a.c')], 'a: {\n  b: 1 # b\n}\n'],
  ['deleting what is absent does nothing', 'a: 1\n', [remove('b.c')], 'a: 1\n'],
  ['a block scalar stays whole', 'a: |+\n  x\n\n', [set('b', 1)], 'a: |+\n  x\n\nb: 1\n'],
  [
    'a literal block stays one',
    'a: | # why\r\n   x\r\n\r\nb: 1\r\n',
    [set('a', 'x\nz\n')],
    'a: | # why\r\n   x\r\n   z\r\n\r\nb: 1\r\n',
  ],
  ['an alias is expanded, not followed', 'a: &t [x]\nb: *t\n', [append('b', 'z')], 'a: &t [x]\nb:\n  - x\n  - z\n'],
  ['an alias keeps its value', 'a: &t\n  b: 1\nc: *t\n', [remove('a.b')], 'a: &t {}\nc:\n  b: 1\n'],
  ['an alias outlives its anchor', 'a:\n  b: &t x\nc: [*t]\n', [remove('a.b')], 'a: {}\nc: [x]\n'],
  ['an alias that is to change alike stays', 'a: &t x\nb: *t\n', [set('a', 'z'), set('b', 'z')], 'a: &t z\nb: *t\n'],
  [
    'a merge keeps what it took',
    'a: &t {k: 1, l: 2}\nb:\n  <<: *t\n',
    [set('a.k', 3)],
    'a: &t {k: 3, l: 2}\nb:\n  <<: *t\n  k: 1\n',
  ],
  [
    'a merge gains no key',
    'a: &t {k: 1}\nb:\n  <<: *t\n',
    [set('a.l', 2)],
    'a: &t {k: 1, l: 2}\nb:\n  <<:\n    k: 1\n',
  ],
  ['a comment in an empty list stays', 'a: [\n  # why\n  ]\n', [append('a', 'x')], '# why\na:\n  - x\n'],
  [
    'the comments in a deleted entry go',
    'a:\n  b: # one\n    # two\n    c: "# no" # three\n  d: 1\n',
    [remove('a.b')],
    'a:\n  d: 1\n',
  ],
  ['a final text gains no line break', 'a: 1\n# b\nb: |\n  x', [set('c', 2)], 'a: 1\nc: 2\n# b\nb: |\n  x'],
  ['a new key goes below an example', 'a: {}\n  # b: 1\n# c\n', [set('d', 2)], 'a: {}\n  # b: 1\n# c\nd: 2\n'],
  ['new lines of text are a literal block', 'a: 1', [set('b', 'x\n z\n')], 'a: 1\nb: |\n  x\n   z\n'],
  [
    'a new key with a comment is spaced like its sibling',
    'a: 1\n\n# b\nb: 2\n',
    [{ ...set('c', []), comment: ['# why'] }],
    'a: 1\n\n# b\nb: 2\n\n# why\nc: []\n',
  ],
  [
    'a merged key is overridden with what it held',
    'a: &t {l: [x]}\nb:\n  <<: *t\n',
    [append('b.l', 'z')],
    'a: &t {l: [x]}\nb:\n  <<: *t\n  l:\n    - x\n    - z\n',
  ],
  ['CRLF is kept', 'a: []\r\nb: 1\r\n', [append('a', 'x')], 'a:\r\n  - x\r\nb: 1\r\n'],
  ['no final line break is added', 'a: 1', [set('b', 2)], 'a: 1\nb: 2'],
  ['an empty file gets its first key', '', [set('a.b', 1)], 'a:\n  b: 1\n'],
  ['a file of comments keeps them', '---\n# none\n', [set('a', 1)], '---\n# none\na: 1\n'],
  ['JSON stays JSON', '{\n\t"a": 1\n}\n', [append('b', { k: 'v' })], '{\n\t"a": 1,\n\t"b": [{"k": "v"}]\n}\n'],
])('%s', (_, before, changes, after) => {
  expect(edited(before, changes)).toBe(after);
});

test('an addition is an edit of the line before it, so that it can be a suggestion', () => {
  const text = 'a: 1\r\nb: 2\r\n';
  expect(editsOf('f', text, new YamlEditor(text).splices([set('c', 3)]))).toEqual([
    { file: 'f', line: 2, endLine: 2, text: 'b: 2\nc: 3' },
  ]);
});

describe('on any document', () => {
  const key = fc.constantFrom('a', 'b', 'c', 'on', 'k8s.io/arch', 'two words');
  const scalar = fc.constantFrom('x', 'no', '', '1.0', 'a: b', 'é, #', 'two\nlines', 'ends\n', 7, true, null);
  const { value } = fc.letrec((tie) => ({
    value: fc.oneof({ maxDepth: 3 }, scalar, fc.array(tie('value'), { maxLength: 3 }), tie('map')),
    map: fc.dictionary(key, tie('value'), { maxKeys: 3, noNullPrototype: true }),
  }));
  const plain = fc.dictionary(key, value, { minKeys: 1, noNullPrototype: true });
  // A collection that occurs twice is written with an anchor and an alias.
  const data = fc.oneof(
    plain,
    plain.map((root) => ({ ...root, again: Object.values(root)[0] })),
  );

  function spell(root, { json, crlf, indent, indentSeq, dice }) {
    if (json) return JSON.stringify(root, null, indent - 2);
    const document = new Document(root, { version: '1.1' });
    let turn = 0;
    const roll = () => dice[turn++ % dice.length];
    visit(document, {
      Collection: (_, node) => void (node.flow = roll() === 0),
      Scalar(role, node) {
        if (roll() === 0) node[role === 'key' ? 'commentBefore' : 'comment'] = ' note';
      },
    });
    return document.toString({ indent, indentSeq, directives: false }).replaceAll('\n', crlf ? '\r\n' : '\n');
  }

  /** Changes at most one thing on each branch, and returns what the value should become. */
  function changeSome(node, path, draw, changes) {
    const choice = path.length === 0 ? 9 : draw(fc.nat, 9);
    if (choice === 0) return void changes.push({ op: 'delete', path });
    if (choice === 1) {
      changes.push({ op: 'set', path, value: draw(() => value) });
      return changes.at(-1).value;
    }
    if (typeof node !== 'object' || node === null) return node;
    const entries = Object.entries(node)
      .map(([name, item]) => [name, changeSome(item, [...path, name], draw, changes)])
      .filter(([, item]) => item !== undefined);
    if (choice > 6) {
      const item = draw(() => value);
      entries.push(['new', item]);
      changes.push(
        Array.isArray(node)
          ? { op: 'append', path, items: [item] }
          : { op: 'set', path: [...path, 'new'], value: item },
      );
    }
    return Array.isArray(node) ? entries.map(([, item]) => item) : Object.fromEntries(entries);
  }

  const style = fc.record({
    json: fc.nat(4).map((side) => side === 0),
    crlf: fc.boolean(),
    indent: fc.constantFrom(2, 4),
    indentSeq: fc.boolean(),
    dice: fc.array(fc.nat(4), { minLength: 7 }),
  });

  test('the text says what was asked, and its edits say the same', () => {
    const property = fc.property(data, style, fc.gen(), fc.context(), (root, how, draw, log) => {
      const text = spell(root, how);
      const changes = [];
      const wanted = changeSome(root, [], draw, changes);
      fc.pre(reads(text, root));
      const splices = new YamlEditor(text).splices(changes);
      const result = applySplices(text, splices);
      log.log(`${text}\n${JSON.stringify(changes)}\n${result}`);
      expect((how.json ? JSON.parse : parseYaml)(result)).toEqual(wanted);
      expect(parseYaml(withEdits(text, editsOf('f', text, splices)))).toEqual(wanted);
      if (!changes.some(({ op }) => op === 'delete')) expect(result.match(/# note/g)).toEqual(text.match(/# note/g));
      if (how.crlf && text.includes('\r\n')) expect(result).not.toMatch(/[^\r]\n/);
    });
    fc.assert(property, { numRuns: 1000, seed: 1 });
  });

  /** The library cannot read back every placing of comments that it writes. */
  function reads(text, root) {
    try {
      return JSON.stringify(parseYaml(text)) === JSON.stringify(root);
    } catch {
      return false;
    }
  }
});

test.each([
  ['UTF-8', (text) => Buffer.from(text)],
  ['UTF-8 with a mark', (text) => Buffer.from(`\uFEFF${text}`)],
  ['UTF-16 with a mark', (text) => Buffer.from(`\uFEFF${text}`, 'utf16le')],
  ['UTF-16 without one', (text) => Buffer.from(text, 'utf16le')],
  ['big-endian UTF-16', (text) => Buffer.from(`\uFEFF${text}`, 'utf16le').swap16()],
  ['Latin-1', (text) => Buffer.from(text, 'latin1')],
])('a file in %s is written back in it', (_, bytesOf) => {
  const { text, encode } = decodeForEditing(bytesOf('a: 1 # café\n'));
  expect(encode(edited(text, [set('a', 2)]))).toEqual(bytesOf('a: 2 # café\n'));
});
