import { readFileSync } from 'node:fs';
import { parse } from 'yaml';
import { code, table, writePage } from './page.ts';

type Fields = Record<string, { description: string; default?: string }>;

const rowsOf = (fields: Fields) =>
  Object.entries(fields).map(([name, field]) => [
    code(name),
    field.default ? `${field.description} Default: ${code(field.default)}.` : field.description,
  ]);

export function writeAction(): void {
  const { inputs, outputs } = parse(readFileSync('action.yml', 'utf8')) as Record<'inputs' | 'outputs', Fields>;
  writePage('action', 'action.yml', [
    "# The action's inputs and outputs",
    '[In CI](ci.md) shows how to use the action. It needs runner 2.327.1 or later.',
    '## Inputs',
    'Paths are relative to the workspace. Separate the items of a list with line breaks or commas. If you leave an input\nout, [the config](config.md) decides.',
    table(['Input', 'Meaning'], rowsOf(inputs)),
    '## Outputs',
    'The outputs are set whenever the check ran, even if the step fails. They are not set if bad input stopped the run.',
    table(['Output', 'Meaning'], rowsOf(outputs)),
  ]);
}
