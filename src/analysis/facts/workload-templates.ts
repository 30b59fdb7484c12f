import { uniq } from 'es-toolkit';
import type { ChartTree } from '../../model/chart.ts';
import { qualifiedKind } from '../../model/fields.ts';
import type { SourceFacts, WorkloadTemplate } from '../../model/policy-input.ts';
import { chartOf, type OpenSource } from '../../model/release.ts';
import { type Inventory, isTestHook, type Resource } from '../../model/workload.ts';
import {
  type Action,
  actionsIn,
  codeOfActions,
  isHelperFile,
  templatesOf,
  valuesReadBy,
} from '../../render/helm/template.ts';
import { kindTable } from '../workloads/kinds.ts';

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

function switchesIn(above: Action[]): string[] {
  const conditions = above.filter(({ keyword }) => ['if', 'range', 'with'].includes(keyword ?? ''));
  return uniq(valuesReadBy(codeOfActions(conditions)));
}

/** A workload in a helper counts only if the chart calls it, rather than lends it to others. */
function isCalled(above: Action[], texts: string[]): boolean {
  const name = above.findLast(({ keyword }) => keyword === 'define')?.code.replace(/^define\s*/, '');
  return texts.some((text) => text.includes(`include ${name}`) || text.includes(`template ${name}`));
}

function workloadTemplates({ charts: [chart] }: ChartTree): WorkloadTemplate[] {
  const kinds = new Set(kindTable([]).keys());
  const templates = templatesOf(chart).filter(([name]) => !/\.(?:txt|md)$/.test(name));
  const texts = templates.map(([, file]) => file.text());
  return templates.flatMap(([template, { path: file, text }]) => {
    const lines = TEST_HOOK.test(text()) ? [] : text().split('\n');
    const index = workloadLine(lines, kinds);
    const above = actionsIn(lines.slice(0, index).join('\n'));
    if (index === -1 || (isHelperFile(template) && !isCalled(above, texts))) return [];
    return [{ template, file, line: index + 1, switches: switchesIn(above) }];
  });
}

/** What policies see as `input.source`. Templates are read only where no workload but a test was rendered. */
export function sourceFacts(source: OpenSource, releases: Inventory[]): SourceFacts {
  const rendersWorkloads = releases.some(({ resources }) => resources.some(isInstalledWorkload));
  const chart = chartOf(source);
  return {
    kind: source.kind,
    name: source.name,
    rendersWorkloads,
    workloadTemplates: rendersWorkloads || !chart ? [] : workloadTemplates(chart),
  };
}
