// terraform show -json, of a state or a plan
import { listAt, mappingAt, textAt } from '../../model/fields.ts';
import { isMapping, type Mapping, valueAt } from '../../support/data.ts';
import { importAksCluster, importAksPool } from './aks.ts';
import { importEksCluster, importEksNodeGroup } from './eks.ts';
import { importGkeCluster, importGkePool } from './gke.ts';
import { type Imported, SEVERAL_CLUSTERS } from './pools.ts';
import { importTyphoonCall, importTyphoonState, inputsOf } from './typhoon.ts';

const CLUSTER_TYPES = ['azurerm_kubernetes_cluster', 'aws_eks_cluster', 'google_container_cluster'];

function modulesIn(module: unknown): unknown[] {
  return [module, ...listAt(module, ['child_modules']).flatMap(modulesIn)];
}

function resourcesOf(module: unknown): Mapping[] {
  return listAt(module, ['resources']).filter(isMapping);
}

function importResource(resource: Mapping, all: (type: string) => Mapping[]): Imported | undefined {
  const values = mappingAt(resource, ['values']) ?? {};
  const name = textAt(resource, ['index']) ?? String(resource.name);
  switch (resource.type) {
    case 'azurerm_kubernetes_cluster':
      return importAksCluster(values);
    case 'azurerm_kubernetes_cluster_node_pool':
      return importAksPool(values, textAt(all('azurerm_kubernetes_cluster'), [0, 'location']));
    case 'aws_eks_cluster':
      return importEksCluster(values);
    case 'aws_eks_node_group':
      return importEksNodeGroup(values, name);
    case 'google_container_cluster':
      return importGkeCluster(
        values,
        all('google_container_node_pool').map((pool) => textAt(pool, ['name'])),
      );
    case 'google_container_node_pool':
      return importGkePool(values, name, all('google_container_cluster')[0]);
    default:
      return undefined;
  }
}

function importCalls(module: unknown, variables: Mapping): Imported[] {
  return Object.entries(mappingAt(module, ['module_calls']) ?? {}).flatMap(([name, call]) => {
    const source = textAt(call, ['source']) ?? '';
    const inputs = inputsOf(call, variables);
    if (/typhoon.*\/kubernetes/.test(source)) return importTyphoonCall(name, source, inputs);
    return importCalls(valueAt(call, ['module']), inputs);
  });
}

function importTyphoon(shown: Mapping, modules: unknown[]): Imported[] {
  const variables = Object.entries(mappingAt(shown, ['variables']) ?? {});
  const values = Object.fromEntries(variables.map(([name, variable]) => [name, valueAt(variable, ['value'])]));
  const called = importCalls(valueAt(shown, ['configuration', 'root_module']), values);
  if (called.length > 0) return called;
  return modules.flatMap((module) =>
    importTyphoonState(textAt(module, ['address'])?.replace(/^.*module\./, '') ?? 'workers', resourcesOf(module)),
  );
}

export function isTerraformOutput(value: Mapping): boolean {
  return 'format_version' in value;
}

export function importTerraform(shown: Mapping): Imported[] {
  const modules = modulesIn(valueAt(shown.planned_values ?? shown.values, ['root_module']));
  const resources = modules.flatMap(resourcesOf).filter(({ mode }) => mode !== 'data');
  const all = (wanted: string) =>
    resources.filter(({ type }) => type === wanted).map((resource) => mappingAt(resource, ['values']) ?? {});
  return [
    ...resources.flatMap((resource) => importResource(resource, all) ?? []),
    ...importTyphoon(shown, modules),
    ...(CLUSTER_TYPES.flatMap(all).length > 1 ? [{ pools: [], remarks: [SEVERAL_CLUSTERS] }] : []),
  ];
}
