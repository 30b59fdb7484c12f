import { execFileSync } from 'node:child_process';
import fc from 'fast-check';
import { stringify } from 'yaml';
import { DEFAULT_LIMITS, parseLimits } from '../../../src/support/limits.ts';
import { wholeObject } from '../../../src/model/object.ts';
import { readHelmOutput, readObjects } from '../../../src/render/objects/read.ts';
import { parseYaml } from '../../../src/support/yaml/parse.ts';
import { lineOfPath, parseYamlTree } from '../../../src/support/yaml/tree.ts';
import { chartYaml, project } from '../../support/project.js';

const DIALECT = {
  'words for true and false': '[yes, No, ON, off, y, N, oN, "yes", True]',
  'words for nothing': '[~, null, Null, nil, ""]',
  'integers in other bases': '[0644, 0o644, 089, 0x1F, -0b11, 1_000, +1, 0x]',
  'floats, and a commit hash that looks like one': '[1.10, .5, 1., 12e4, 12e4567, 1_0.5, ., e5]',
  'times and dates': '[1:30, 2024-01-01]',
  'keys that are not strings': '{on: 1, n: 2, 010: 3, 1.10: 4}',
  'a repeated key': '{a: 1, a: 2}',
  'a merge after a key, and a key after a merge': '{base: &a {x: 1, z: 1}, use: {x: 0, <<: *a, z: 5}}',
  'a list of merges, and two merges': '[&a {x: 1}, &b {x: 2, w: 2}, {<<: [*a, *b]}, {<<: *a, <<: *b}]',
  'a quoted merge key': '{"<<": {a: 1}}',
  tags: '[!!str 5, !!int "5", !custom word]',
  'a key that JavaScript treats specially': '{__proto__: {a: 1}, constructor: 2}',
  'a string that goes on without indentation': "\n  a: \"one\ntwo\"\n  b: 'it''s\n  three'",
  'a list that goes on without indentation': '[\n"a]", # it\'s [\n{b: 1,\nc: don\'t}\n]',
  'a comment with no space before it': '"a"#b',
};

