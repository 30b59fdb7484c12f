// Who may use which of OpenShift's security context constraints, by the release's own objects.
import { listAt, textAt } from '../../model/fields.ts';
import { wholeObject } from '../../model/object.ts';
import type { Resource } from '../../model/workload.ts';
import { asText, groupBy } from '../../support/data.ts';

const RBAC = 'rbac.authorization.k8s.io';
const STOCK_ROLE = /^system:openshift:scc:(.+)/;
const ANY = '*';

interface Grant {
  /** A user or a group, as the API server names it. */
  subject: string;
  constraint: string;
}

const textsAt = (root: unknown, field: string) => listAt(root, [field]).map(asText);

function constraintsIn(rule: unknown): string[] {
  const covers = (field: string, wanted: string) => textsAt(rule, field).some((text) => [wanted, ANY].includes(text));
  const grantsUse =
    covers('apiGroups', 'security.openshift.io') &&
    covers('resources', 'securitycontextconstraints') &&
    covers('verbs', 'use');
  const names = textsAt(rule, 'resourceNames');
  return grantsUse ? (names.length > 0 ? names : [ANY]) : [];
}

function grantsOfBinding({ rendered }: Resource, roles: Map<string, Resource[]>): Grant[] {
  const binding = wholeObject(rendered);
  const { namespace } = rendered.reference;
  const name = textAt(binding, ['roleRef', 'name']) ?? '';
  const own = roles.get(textAt(binding, ['roleRef', 'kind']) === 'Role' ? `${namespace}/${name}` : name) ?? [];
  const stock = name === 'cluster-admin' ? ANY : STOCK_ROLE.exec(name)?.[1];
  const rules = own.flatMap((role) => listAt(wholeObject(role.rendered), ['rules']));
  const constraints = stock === undefined ? rules.flatMap(constraintsIn) : [stock];
  return listAt(binding, ['subjects']).flatMap((entry) => {
    const isAccount = textAt(entry, ['kind']) === 'ServiceAccount';
    const prefix = isAccount ? `system:serviceaccount:${textAt(entry, ['namespace']) ?? namespace}:` : '';
    return constraints.map((constraint) => ({ subject: prefix + (textAt(entry, ['name']) ?? ''), constraint }));
  });
}

/** A constraint may list its own users. */
function grantsOfConstraint({ rendered }: Resource): Grant[] {
  const subjects = ['users', 'groups'].flatMap((field) => textsAt(wholeObject(rendered), field));
  return subjects.map((subject) => ({ subject, constraint: rendered.reference.name }));
}

/** user or group → the constraints that it may use, `*` for all. Undefined if the release grants none. */
export function sccGrantsOf(all: (kind: string) => Resource[]): Record<string, string[]> | undefined {
  const roles = groupBy([...all(`Role.${RBAC}`), ...all(`ClusterRole.${RBAC}`)], ({ rendered: { reference } }) =>
    reference.kind === 'Role' ? `${reference.namespace}/${reference.name}` : reference.name,
  );
  const bindings = [...all(`RoleBinding.${RBAC}`), ...all(`ClusterRoleBinding.${RBAC}`)];
  const grants = [
    ...bindings.flatMap((binding) => grantsOfBinding(binding, roles)),
    ...all('SecurityContextConstraints.security.openshift.io').flatMap(grantsOfConstraint),
  ];
  if (grants.length === 0) return undefined;
  const bySubject = [...groupBy(grants, ({ subject }) => subject)];
  return Object.fromEntries(bySubject.map(([subject, own]) => [subject, own.map(({ constraint }) => constraint)]));
}
