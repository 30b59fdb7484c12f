let isOwned = false;

/** For the command and the action, but never the library. Signals become exits, so that clean-ups run. */
export function ownProcess(): void {
  isOwned = true;
  for (const [signal, status] of Object.entries({ SIGHUP: 129, SIGINT: 130, SIGTERM: 143 })) {
    process.once(signal, () => process.exit(status));
  }
}

/** By default V8 optimises so much of the policy, so early, that a short run spends more on that than on evaluating. */
export async function optimiseOnlyHotWasm(): Promise<void> {
  if (isOwned) (await import('node:v8')).setFlagsFromString('--wasm-tiering-budget=100000000');
}
