import { isMapping, type Mapping } from '../../support/data.ts';
import { InputError } from '../../support/errors.ts';
import { splitDocuments } from '../../support/yaml/documents.ts';
import { parseYaml } from '../../support/yaml/parse.ts';
import { importAks, isAksOutput } from './aks.ts';
import { importNodePool } from './node-pools.ts';
import { importTerraform, isTerraformOutput } from './terraform.ts';
import type { Imported } from './pools.ts';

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
];

function documentsOf({ name, text }: ImportInput): unknown[] {
  try {
    // Far quicker on a large listing, and YAML's error is the one with a line.
    return [JSON.parse(text) as unknown];
  } catch {
    return splitDocuments(text).map((document) => parseYaml(document.text, { file: name, line: document.line }));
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
  if (isAksOutput(item)) return [importAks(item)];
  return isTerraformOutput(item) ? importTerraform(item) : [];
}

/** The Node objects of one input, and the pools that it declares. */
export function recognise(input: ImportInput): { nodes: Mapping[]; declared: Imported[] } {
  const items = documentsOf(input).flatMap(itemsOf);
  const nodes = items.filter(({ kind, apiVersion = 'v1' }) => kind === 'Node' && apiVersion === 'v1');
  const declared = items.flatMap(importDeclaration);
  if (nodes.length > 0 || declared.some(({ pools, preset }) => pools.length > 0 || preset)) return { nodes, declared };
  const message = items.some(isTerraformOutput)
    ? 'This Terraform output holds no AKS, EKS, GKE or Typhoon pool. Import `kubectl get nodes -o json` instead.'
    : `This holds no nodes or node pools. Give the output of one of: ${ACCEPTED.join('; ')}.`;
  throw new InputError(message, { file: input.name });
}
