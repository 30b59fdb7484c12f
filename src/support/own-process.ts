let isOwned = false;

/** For the command and the action, but never the library. Signals become exits, so that clean-ups run. */
export function ownProcess(): void {
  isOwned = true;
  for (const [signal, status] of Object.entries({ SIGHUP: 129, SIGINT: 130, SIGTERM: 143 })) {
    process.once(signal, () => process.exit(status));
  }
}

/** By default V8 optimises so much, so early, that a short run spends more on that than it gains. */
export async function optimiseOnlyHotCode(): Promise<void> {
  if (!isOwned) return;
  const { setFlagsFromString } = await import('node:v8');
  setFlagsFromString('--wasm-tiering-budget=100000000 --semi-space-growth-factor=16');
  // Later versions have no such flag, and are more patient by themselves.
  if (process.versions.node.startsWith('20.')) setFlagsFromString('--interrupt-budget=2000000');
}
