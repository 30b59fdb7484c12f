import { type Command, Option } from 'commander';
import type { StoredTable } from '../../commands/matrix/stored.ts';
import { jsonText, plainLine } from '../../report/escape.ts';
import { formatFailures } from '../../report/print.ts';
import { placedMessage } from '../../report/wording.ts';
import { addCheckOptions, type CheckFlags, toCheckOptions } from './options.ts';
import { withProgress, writeOutputFile } from './terminal.ts';

interface MatrixFlags extends CheckFlags {
  format: 'markdown' | 'json';
  output?: string;
  write?: string;
  check?: string;
}

const say = (line: string) => process.stdout.write(`${plainLine(line)}\n`);

async function keepUpToDate(stored: StoredTable, table: string, mayWrite: boolean): Promise<void> {
  if (stored.holds(table)) {
    say(`The matrix in ${stored.name} is up to date.`);
  } else if (mayWrite) {
    writeOutputFile(stored.file, stored.with(table));
    say(`Wrote the matrix into ${stored.name}.`);
  } else {
    say((await import('../../commands/matrix/stored.ts')).staleMessage(stored));
    process.exitCode = 1;
  }
}

async function runMatrixCommand(paths: string[], { format, output, write, check, ...flags }: MatrixFlags) {
  const [{ runMatrix }, { readStoredTable }, { formatMatrix, toMatrix }, options] = await Promise.all([
    import('../../commands/matrix/matrix.ts'),
    import('../../commands/matrix/stored.ts'),
    import('../../report/matrix.ts'),
    toCheckOptions(paths, flags),
  ]);
  const outcome = await withProgress((onProgress) => runMatrix({ ...options, onProgress }));
  for (const note of outcome.notes) process.stderr.write(`${plainLine(`note: ${placedMessage(note)}`)}\n`);
  process.stderr.write(formatFailures(outcome));
  if (outcome.failures.length > 0) process.exitCode = 2;

  const file = write ?? check;
  const text = format === 'json' ? jsonText(toMatrix(outcome)) : formatMatrix(outcome);
  if (output !== undefined) writeOutputFile(output, text);
  else if (file === undefined) process.stdout.write(text);
  else if (outcome.failures.length > 0) say(`${file} was left as it is, because not everything could be checked.`);
  else await keepUpToDate(readStoredTable(file, process.cwd()), text, write !== undefined);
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
