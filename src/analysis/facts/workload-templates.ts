import path from 'node:path';
import { qualifiedKind } from '../../model/fields.ts';
import type { OpenSource } from '../../model/source.ts';
import type { Inventory, Resource } from '../../model/workload.ts';
import { isPackaged } from '../../render/helm/assemble.ts';
import { type Mapping, unique } from '../../support/data.ts';
import { decodeText } from '../../support/text.ts';
import { isTestHook } from '../workloads/hooks.ts';
import { kindTable } from '../workloads/kinds.ts';

interface WorkloadTemplate {
  /** Its path in the chart. */
  template: string;
  /** Absolute. Absent in a packaged chart. */
  file?: string;
  line: number;
  /** The values that the conditions above it test, as dotted paths. */
  switches: string[];
}

const TEMPLATE = /^templates\/.*(?<!\.txt|\.md)$/;
const PARTIAL = /\/_[^/]*$/;
const TEST_HOOK = /helm\.sh\/hook["']?: *["']?test/;

/** Assumed where the apiVersion names no group or is computed, so that a Service is not taken for Knative's. */
const CORE_GROUPS = ['', 'apps', 'batch'];

const isInstalledWorkload = ({ workloads, hook }: Resource) => workloads.length > 0 && !isTestHook(hook);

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

/** A workload in a partial counts only if the chart calls it, rather than lends it to others. */
function isCalled(linesAbove: string[], texts: Map<string, string>): boolean {
  const name = [...linesAbove.join('\n').matchAll(/\bdefine ("[^"\n]+")/g)].at(-1)?.[1];
  const calls = [`include ${name}`, `template ${name}`];
  return [...texts.values()].some((text) => calls.some((call) => text.includes(call)));
}

function workloadTemplates({ contents, path: folder }: OpenSource): WorkloadTemplate[] {
  const kinds = new Set(kindTable([]).keys());
  const templates = [...(contents ?? [])].filter(([template]) => TEMPLATE.test(template));
  const texts = new Map(templates.map(([template, read]) => [template, decodeText(read())]));
  return [...texts].flatMap(([template, text]) => {
    const lines = TEST_HOOK.test(text) ? [] : text.split('\n');
    const index = workloadLine(lines, kinds);
    const above = lines.slice(0, index);
    if (index === -1 || (PARTIAL.test(template) && !isCalled(above, texts))) return [];
    const file = isPackaged(folder) ? undefined : path.join(folder, template);
    return [{ template, file, line: index + 1, switches: switchesIn(above) }];
  });
}

/** What policies see as `input.source`. Templates are read only where no workload but a test was rendered. */
export function sourceFacts(source: OpenSource, releases: Inventory[]): Mapping {
  const rendersWorkloads = releases.some(({ resources }) => resources.some(isInstalledWorkload));
  return {
    kind: source.kind,
    name: source.name,
    rendersWorkloads,
    workloadTemplates: rendersWorkloads ? [] : workloadTemplates(source),
  };
}
