/** A line of a file. */
export interface Place {
  file: string;
  line?: number;
}

/** A fault in what the user gave, or in their machine. Its message says what is wrong and what to do. */
export class InputError extends Error {
  override name = 'InputError';

  constructor(
    message: string,
    readonly location?: Place,
  ) {
    super(message);
  }
}

/** The text of anything thrown; the WASM runtime throws strings and plain objects. */
export function messageOf(error: unknown): string {
  return typeof error === 'object' && error !== null && 'message' in error ? String(error.message) : String(error);
}

/** The `code` of a system error, such as ENOENT. */
export function codeOf(error: unknown): string | undefined {
  return typeof error === 'object' && error !== null && 'code' in error ? String(error.code) : undefined;
}

/** What `read` gives, or nothing if it throws. For faults that are harmless, or that are reported elsewhere. */
export function orNothing<Value>(read: () => Value): Value | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}

/** For `catch`: gives an InputError as the result, and throws any other error on. */
export function asInputError(error: unknown): InputError {
  if (error instanceof InputError) return error;
  throw error;
}

export function formatLocation({ file, line }: Place): string {
  return line === undefined ? file : `${file}:${line}`;
}

/** `file:line: message`, as far as the place is known. */
export function describeError(error: unknown): string {
  const location = error instanceof InputError ? error.location : undefined;
  return location ? `${formatLocation(location)}: ${messageOf(error)}` : messageOf(error);
}

/** Runs `use` on files that are not in the checkout, so that the place of an error is only named in its message. */
export async function withPlaceInMessage<Result>(use: () => Result | Promise<Result>): Promise<Result> {
  try {
    return await use();
  } catch (error) {
    if (!(error instanceof InputError) || !error.location) throw error;
    throw new InputError(describeError(error));
  }
}

/** Why something about an image could not be learnt. The message is ours: it quotes no reply and no credential. */
export class LookupFailure extends Error {}

/** It would take the network, and the run is offline. */
export class OfflineError extends InputError {}

/** A release that cannot be rendered here by its nature. The message completes "was not checked: ". */
export class UncheckedError extends InputError {
  constructor(
    message: string,
    location?: Place,
    readonly advice?: string,
  ) {
    super(message, location);
  }
}
