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
