import type { Mapping } from '../support/data.ts';
import type { Release } from '../workload/types.ts';
import type { OpenSource } from './types.ts';

/** What policies see as `input.source`. */
export function sourceFacts(source: OpenSource, releases: Release[]): Mapping {
  const rendersWorkloads = releases.some(({ members }) => members.some(({ workloads }) => workloads.length > 0));
  return { kind: source.kind, name: source.name, rendersWorkloads };
}
