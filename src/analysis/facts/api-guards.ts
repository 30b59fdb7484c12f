// Without a cluster, Helm claims every beta API that it was built with. A template that asks before it uses one
// therefore renders here what it would not render on the cluster.
import { type ChartTree, findTemplate } from '../../model/chart.ts';
import type { RenderedObject } from '../../model/object.ts';
import type { Release } from '../../model/release.ts';
import type { Inventory } from '../../model/workload.ts';
import { actionsIn, isHelperFile, templatesOf } from '../../render/helm/outline/actions.ts';
import { flags } from '../workloads/tables.ts';

const BUILT_IN_BETA = /^(?:[a-z]+|[a-z.]+\.k8s\.io)\/v\dbeta\d$/;

function asksFor(apiVersion: string, text: string): boolean {
  const quoted = `"${apiVersion}"`;
  if (!text.includes(quoted)) return false;
  return actionsIn(text).some(({ code }) => code.includes(quoted) && /apiVersions/i.test(code));
}

/** A helper can decide for a template that computes its apiVersion, or that has a condition on an include. */
function defersToHelper(text: string): boolean {
  if (/^apiVersion:.*\{\{/m.test(text)) return true;
  return actionsIn(text).some(({ code }) => /^(?:else )?if\b.*\binclude\b/s.test(code));
}

function isGuarded({ reference: { apiVersion }, template }: RenderedObject, tree: ChartTree): boolean {
  const text = findTemplate(tree, template).file?.text() ?? '';
  const helperAsks = () =>
    tree.charts.flatMap(templatesOf).some(([name, file]) => isHelperFile(name) && asksFor(apiVersion, file.text()));
  return asksFor(apiVersion, text) || (defersToHelper(text) && helperAsks());
}

/** Adds `guardedApis` to the index: `apiVersion/kind/name` of each object whose template asks for its beta API. */
export function attachApiGuards(inventory: Inventory, release: Release): Inventory {
  const betas = inventory.resources
    .map(({ rendered }) => rendered)
    .filter(({ reference }) => BUILT_IN_BETA.test(reference.apiVersion));
  if (betas.length === 0 || release.kind !== 'chart') return inventory;
  const guarded = betas
    .filter((rendered) => isGuarded(rendered, release.chart))
    .map(({ reference: { apiVersion, kind, name } }) => `${apiVersion}/${kind}/${name}`);
  return { ...inventory, index: { ...inventory.index, guardedApis: flags(guarded) } };
}
