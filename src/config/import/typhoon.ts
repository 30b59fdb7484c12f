// Typhoon's Terraform modules. A plan shows what a module was called with; a state, only what it made.
import { countAt, listAt, mappingAt, textAt } from '../../model/fields.ts';
import { type Mapping, valueAt } from '../../support/data.ts';
import { writtenTexts } from './fields.ts';
import { archOfAwsType, archOfAzureSize, type Imported, type ImportedPool } from './pools.ts';

const CONTROLLER_LABEL = 'node.kubernetes.io/controller=true';
const CONTROLLER_TAINT = 'node-role.kubernetes.io/controller:NoSchedule';
const WORKER_LABEL = 'node.kubernetes.io/node';

function parseLabels(pairs: string[]): Record<string, string> {
  return Object.fromEntries(pairs.map((pair) => [pair.replace(/=.*/, ''), pair.replace(/^[^=]*=?/, '')]));
}

/** A module's inputs, as far as they are constants or plain variables. */
export function inputsOf(call: unknown, variables: Mapping): Mapping {
  const entries = Object.entries(mappingAt(call, ['expressions']) ?? {}).map(([name, expression]) => {
    const [reference, ...others] = writtenTexts(expression, ['references']);
    const variable = others.length === 0 ? /^var\.([\w-]+)$/.exec(reference ?? '')?.[1] : undefined;
    return [name, variable === undefined ? valueAt(expression, ['constant_value']) : variables[variable]] as const;
  });
  return Object.fromEntries(entries);
}

function unknownInputs(inputs: Mapping): string[] {
  const names = Object.keys(inputs).filter(
    (name) => /arch$|_taints$|_labels$/.test(name) && inputs[name] === undefined,
  );
  return names.length > 0 ? [`The plan does not show the value of ${names.join(', ')}. Check this pool.`] : [];
}

function countOf(inputs: Mapping, name: string): number | undefined {
  return name in inputs ? countAt(inputs, [name]) : 1;
}

/** `source` ends in /workers for an extra pool; any other module is a whole cluster. */
export function importTyphoonCall(name: string, source: string, inputs: Mapping): Imported {
  const archOf = (role: string) => textAt(inputs, [`${role}_arch`]) ?? textAt(inputs, ['arch']) ?? 'amd64';
  const isPool = /\/workers?(\?|$)/.test(source);
  const prefix = isPool ? '' : 'worker_';
  const workers: ImportedPool = {
    name: isPool ? (textAt(inputs, ['name']) ?? name) : 'workers',
    arch: archOf('worker'),
    nodes: listAt(inputs, ['workers']).length || countOf(inputs, 'worker_count'),
    labels: parseLabels([WORKER_LABEL, ...writtenTexts(inputs, [`${prefix}node_labels`])]),
    taints: writtenTexts(inputs, [`${prefix}node_taints`]),
    remarks: unknownInputs(inputs),
  };
  const controllers: ImportedPool = {
    name: 'controllers',
    arch: archOf('controller'),
    nodes: listAt(inputs, ['controllers']).length || countOf(inputs, 'controller_count'),
    labels: parseLabels([CONTROLLER_LABEL]),
    taints: [CONTROLLER_TAINT],
  };
  return { pools: isPool ? [workers] : [controllers, workers], versions: [/[?&]ref=(v[\d.]+)/.exec(source)?.[1]] };
}

function kubeletFlags(config: string, flag: string): string[] {
  const matches = [...config.matchAll(new RegExp(`--${flag}=(\\S+)`, 'g'))];
  return matches.flatMap(([, value = '']) => value.replace(/["\\]/g, '').split(',')).filter(Boolean);
}

/** One module of a state: its kubelets' flags are in the Butane config, and its arch shows in the machine type. */
export function importTyphoonState(name: string, resources: Mapping[]): Imported[] {
  const values = resources.map((resource) => resource.values);
  const configs = resources
    .filter(({ type }) => type === 'ct_config')
    .map((each) => textAt(each, ['values', 'content']));
  const labels = kubeletFlags(configs[0] ?? '', 'node-labels');
  if (!labels.includes(WORKER_LABEL) && !labels.includes(CONTROLLER_LABEL)) return [];
  const first = <Value>(read: (root: unknown, path: string[]) => Value, ...fields: string[]) =>
    values.flatMap((each) => fields.map((field) => read(each, [field]))).find((value) => value !== undefined);
  const awsType = first(textAt, 'instance_type');
  const onArmSize = values.some((each) =>
    ['size', 'sku_name', 'sku'].some((field) => archOfAzureSize(textAt(each, [field]) ?? '') === 'arm64'),
  );
  const pool: ImportedPool = {
    name: labels.includes(CONTROLLER_LABEL) ? 'controllers' : name,
    arch: awsType ? archOfAwsType(awsType) : onArmSize ? 'arm64' : 'amd64',
    nodes: first(countAt, 'desired_capacity', 'instances', 'target_size') ?? configs.length,
    labels: parseLabels(labels),
    taints: kubeletFlags(configs[0] ?? '', 'register-with-taints'),
  };
  return [{ pools: [pool], versions: [/\/kubelet:(v[\d.]+)/.exec(configs[0] ?? '')?.[1]] }];
}
