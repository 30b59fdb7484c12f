import { getOctokit } from '@actions/github';
import { retry } from '@octokit/plugin-retry';
import { throttling } from '@octokit/plugin-throttling';
import { shorten } from '../../report/wording.ts';
import { valueAt } from '../../support/data.ts';
import { messageOf } from '../../support/errors.ts';

export type Octokit = ReturnType<typeof getOctokit>;

/** For requests that add something: one that failed may have been carried out, and must not be sent again. */
export const ONCE = { request: { retries: 0 } };

/** GitHub refuses a longer comment or check summary. */
export const MAX_BODY_BYTES = 65_535;

const REQUEST_SECONDS = 20;
const LONGEST_WAIT_SECONDS = 60;

/** Something answered with success, but not as GitHub's API does. */
export class NotTheApi extends Error {}

function connect(token: string): Octokit {
  let waited = 0;
  const mayWait = (seconds: number) => (waited += Math.max(seconds, LONGEST_WAIT_SECONDS / 3)) <= LONGEST_WAIT_SECONDS;
  const deadline = (octokit: Pick<Octokit, 'hook'>) =>
    octokit.hook.before('request', (options) => {
      options.request.signal = AbortSignal.timeout(REQUEST_SECONDS * 1000);
    });
  // A proxy's login page comes with status 200 too.
  const onlyJson = (octokit: Pick<Octokit, 'hook'>) =>
    octokit.hook.after('request', ({ data }) => {
      if (typeof data !== 'object' || data === null || data instanceof ArrayBuffer) throw new NotTheApi();
    });
  const options = {
    // A 429 is for the throttling plugin, which waits as long as GitHub asks.
    retry: { retries: 1, doNotRetry: [400, 401, 403, 404, 410, 422, 429, 451] },
    throttle: { onRateLimit: mayWait, onSecondaryRateLimit: mayWait },
  };
  return getOctokit(token, options, deadline, retry, throttling, onlyJson);
}

function isRateLimit(error: unknown): boolean {
  const status = valueAt(error, ['status']);
  const exhausted = valueAt(error, ['response', 'headers', 'x-ratelimit-remaining']) === '0';
  return status === 429 || (status === 403 && (exhausted || /rate limit/i.test(messageOf(error))));
}

function reasonFor(error: unknown, permission: string): string {
  const status = Number(valueAt(error, ['status']));
  const said = shorten(messageOf(error), 300);
  if (error instanceof NotTheApi) return "the answer did not come from GitHub's API. Check the runner's proxy.";
  if (isRateLimit(error)) return "GitHub's rate limit was reached. Run the job again later.";
  if (status === 401) return 'GitHub does not accept the token. Check the github-token input.';
  if (status === 403 || status === 404) {
    return `the token lacks "${permission}" (${said}). Add that to the workflow's permissions.`;
  }
  if (status < 500) return `GitHub refused the request (${status}: ${said}).`;
  return status >= 500 ? `GitHub is unavailable (${said}).` : `${said}. This may be a fault in arch-lint.`;
}

/** With `readOnlyExpected`, all refusals make one warning, since no change to the workflow would help. */
export function createApi(token: string, readOnlyExpected: boolean) {
  const octokit = connect(token);
  const warnings: string[] = [];
  const lacking = new Set<string>();
  return {
    /** Runs `work`. A failure is no more than a warning, which names the `task` and, if that is why, the `permission`. */
    async attempt<Result>(task: string, permission: string, work: (octokit: Octokit) => Promise<Result>) {
      try {
        return await work(octokit);
      } catch (error) {
        if (readOnlyExpected && valueAt(error, ['status']) === 403 && !isRateLimit(error)) lacking.add(permission);
        else warnings.push(`Could not ${task}: ${reasonFor(error, permission)}`);
        return undefined;
      }
    },
    warnings() {
      if (lacking.size === 0) return warnings;
      const permissions = [...lacking].map((permission) => `"${permission}"`).join(' and ');
      const reason = `A pull request from a fork or Dependabot gets a token without ${permissions}`;
      return [...warnings, `${reason}, so the findings are only in this job's annotations and summary.`];
    },
  };
}
