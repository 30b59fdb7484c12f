import { codeOf, InputError } from './errors.ts';

/** A file that cannot be read or parsed costs the detail that was sought in it, never the verdict. */
export async function orElse<Result>(fallback: Result, attempt: () => Result | Promise<Result>): Promise<Result> {
  try {
    return await attempt();
  } catch (error) {
    if (error instanceof InputError || codeOf(error) !== undefined) return fallback;
    throw error;
  }
}
