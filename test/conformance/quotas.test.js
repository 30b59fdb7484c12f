// Holds quota-refusal against the API server's admission, as the ReplicaSet controller meets it.
import fc from 'fast-check';
import { core } from '../e2e/install/support.js';
import { checkObjects, workload } from '../support/project.js';
import { startControlPlane } from './control-plane.js';
import { COUNT, eventually, expectAgreement, hasError, maybe, oneOf, sample } from './generated.js';

const amounts = (cpu, memory) => maybe(fc.record({ cpu: maybe(oneOf(...cpu)), memory: maybe(oneOf(...memory)) }));
const LOW = amounts(['50m', '0.1', '250m', '500m'], ['64Mi', '100M', '256Mi']);
const HIGH = amounts(['250m', '500m', '1', '2'], ['256Mi', '512Mi', '1Gi']);

const container = fc.record({ resources: fc.record({ requests: LOW, limits: HIGH }) });
const pod = fc.record({
  containers: fc.array(container, { minLength: 1, maxLength: 2 }),
  initContainers: maybe(
    fc.array(
      fc.tuple(container, maybe(oneOf('Always'))).map(([own, restartPolicy]) => ({ ...own, restartPolicy })),
      { maxLength: 2 },
    ),
  ),
  priorityClassName: maybe(oneOf('high')),
});

const limit = fc.oneof(
  fc.record({ type: oneOf('Container'), min: maybe(LOW), defaultRequest: LOW, default: HIGH, max: maybe(HIGH) }),
  fc.record({ type: oneOf('Container'), maxLimitRequestRatio: amounts(['2', '10'], ['4']) }),
  fc.record({ type: oneOf('Pod'), min: maybe(LOW), max: amounts(['2', '4'], ['1Gi', '2Gi']) }),
);

const HARD = {
  pods: ['2', '5'],
  cpu: ['1', '4'],
  'requests.cpu': ['500m', '4'],
  'limits.cpu': ['2', '8'],
  'requests.memory': ['512Mi', '4Gi'],
  'limits.memory': ['1Gi', '8Gi'],
};
const byClass = (operator, values) => ({
  scopeSelector: { matchExpressions: [{ scopeName: 'PriorityClass', operator, values }] },
});
const SCOPES = [
  {},
  {},
  {},
  ...['BestEffort', 'NotBestEffort', 'Terminating', 'NotTerminating'].map((scope) => ({ scopes: [scope] })),
  byClass('In', ['high']),
  byClass('NotIn', ['high']),
  byClass('Exists'),
  byClass('DoesNotExist'),
];
const entry = oneOf(...Object.entries(HARD).flatMap(([name, values]) => values.map((value) => [name, value])));
const quota = fc
  .tuple(fc.array(entry, { minLength: 1, maxLength: 2 }), oneOf(...SCOPES))
  .map(([hard, scope]) => ({ hard: Object.fromEntries(hard), ...scope }));

const scenarios = sample(fc.record({ pod, replicas: oneOf(1, 2, 3), limit: maybe(limit), quota: maybe(quota) })).map(
  ({ limit: item, quota: spec, ...own }, index) => {
    const name = `case-${index}`;
    const metadata = { namespace: name };
    return {
      name,
      limitranges: item && core('LimitRange', name, { spec: { limits: [item] } }, metadata),
      resourcequotas: spec && core('ResourceQuota', name, { spec }, metadata),
      replicaSet: workload({ kind: 'ReplicaSet', name, metadata, ...own }),
    };
  },
);

let api;
beforeAll(
  async () => (api = await startControlPlane({ controllers: 'resourcequota-controller,replicaset-controller' })),
);
afterAll(() => api?.stop());

/** Nothing if the server holds one of the objects invalid. */
async function install({ name, replicaSet, ...rules }) {
  await api.call('POST', '/api/v1/namespaces', { metadata: { name } });
  for (const [plural, object] of Object.entries(rules)) {
    if (object && !(await api.request('POST', `/api/v1/namespaces/${name}/${plural}`, object)).ok) return undefined;
  }
  if (rules.resourcequotas)
    await eventually(
      async () => (await api.call('GET', `/api/v1/namespaces/${name}/resourcequotas/${name}`)).status.used,
    );
  const sets = `/apis/apps/v1/namespaces/${name}/replicasets`;
  if (!(await api.request('POST', sets, replicaSet)).ok) return undefined;
  return eventually(async () => {
    const { status } = await api.call('GET', `${sets}/${name}`);
    const reason = status.conditions?.find(({ message }) => /is forbidden|is invalid/.test(message))?.message;
    return reason || status.replicas === replicaSet.spec.replicas ? { stops: Boolean(reason), reason } : undefined;
  });
}

test(
  'quota-refusal is an error exactly when a ReplicaSet cannot make all its pods',
  async () => {
    await api.call('POST', '/apis/scheduling.k8s.io/v1/priorityclasses', { metadata: { name: 'high' }, value: 10 });
    const answers = [];
    for (const scenario of scenarios) {
      const answer = await install(scenario);
      if (!answer) continue;
      const objects = [scenario.limitranges, scenario.resourcequotas, scenario.replicaSet].filter(Boolean);
      answers.push({
        ...answer,
        scenario,
        flagged: hasError(await checkObjects('amd64', objects), 'quota-refusal', scenario.name),
      });
    }
    expectAgreement('quotas and limit ranges', answers);
  },
  COUNT * 1000 + 60_000,
);
