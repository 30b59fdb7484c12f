import { runMatrix } from '../../commands/matrix/matrix.ts';
import { assertNothingForgotten, readStoredTable, staleMessage } from '../../commands/matrix/stored.ts';
import { toAnnotations, workflowCommands } from '../../report/annotations.ts';
import { fenced, plainText } from '../../report/escape.ts';
import { formatMatrix } from '../../report/matrix.ts';
import { InputError } from '../../support/errors.ts';
import type { Inputs } from './inputs.ts';
import { writeSummary } from './files.ts';

/** As `arch-lint matrix --check`. The job's summary shows the table as it should be. */
export async function checkMatrix(file: string, inputs: Inputs, cwd: string): Promise<number> {
  if (inputs.onlyNew || inputs.onlyChanged || inputs.check.shard !== undefined) {
    throw new InputError('The matrix has every source. With matrix-file, leave out only-new, only-changed and shard.');
  }
  const stored = await readStoredTable(file, cwd);
  const outcome = await runMatrix({ ...inputs.check, cwd });
  const table = formatMatrix(outcome);
  if (outcome.failures.length === 0) assertNothingForgotten(stored, table, outcome.unanswered);
  const isStale = outcome.failures.length === 0 && !stored.holds(table);
  const stale = { source: '', message: staleMessage(stored), location: { file: stored.name, line: stored.line } };
  const failures = isStale ? [stale] : outcome.failures;

  process.stdout.write(plainText(table) + workflowCommands(toAnnotations({ failures, findings: [], cwd }), ''));
  writeSummary([...failures.map(({ message }) => fenced('text', plainText(message))), table].join('\n\n'));
  return isStale ? 1 : failures.length > 0 ? 2 : 0;
}
