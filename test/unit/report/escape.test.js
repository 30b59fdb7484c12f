import fc from 'fast-check';
import { marked } from 'marked';
import { SaxesParser } from 'saxes';
import { fenced, jsonText, markdownText, plainText } from '../../../src/report/escape.ts';
import { formatFailures, formatOutcome, FORMATS } from '../../../src/report/print.ts';
import { commandsIn } from '../../support/commands.js';
import { finding, fix, object, outcome, placement } from '../../support/outcomes.js';

const PIECES = [
  ...['\n', '\r', '\r\n', ' ', '\t', '\u00a0', '\u0085', '\u2028', '\0', '\ud800', '\uffff', ':', '#', '[', 'a'],
  ...['::error::x', '##[error]x', '\x1b[2J', '\x1b]0;title\x07', '\x9b', '\u202e', '\u2066', '%0A'],
  ...['<img src=x>', '</details>', '<!--', ']]>', '&amp;', '"', '|', '\\', '```', '~~~', '*', '_', '$', '- ', '1. '],
  ...['[a](b)', '![a](b)', '@someone', '#12', 'GH-12', 'https://example.com', 'www.example.com', ':smile:'],
];
const pieces = fc.array(fc.constantFrom(...PIECES), { maxLength: 8 }).map((parts) => parts.join(''));
const UNPRINTABLE = /(?![\t\n])[\p{Cc}\p{Cs}\p{Zl}\p{Bidi_Control}]/u;

/** A run in which `text` is everything that a chart can choose. */
function everywhere(text) {
  const named = { source: text, profile: text, object: object(text, { kind: text, namespace: text }) };
  const location = { file: 'chart/values.yaml', line: 1 };
  const own = finding({
    ...named,
    message: `${text}\n${text}`,
    scenarios: [text],
    label: text,
    location,
    related: [{ file: `x${text.replaceAll('\0', '')}`, message: text }],
    fix: { ...fix({ line: 1, text }), description: text },
  });
  return outcome({
    files: { 'chart/values.yaml': text },
    profiles: [text],
    sources: [{ name: text, checked: true }],
    findings: [own, { ...own, location: undefined, image: text }],
    placements: [placement({ ...named, part: text })],
    failures: [{ source: text, message: text }],
    notes: [{ message: text }],
    ignored: [{ ...own, reason: text }],
    changes: [{ ...named, after: 'fits' }],
  });
}

const forAnyText = (check) =>
  fc.assert(fc.asyncProperty(pieces, check), { numRuns: 40, examples: [[PIECES.join('')], [PIECES.join('\n')]] });
const printed = (text, format) => formatOutcome(everywhere(text), format, { color: false });

test.each(FORMATS)('no text of a chart drives a terminal or a workflow through the %s format', (format) =>
  forAnyText(async (text) => {
    const output = (await printed(text, format)) + formatFailures(everywhere(text));
    expect(output).not.toMatch(UNPRINTABLE);
    const titles = commandsIn(output).map(({ title }) => title);
    expect(titles).toEqual(format === 'github' ? ['arch-lint could not check this', 'arch-lint: arch-mismatch'] : []);
  }),
);

test('no text of a chart breaks the XML', () =>
  forAnyText(async (text) => {
    const tags = new Set();
    const parser = new SaxesParser();
    parser.on('opentag', ({ name }) => tags.add(name));
    parser.write(await printed(text, 'junit')).close();
    expect([...tags]).toEqual(['testsuites', 'testsuite', 'testcase', 'failure', 'system-out', 'error']);
  }));

test('no text of a chart adds an element, a cell or a mention to the Markdown', async () => {
  const html = async (text) => marked.parse(await printed(`a${text}`, 'markdown'));
  const frame = (page) => page.match(/<\/?(?!li|ul|p>|pre|code|span)[\w!]+/g);
  const harmless = frame(await html(''));
  await forAnyText(async (text) => {
    const page = await html(text);
    expect(frame(page)).toEqual(harmless);
    expect(page.replace(/<pre>.*?<\/pre>/gs, '')).not.toMatch(/@\w|(?<!&)#\d|GH-\d|:smile:|\$(?!<\/span>)/);
  });
});

test.each(['# a', '- a', '+ a', '1. a', '> a', '    a', '---', '===', '*a*', '`a`'])('%j stays a paragraph', (text) => {
  expect(marked.parse(markdownText(text))).toMatch(/^<p>[^<]+<\/p>\n$/);
});

test('a fence outlasts every run of backticks in it', () => {
  const content = 'a\n```\n`````\nb';
  expect([...marked.lexer(fenced('suggestion', content))]).toMatchObject([{ type: 'code', text: content }]);
});

test('JSON keeps every value', () =>
  forAnyText(async (text) => void expect(JSON.parse(jsonText([text]))).toEqual([text])));

test.each([
  ['ordinary text is left alone', 'std::map ##1 [x] é 日本 🎉\n\tb', 'std::map ##1 [x] é 日本 🎉\n\tb'],
  ['an escape code is spelled out', 'a\x1b[31mb', 'a\\u001b[31mb'],
  ['an indented command is broken', 'a\n  ::add-mask::b', 'a\n  : :add-mask::b'],
  ['the older commands are broken anywhere', 'a ###[error] ##vso[task]', 'a ## #[error] # #vso[task]'],
])('in plain text, %s', (_, text, expected) => expect(plainText(text)).toBe(expected));
