type Allocatable = Record<string, string>;

const GIB = 2 ** 30;

/** Close enough to compare sizes. Policies do the exact sums. */
function magnitude(quantity: string): number {
  const [, number, prefix = '', binary] = /^(.*?)(?:([mkKMGTP])(i?))?$/.exec(quantity) ?? [];
  const power = prefix === 'm' ? -1 : prefix === '' ? 0 : 'KMGTP'.indexOf(prefix.toUpperCase()) + 1;
  return Number(number) * (binary ? 1024 : 1000) ** power;
}

/** An unlisted extended resource is 0 anyway, and pods do not request volume slots. */
function offered(allocatable: Allocatable): [string, string][] {
  return Object.entries(allocatable).filter(
    ([name, quantity]) => magnitude(quantity) > 0 && !name.startsWith('attachable-volumes-'),
  );
}

/** Equal for nodes of one pool. The memory of like machines differs a little, and a named pool may mix sizes. */
export function sizeOf(allocatable: Allocatable, byCpuAndMemory: boolean): unknown {
  const extended = offered(allocatable).filter(
    ([name]) => name.includes('/') && !name.startsWith('vpc.amazonaws.com/'),
  );
  const { cpu = '0', memory = '0' } = allocatable;
  return [extended.sort(), byCpuAndMemory && [magnitude(cpu), Math.round(magnitude(memory) / GIB)]];
}

/** The most of each resource that any node has, so that nothing which fits somewhere is called too large. */
export function largestAllocatable(nodes: Allocatable[]): Allocatable {
  const ascending = nodes.flatMap(offered).sort(([, a], [, b]) => magnitude(a) - magnitude(b));
  return Object.fromEntries([...new Map(ascending)].sort());
}
