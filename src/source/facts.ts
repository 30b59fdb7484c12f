import path from 'node:path';
import { type Mapping, unique } from '../support/data.ts';
import { decodeText } from '../support/files.ts';
import { kindTable } from '../workload/kinds.ts';
import { qualifiedKind } from '../workload/read.ts';
import type { Member, Release } from '../workload/types.ts';
import type { OpenSource } from './types.ts';

interface WorkloadTemplate {
  /** Its path in the chart. */
  template: string;
  /** Absolute. Absent in a packaged chart. */
  file?: string;
  line: number;
  /** The values that the conditions above it test, as dotted paths. */
  switches: string[];
}

const TEMPLATE = /^templates\/(?:.*\/)?[^_/][^/]*(?<!\.txt|\.md)$/;
const TEST_HOOK = /helm\.sh\/hook["']?: *["']?test/;

/** Assumed where the apiVersion names no group or is computed, so that a Service is not taken for Knative's. */
const CORE_GROUPS = ['', 'apps', 'batch'];

const isInstalledWorkload = ({ workloads, hook }: Member) =>
  workloads.length > 0 && !hook?.events.every((event) => event.startsWith('test'));

/** Where a template declares a workload: a known kind, or a computed one above a pod's containers. */
function workloadLine(lines: string[], kinds: Set<string>): number {
  const hasContainers = lines.some((line) => /^\s+containers:/.test(line));
  return lines.findIndex((line, index) => {
    const kind = /^kind: *["']?(\w+|\{\{)/.exec(line)?.[1];
    if (kind === undefined || kind === '{{') return kind !== undefined && hasContainers;
    const apiVersion = lines.slice(Math.max(0, index - 1), index + 2).find((near) => near.startsWith('apiVersion:'));
    const group = /([\w.-]+)\/v\d/.exec(apiVersion ?? '')?.[1];
    return (group ? [group] : CORE_GROUPS).some((candidate) => kinds.has(qualifiedKind(kind, candidate)));
  });
}

function switchesIn(lines: string[]): string[] {
  const conditions = lines.filter((line) => /\{\{-?\s*(?:if|range|with)\b/.test(line)).join('\n');
  return unique([...conditions.matchAll(/\.Values\.([\w.]+)/g)].map(([, value = '']) => value));
}

function workloadTemplates({ contents, origins, path: folder }: OpenSource): WorkloadTemplate[] {
  const kinds = new Set(kindTable([]).keys());
  const isInCheckout = !origins || '' in origins;
  return [...(contents ?? [])].flatMap(([template, read]) => {
    const text = TEMPLATE.test(template) ? decodeText(read()) : '';
    const lines = TEST_HOOK.test(text) ? [] : text.split('\n');
    const index = workloadLine(lines, kinds);
    if (index === -1) return [];
    const file = isInCheckout ? path.join(folder, template) : undefined;
    return [{ template, file, line: index + 1, switches: switchesIn(lines.slice(0, index)) }];
  });
}

/** What policies see as `input.source`. Templates are read only where no workload but a test was rendered. */
export function sourceFacts(source: OpenSource, releases: Release[]): Mapping {
  const rendersWorkloads = releases.some(({ members }) => members.some(isInstalledWorkload));
  return {
    kind: source.kind,
    name: source.name,
    rendersWorkloads,
    workloadTemplates: rendersWorkloads ? [] : workloadTemplates(source),
  };
}
