// The branches of the scheduling library that a run must reach, each told by what was drawn and what came of it.
import { GPU, HOSTNAME } from './clusters.js';

/** The pod holds this text, and the scheduler did as `outcome` says. */
const drawn = (text, outcome) => (trial) => JSON.stringify(trial.spec).includes(text) && outcome(trial);
const placed = ({ real }) => real.fit > 0;
const refused = ({ real }) => real.fit === 0;
const said = (text) => (trial) => trial.full.said.some((message) => message.includes(text));
const vaguely = (text) => (trial) => JSON.stringify(trial.vagueProfile).includes(text);

const POD_FEATURES = [
  ...['In', 'NotIn', 'Exists', 'DoesNotExist', 'Gt', 'Lt', 'Equal'].map((operator) => `"operator":"${operator}"`),
  ...['nodeSelector', 'matchFields', 'runtimeClassName', 'initContainers', 'limits', 'hostNetwork', 'hostIP'],
  ...['minDomains', 'matchLabelKeys', 'mismatchLabelKeys', 'namespaces', 'namespaceSelector', 'podAffinity'],
  ...['nodeTaintsPolicy', 'nodeAffinityPolicy'].flatMap((field) => [`"${field}":"Honor"`, `"${field}":"Ignore"`]),
  ...['"restartPolicy":"Always"', '"labelSelector":{}', 'ScheduleAnyway', 'beta.kubernetes.io'],
  ...[GPU, 'hugepages-2Mi', 'ephemeral-storage'],
];

const OUTCOMES = [
  ...['arch-mismatch:', 'selector-mismatch:', 'untolerated-taint:', 'insufficient-resources:'],
  ...['topology-key-missing:', 'replicas-do-not-fit:', 'rollout-deadlock:', 'only empty terms'],
  `anti-affinity allows one pod for each ${HOSTNAME}`,
  'anti-affinity allows one pod for each topology',
  ...['host port 9000', 'the nodes run out of', 'fewer than minDomains', 'is full at', 'nodeTaintsPolicy: Ignore'],
];

const OMISSIONS = ['["amd64","arm64"]', '"min":0', '"otherLabels"', '"requirements"'];

export const BRANCHES = Object.fromEntries([
  ...POD_FEATURES.flatMap((text) => [
    [`a placed pod with ${text}`, drawn(text, placed)],
    [`a refused pod with ${text}`, drawn(text, refused)],
  ]),
  ['a placed pod with pod-level resources', (trial) => trial.spec.resources && placed(trial)],
  ...OUTCOMES.map((text) => [`a finding with "${text}"`, said(text)]),
  ...OMISSIONS.map((text) => [`a vague profile with ${text}`, vaguely(text)]),
]);
