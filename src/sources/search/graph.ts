type Next = (node: string) => string[];

/** What `starts` lead to in one step or more. */
export function reachedFrom(starts: string[], next: Next): Set<string> {
  const reached = new Set(starts.flatMap(next));
  for (const node of reached) for (const other of next(node)) reached.add(other);
  return reached;
}

/** The nodes that no other leads to. Those in a cycle of their own are kept, so that the cycle gets reported. */
export function tops(nodes: string[], next: Next): string[] {
  const used = new Set(nodes.flatMap(next));
  const unused = nodes.filter((node) => !used.has(node));
  const covered = reachedFrom(unused, next);
  return nodes.filter((node) => !covered.has(node));
}

/** The nodes on a shortest way from `start` to `end`, with both. */
export function routeBetween(start: string, end: string, next: Next): string[] | undefined {
  const routes = new Map([[start, [start]]]);
  for (const [node, route] of routes)
    for (const other of next(node)) if (!routes.has(other)) routes.set(other, [...route, other]);
  return routes.get(end);
}
