import { type Command, Option } from 'commander';
import { runMatrix } from '../../commands/matrix/matrix.ts';
import {
  assertNothingForgotten,
  readStoredTable,
  staleMessage,
  type StoredTable,
} from '../../commands/matrix/stored.ts';
import { jsonText } from '../../report/escape.ts';
import { formatMatrix, toMatrix } from '../../report/matrix.ts';
import { formatFailures } from '../../report/print.ts';
import { placedMessage } from '../../report/wording.ts';
import { writeAll } from '../../support/rewrite.ts';
import { addCheckOptions, type CheckFlags, runWith } from './options.ts';
import { say, warn, writeOutputFile } from './terminal.ts';

interface MatrixFlags extends CheckFlags {
  format: 'markdown' | 'json';
  output?: string;
  write?: string;
  check?: string;
}

function keepUpToDate(stored: StoredTable, table: string, unanswered: string[], mayWrite: boolean): void {
  assertNothingForgotten(stored, table, unanswered);
  if (stored.holds(table)) {
    say(`The matrix in ${stored.name} is up to date.`);
  } else if (mayWrite) {
    writeAll([{ ...stored, bytes: stored.with(table) }]);
    say(`Wrote the matrix into ${stored.name}.`);
  } else {
    say(staleMessage(stored));
    process.exitCode = 1;
  }
}

async function runMatrixCommand(paths: string[], { format, output, write, check, ...flags }: MatrixFlags) {
  const outcome = await runWith(paths, flags, runMatrix);
  for (const note of outcome.notes) warn(`note: ${placedMessage(note)}`);
  process.stderr.write(formatFailures(outcome));
  if (outcome.failures.length > 0) process.exitCode = 2;

  const file = write ?? check;
  const text = format === 'json' ? jsonText(toMatrix(outcome)) : formatMatrix(outcome);
  if (output !== undefined) writeOutputFile(output, text);
  else if (file === undefined) process.stdout.write(text);
  else if (outcome.failures.length > 0) say(`${file} was left as it is, because not everything could be checked.`);
  else keepUpToDate(await readStoredTable(file, process.cwd()), text, outcome.unanswered, write !== undefined);
}

export function addMatrixCommand(program: Command): void {
  // A stored table is Markdown, and has every source.
  const rivals = ['format', 'output', 'changed', 'shard'];
  addCheckOptions(program.command('matrix'))
    .description('print which chart runs on which profile, and with which values')
    .addOption(
      new Option('--format <format>', 'the form of the matrix').choices(['markdown', 'json']).default('markdown'),
    )
    .option('-o, --output <file>', 'write the matrix to a file')
    .addOption(new Option('--write <file>', 'keep the table between two markers in this file').conflicts(rivals))
    .addOption(
      new Option('--check <file>', 'exit 1 if the table in this file is stale').conflicts([...rivals, 'write']),
    )
    .action(runMatrixCommand);
}
