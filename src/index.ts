import { runCheck } from './commands/check.ts';
import { runMatrix } from './commands/matrix/matrix.ts';
import type { CheckOptions, Matrix, Report } from './model/api.ts';
import { toMatrix } from './report/matrix.ts';
import { toReport } from './report/print.ts';

export type * from './model/api.ts';

/**
 * Checks charts and manifests against cluster profiles. A source that cannot be checked is listed in `failures`;
 * the promise rejects only when the options, a profile, the config, the lock or a policy cannot be used.
 */
export async function check(options: CheckOptions = {}): Promise<Report> {
  // Through JSON, so that the library's report is the command's: no key holds undefined, and no object is shared.
  return JSON.parse(JSON.stringify(toReport(await runCheck(options)))) as Report;
}

/** Tells which source runs on which profile, and with which values. It rejects where `check` does. */
export async function matrix(options: CheckOptions = {}): Promise<Matrix> {
  return JSON.parse(JSON.stringify(toMatrix(await runMatrix(options)))) as Matrix;
}
