import { runCheck } from './commands/check.ts';
import type { CheckOptions, Report } from './model/api.ts';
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
