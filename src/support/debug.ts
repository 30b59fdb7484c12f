import { codeOf, describeError, InputError } from './errors.ts';

/** Writes to standard error if ARCH_LINT_DEBUG is set. */
export function debug(message: string): void {
  // JSON keeps a chart's text from steering a terminal or a workflow's log.
  if (process.env.ARCH_LINT_DEBUG)
    process.stderr.write(`debug: ${JSON.stringify(message).replaceAll('##', '#\\u0023')}\n`);
}

/** For a fault of the input that costs only a detail, such as a line or a fix. Any other error is thrown on. */
export function logLoss(detail: string, error: unknown): undefined {
  if (!(error instanceof InputError) && codeOf(error) === undefined) throw error;
  debug(`Lost ${detail}: ${describeError(error)}`);
}

/** What `attempt` gives; else `fallback`, and the debug log says why that `detail` was lost. */
export async function orElse<Result>(detail: string, fallback: Result, attempt: () => Result | Promise<Result>) {
  try {
    return await attempt();
  } catch (error) {
    return logLoss(detail, error) ?? fallback;
  }
}