describe('YAML is read as Helm and Kubernetes read it', () => {
  let helmReads;
  beforeAll(() => {
    const files = Object.values(DIALECT).map((text, index) => [`${index}.yaml`, `value: ${text}\n`]);
    const { dir } = project({
      'Chart.yaml': chartYaml(),
      'templates/all.yaml': `{{ range until ${files.length} }}\n# = {{ $.Files.Get (print . ".yaml") | fromYaml | toJson }}{{ end }}\nkind: None`,
      ...Object.fromEntries(files),
    });
    const output = execFileSync('helm', ['template', dir], { encoding: 'utf8' });
    helmReads = [...output.matchAll(/^# = (.*)/gm)].map(([, json]) => JSON.parse(json));
  });

  test.each(Object.keys(DIALECT).map((name, index) => [name, index]))('%s', (name, index) => {
    const plain = (value) => JSON.parse(JSON.stringify(value));
    const text = `value: ${DIALECT[name]}\n`;
    expect(Object.keys(helmReads[index])).toEqual(['value']);
    expect(plain(parseYaml(text))).toEqual(helmReads[index]);
    expect(plain(parseYaml(`${text}anchor: &z 1\nalias: *z\n`).value)).toEqual(helmReads[index].value);
  });
});

test('the quick parser and the one for aliases agree on any document', () => {
  const style = fc.record({
    defaultStringType: fc.constantFrom('PLAIN', 'QUOTE_DOUBLE', 'QUOTE_SINGLE'),
    collectionStyle: fc.constantFrom('block', 'flow'),
    lineWidth: fc.constantFrom(20, 80),
  });
  const agree = (value, options) => {
    const text = stringify({ value }, options).replace(/^\{([^]*)\}\n$/, 'value: {$1}\n');
    expect(parseYaml(`anchor: &z 1\nalias: *z\n${text}`).value).toEqual(parseYaml(text).value);
  };
  fc.assert(fc.property(fc.jsonValue({ maxDepth: 3 }), style, agree), { seed: 8, numRuns: 500 });
});

describe('positions', () => {
  test('are those of the text as written, even where it had to be indented', () => {
    const text = 'a:\n  list: [\n1,\n2]\n  text: "x\ny"\nlast: here\n';
    const document = parseYamlTree(text);
    const sourceOf = (...path) => text.slice(...document.tree.getIn(path, true).range.slice(0, 2));
    expect([sourceOf('a', 'list', 1), sourceOf('a', 'text'), sourceOf('last')]).toEqual(['2', '"x\ny"', 'here']);
    expect([lineOfPath(document, ['a', 'list', 1]), lineOfPath(document, ['last'])]).toEqual([4, 7]);
  });

  test('count the empty documents around the one that is read', () => {
    const text = '---\n# licence\n---\na: &a 1\nb: *a\n---\n';
    expect([parseYaml(text), lineOfPath(parseYamlTree(text), ['b'])]).toEqual([{ a: 1, b: 1 }, 5]);
  });

  test('lead to the key that won, through merges', () => {
    const document = parseYamlTree('base: &a\n  x: 1\n  z: 1\nuse:\n  x: 0\n  <<: *a\n  z: 5\n');
    expect(['x', 'z', 'absent'].map((key) => lineOfPath(document, ['use', key]))).toEqual([2, 7, 4]);
  });
});

function refusalOf(read) {
  try {
    read();
  } catch ({ name, message, location }) {
    return { name, message, line: location?.line };
  }
}

const bomb = (levels) =>
  Array.from({ length: levels }, (_, n) => `a${n}: &a${n} [${Array(9).fill(n ? `*a${n - 1}` : 'lol')}]`).join('\n');

describe('a refusal has a line and a remedy', () => {
  const chain = Array.from({ length: 300 }, (_, n) => `a${n}: &a${n} [${n ? `*a${n - 1}` : ''}]`).join('\n');
  test.each([
    ['bad indentation', 'a: 1\nb: c: d\n', 2, 'not valid YAML'],
    ['a quote that never closes', 'a: "x\nb: 1\n', 1, 'not valid YAML'],
    ['a second document', 'a: 1\n---\nb: 1\n', 2, 'second YAML document'],
    ['an alias without an anchor', 'a: 1\nb: *c\n', 2, 'no anchor'],
    ['an alias inside its own anchor', 'a: &a [*a]\n', 1, 'no anchor'],
    ['an alias bomb', bomb(12), 7, '--limit alias-mib='],
    ['deep nesting', `a: 1\nb: ${'['.repeat(100_000)}`, 2, '--limit yaml-depth='],
    ['deep nesting behind an alias', `a: &a 1\nb: *a\nc: ${'['.repeat(100_000)}`, 3, '--limit yaml-depth='],
    ['deep nesting made of aliases', chain, 201, '--limit yaml-depth='],
    ['a huge document', `a: ${'x'.repeat(17 << 20)}`, 1, '--limit document-mib='],
    ['a large document with a fault', `a: ${'x'.repeat(3 << 20)}\nb: c: d`, 2, '--limit document-mib='],
  ])('%s', (_, text, line, words) => {
    const refusal = refusalOf(() => parseYaml(text, { file: 'f.yaml' }));
    expect(refusal).toEqual({ name: 'InputError', line, message: expect.stringContaining(words) });
  });

  test('the documents of a stream share the allowance for aliases, which can be raised', () => {
    const stream = `kind: A\n${bomb(6)}\n---\n`.repeat(10);
    expect(refusalOf(() => readObjects(stream, 'default', 'f.yaml')).message).toContain('alias-mib');
    expect(readObjects(stream, 'default', 'f.yaml', parseLimits(['alias-mib=100']))).toHaveLength(10);
  });
});

describe('a stream', () => {
  const pod = (name) => `apiVersion: v1\nkind: Pod\nmetadata: {name: ${name}}\n`;
  const json = (name) => JSON.stringify({ apiVersion: 'v1', kind: 'Pod', metadata: { name } }, null, '\t');
  const namesAndLines = (stream) =>
    readObjects(stream, 'default', 'f.yaml').map(({ reference, line }) => `${reference.name}:${line}`);

  test.each([
    ['with empty and comment-only documents', `---\n# none\n---\n---\n${pod('a')}---\nnull\n---`, ['a:5']],
    ['with CRLF', `${pod('a')}---\n${pod('b')}`.replaceAll('\n', '\r\n'), ['a:1', 'b:5']],
    ['with a comment on the separator', `${pod('a')}--- # next\n${pod('b')}`, ['a:1', 'b:5']],
    ['with directives and end markers', `%YAML 1.1\n---\n${pod('a')}...\n---\n${pod('b')}...`, ['a:3', 'b:8']],
    ['with content on the separator', `${pod('a')}--- {kind: Pod, metadata: {name: b}}\n`, ['a:1', 'b:4']],
    ['with dashes inside a string', `${pod('a')}data: |\n  ---\n  kind: Job\n`, ['a:1']],
    ['joined from files that each had a byte order mark', `${pod('a')}\uFEFF---\n${pod('b')}`, ['a:1', 'b:5']],
    ['of JSON objects in a row', `${json('a')}\n${json('b')}\n`, ['a:1', 'b:8']],
    ['of JSON objects between separators', `${json('a')}\n---\n${json('b')}\n`, ['a:1', 'b:9']],
    [
      'with a number for a name, or a generated one',
      `${pod(7)}---\nkind: Job\nmetadata: {generateName: j-}`,
      ['7:1', 'j-:5'],
    ],
  ])('%s', (_, stream, expected) => expect(namesAndLines(stream)).toEqual(expected));

  test('gives the items of nested and typed lists', () => {
    const list = 'kind: List\nitems:\n- null\n- {apiVersion: v1, kind: PodList, items: [{metadata: {name: a}}]}\n';
    expect(readObjects(list, 'apps', 'f.yaml')).toMatchObject([
      {
        reference: { apiVersion: 'v1', kind: 'Pod', namespace: 'apps', name: 'a' },
        pathInDocument: ['items', 1, 'items', 0],
      },
    ]);
  });

  test('puts a fault on the line of the file', () => {
    expect(refusalOf(() => namesAndLines(`${pod('a')}---\na: 1\nb: c: d\n`)).line).toBe(6);
  });

  test.each([
    ['plain', 'data:\n  a: b\nmetadata:\n  name: b\n'],
    ['with an alias into its body', 'data:\n  a: &name b\nmetadata:\n  name: *name\n'],
  ])('from Helm keeps the head of a bulky object, %s, and has its body on request', (_, rest) => {
    const text = `---\n# Source: c/templates/a.yaml\napiVersion: v1\nkind: ConfigMap\n${rest}`;
    const [rendered] = readHelmOutput(text, 'default', DEFAULT_LIMITS);
    expect(rendered.object).toEqual({ apiVersion: 'v1', kind: 'ConfigMap', metadata: { name: 'b' } });
    expect(rendered.template).toBe('c/templates/a.yaml');
    expect(wholeObject(rendered).data).toEqual({ a: 'b' });
  });
});
