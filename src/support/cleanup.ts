const pending = new Set<() => void>();

function cleanUp(): void {
  // Last first: a child must be gone before its folder is removed.
  for (const action of [...pending].reverse()) action();
}

/** Runs `action` if the process exits first. Returns the function that withdraws it. */
export function onExit(action: () => void): () => void {
  if (pending.size === 0) process.on('exit', cleanUp);
  pending.add(action);
  return () => {
    pending.delete(action);
    if (pending.size === 0) process.off('exit', cleanUp);
  };
}

/** For programs that own the process: turns signals into exits, so that clean-ups run. */
export function exitOnSignals(): void {
  for (const [signal, status] of Object.entries({ SIGHUP: 129, SIGINT: 130, SIGTERM: 143 })) {
    process.once(signal, () => process.exit(status));
  }
}
