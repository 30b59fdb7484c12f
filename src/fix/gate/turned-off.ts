// A change that turns a part off may take that part's objects away, but nothing that the rest needs.
import { escapeRegExp } from 'es-toolkit';
import { isDeclared, type RenderedRelease } from '../../model/analysis.ts';
import type { Resource } from '../../model/workload.ts';
import { leavesOf } from '../../support/keys.ts';
import { countOf, listSome } from '../../support/words.ts';

/** The kinds that a pod names, by the keys that lead to the name. */
const NAMED_UNDER: Record<string, RegExp> = {
  ServiceAccount: /^serviceAccount/,
  ConfigMap: /^configMap/,
  Secret: /^secret|Secrets$/,
  PersistentVolumeClaim: /^claimName$/,
};
const GRANT = /^(?:Cluster)?Role(?:Binding)?$/;
const HOLDS_DATA = ['CustomResourceDefinition', 'PersistentVolumeClaim'];

const kindOf = ({ rendered }: Resource) => rendered.reference.kind;
const nameOf = (resource: Resource) => `${kindOf(resource)} ${resource.rendered.reference.name}`;

/** Whether it holds a pod that is still there after the install. */
export const isLasting = ({ workloads, hook }: Resource) => workloads.length > 0 && !hook;

/** Whether a pod that lasts has the Service's address in its command or its variables. */
function calls(user: Resource, { rendered: { reference } }: Resource): boolean {
  const [name, namespace] = [reference.name, reference.namespace ?? ''].map(escapeRegExp);
  const address = new RegExp(`(?://|@)${name}(?![\\w.-])|(?<![\\w.-])${name}(?::\\d|\\.${namespace}(?![\\w-]))`);
  const containers = isLasting(user)
    ? user.workloads.map(({ pod }) => [pod.spec.initContainers, pod.spec.containers])
    : [];
  return leavesOf(containers).some(
    ({ path, value }) => path.some((key) => /^(?:env|args|command)$/.test(String(key))) && address.test(String(value)),
  );
}

function names(user: Resource, named: Resource): boolean {
  if (kindOf(named) === 'Service') return calls(user, named);
  const key = NAMED_UNDER[kindOf(named)];
  if (!key) return false;
  return user.workloads
    .flatMap(({ pod }) => leavesOf(pod.spec))
    .some(({ path, value }) => value === named.rendered.reference.name && path.some((own) => key.test(String(own))));
}

/** Why the release cannot do without `lost`; nothing if it can. */
export function harmOfLosing(lost: Resource[], left: RenderedRelease): string | undefined {
  if (lost.length === 0 || !isDeclared(left)) return undefined;
  if (!left.resources.some(isLasting)) return 'the switch that turns it off would leave no workload';
  for (const named of lost) {
    const user = left.resources.find((own) => names(own, named));
    if (user) return `the switch that turns it off also removes ${nameOf(named)}, which ${nameOf(user)} needs`;
  }
  const isLeft = (name: unknown) =>
    left.resources.some(({ workloads }) =>
      workloads.some(({ pod }) => (pod.spec.serviceAccountName ?? 'default') === name),
    );
  const grantsToLeft = ({ rendered }: Resource) =>
    leavesOf(rendered.object.subjects).some(({ path, value }) => path.at(-1) === 'name' && isLeft(value));
  const hasPod = lost.some(({ workloads }) => workloads.length > 0);
  const grant = lost.find((own) => GRANT.test(kindOf(own)) && (!hasPod || grantsToLeft(own)));
  return grant && `the switch that turns it off takes ${nameOf(grant)} from the pods that stay`;
}

/** What the user gives up, as a sentence: the workloads and what holds data by name, the rest by number. */
export function describeLoss(lost: Resource[]): string {
  const weighty = lost.filter((own) => own.workloads.length > 0 || HOLDS_DATA.includes(kindOf(own)));
  const named = weighty.length > 0 ? weighty : lost;
  const rest = lost.length - named.length;
  return `That turns off ${listSome(named.map(nameOf), 5)}${rest > 0 ? `, with ${countOf(rest, 'other object')}` : ''}`;
}
