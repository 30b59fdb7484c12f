import { isMapping, type Mapping } from '../../support/data.ts';
import { InputError, orNothing } from '../../support/errors.ts';
import { splitDocuments } from '../../support/yaml/documents.ts';
import { parseYaml } from '../../support/yaml/parse.ts';
import { importAks, isAksOutput } from './aks.ts';
import { isClusterObject } from './cluster-objects.ts';
import { importEksctl, isEksctlConfig } from './eksctl.ts';
import { importNodePool } from './node-pools.ts';
import type { Imported } from './pools.ts';
import { importTalos, isTalosConfig } from './talos.ts';
import { importTerraform, isTerraformOutput } from './terraform.ts';

export interface ImportInput {
  /** As errors spell it. */
  name: string;
  text: string;
}

const ACCEPTED = [
  'kubectl get nodes -o json',
  'kubectl get nodepools -o json',
  'az aks nodepool list -o json',
  'terraform show -json',
  "eksctl's ClusterConfig",
  "Talos' machine configs",
];

const TERRAFORM_SOURCE = /^(?:resource|module|provider|terraform|variable|locals)\b[^\n:=]*\{\s*$/m;

function documentsOf({ name, text }: ImportInput): unknown[] {
  if (/\.tf(?:vars)?$/.test(name) || TERRAFORM_SOURCE.test(text)) {
    const remedy =
      'Import what it comes to: terraform plan -out=plan && terraform show -json plan | arch-lint profile import';
    throw new InputError(`This is Terraform's source, which only Terraform can work out. ${remedy}`, { file: name });
  }
  // kubectl and az may print warnings above it.
  const start = text.search(/^[{[](?:\s*$|\s*["{])/m);
  const isJson = start >= 0 && !/^[\w-]+:(?: \S*)?\s*$|^- /m.test(text.slice(0, start));
  const json = isJson ? orNothing((): unknown => JSON.parse(text.slice(start))) : undefined;
  if (json !== undefined) return [json];
  try {
    return splitDocuments(text).map((document) => parseYaml(document.text, { file: name, line: document.line }));
  } catch (error) {
    if (!isJson || !(error instanceof InputError)) throw error;
    const isCutOff = !/^[}\]]\s*$(?![^])|^[{[].*[}\]]\s*$(?![^])/m.test(text);
    const line = isCutOff ? text.trimEnd().split('\n').length : error.location?.line;
    throw new InputError(`This JSON is ${isCutOff ? 'cut off' : 'broken'}. Export it again, straight into a file.`, {
      file: name,
      line,
    });
  }
}

/** Lists are opened. The items of a NodeList leave their kind unsaid. */
function itemsOf(value: unknown): Mapping[] {
  if (Array.isArray(value)) return value.flatMap(itemsOf);
  if (!isMapping(value)) return [];
  if (!Array.isArray(value.items)) return [value];
  const implied = { apiVersion: value.apiVersion, kind: String(value.kind).replace(/List$/, '') };
  return itemsOf(value.items).map((item) => ({ ...implied, ...item }));
}

function importDeclaration(item: Mapping): Imported[] {
  if (item.kind === 'NodePool' && String(item.apiVersion).startsWith('karpenter.sh/')) return [importNodePool(item)];
  if (isEksctlConfig(item)) return [importEksctl(item)];
  if (isTalosConfig(item)) return [importTalos(item)];
  if (isAksOutput(item)) return [importAks(item)];
  return isTerraformOutput(item) ? importTerraform(item) : [];
}

/** The Node objects of one input, the pools that it declares, and its classes, quotas and ranges. */
export function recognise(input: ImportInput): { nodes: Mapping[]; declared: Imported[]; objects: Mapping[] } {
  const items = documentsOf(input).flatMap(itemsOf);
  const nodes = items.filter(({ kind, apiVersion = 'v1' }) => kind === 'Node' && apiVersion === 'v1');
  const declared = items.flatMap(importDeclaration);
  const objects = items.filter(isClusterObject);
  if (nodes.length + objects.length > 0 || declared.some(({ pools, preset }) => pools.length > 0 || preset))
    return { nodes, declared, objects };
  const message = items.some(isTerraformOutput)
    ? 'This Terraform output holds no AKS, EKS, GKE or Typhoon pool. Import `kubectl get nodes -o json` instead.'
    : `This holds no nodes or node pools. Give the output of one of: ${ACCEPTED.join('; ')}.`;
  throw new InputError(message, { file: input.name });
}
