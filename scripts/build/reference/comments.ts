// The pages that come from doc comments in the source: the public types, and the limits.
import { readFileSync } from 'node:fs';
import ts from 'typescript';
import { DEFAULT_LIMITS } from '../../../src/support/limits.ts';
import { code, sentence, table, writePage } from './page.ts';

const parse = (file: string) => ts.createSourceFile(file, readFileSync(file, 'utf8'), ts.ScriptTarget.Latest, true);

const textOf = (node: ts.Node) => ts.getTextOfJSDocComment(ts.getJSDocCommentsAndTags(node)[0]?.comment) ?? '';

function descendants<Node extends ts.Node>(node: ts.Node, is: (node: ts.Node) => node is Node): Node[] {
  return node.getChildren().flatMap((child) => (is(child) ? [child] : descendants(child, is)));
}

type Declaration = ts.InterfaceDeclaration | ts.TypeAliasDeclaration;

const isDeclaration = (node: ts.Node) => ts.isInterfaceDeclaration(node) || ts.isTypeAliasDeclaration(node);

/** The type as it is written, linked if it names one that the page describes. */
function typeText(type: ts.Node, names: Set<string>): string {
  const text = type.getText().replace(/\s+/g, ' ').replace(/^\| /, '');
  const named = text.match(/\w+/g)?.find((word) => names.has(word));
  return named ? `[${code(text)}](#${named.toLowerCase()})` : code(text);
}

function sectionOf(declaration: Declaration, names: Set<string>): string[] {
  const opening = [`### ${declaration.name.text}`, textOf(declaration)].filter(Boolean);
  if (ts.isTypeAliasDeclaration(declaration)) return [...opening, typeText(declaration.type, names)];
  const parents = declaration.heritageClauses?.flatMap(({ types }) => types) ?? [];
  const rows = declaration.members
    .filter(ts.isPropertySignature)
    .map((field) => [
      code(`${field.name.getText()}${field.questionToken ? '?' : ''}`),
      field.type ? typeText(field.type, names) : '',
      sentence(textOf(field)),
    ]);
  return [
    ...opening,
    ...parents.map((parent) => `It has the fields of ${typeText(parent, names)}, and these:`),
    table(['Field', 'Type', 'Meaning'], rows),
  ];
}

const LIBRARY = `## The Node library

The package exports \`check()\`, \`matrix()\` and the types below. It is an ES module for Node 20 or later, with no dependencies.

\`\`\`js
import { check } from 'arch-lint';

const report = await check({ paths: ['charts/web'], profiles: ['raspberry-pi'], offline: true });
for (const { level, location, message } of report.findings) console.log(level, location?.file, message);
process.exitCode = report.summary.exitCode;
\`\`\`

Both take [CheckOptions](#checkoptions) and print nothing. A source that cannot be checked is listed in \`failures\`. The promise
rejects when the options, a profile, the config, the lock or a policy cannot be used: the error's \`name\` is \`InputError\`, and
its \`location\` gives the file and line where there is one. Only the command can write files or print the other formats.`;

export function writeTypes(): void {
  const declarations: Declaration[] = parse('src/model/api.ts').statements.filter(isDeclaration);
  const names = new Set(declarations.map(({ name }) => name.text));
  writePage('reports', 'src/model/api.ts', [
    '# JSON and the Node library',
    `\`arch-lint --format json\` prints a [Report](#report), and \`arch-lint matrix --format json\` a [Matrix](#matrix). Fields keep
their names and meanings within \`version: 1\`, and new ones may be added. A field marked \`?\` can be absent.`,
    LIBRARY,
    '## Types',
    ...declarations.flatMap((declaration) => sectionOf(declaration, names)),
  ]);
}

const FIXED_LIMITS = `## Fixed limits

| What | Limit |
| --- | --- |
| Shards | 1,000 |
| Images in a \`--built\` archive, and builds of each | 256 and 64 |
| Files in a layer, under \`--deep\` | 500,000 |
| Compiling a custom policy | 120 seconds |
| An image's manifest or config | 4 MiB |
| Waiting on one registry that limits its rate | 15 seconds without an answer, and 5 minutes in all |
| Failed lookups in a row, after which a registry is asked no more | 3 |
| The search for a later tag of an image | 20 pages of tags and 16 lookups; 32 lookups in all on Docker Hub |

Some input is refused at any size: see the [trust model](../SECURITY.md#trust-model).

## GitHub

The JSON report always has every finding. The other places where the action reports are capped.

| What | Cap | Beyond the cap |
| --- | --- | --- |
| A step's annotations | 10 of each level | The last notice counts what was left out |
| A check run's annotations | 2,000 | The step annotates the rest |
| The job summary | 1 MiB | Milder findings shrink to one line each, and then to a count |
| The comment, and the check run's summary | 65,535 bytes | As for the job summary |
| Suggestions | 30 in a review | The next run posts the next 30 |
| A pull request's files | 3,000 | Fixes in the others are not suggested |
| SARIF results | 25,000 | The mildest are left out, and a notification counts them |`;

export function writeLimits(): void {
  const comments = descendants(parse('src/support/limits.ts'), ts.isPropertyAssignment);
  const commentOn = (limit: string) => comments.find(({ name }) => name.getText().replaceAll("'", '') === limit);
  const rows = Object.entries(DEFAULT_LIMITS).map(([name, value]) => {
    const node = commentOn(name);
    return [code(name), String(value), sentence(node && textOf(node))];
  });
  writePage('limits', 'src/support/limits.ts', [
    '# Limits',
    `Input past one of these limits is refused, with a message that names the limit. Raise it with \`--limit NAME=NUMBER\` or the
action's \`limits\`. The config cannot raise a limit, because a pull request can edit the config.`,
    table(['Name', 'Default', 'Applies to'], rows),
    FIXED_LIMITS,
  ]);
}
