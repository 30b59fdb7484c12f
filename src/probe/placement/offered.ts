// The placement values that a chart offers, and the shape in which it takes each.
import { uniq } from 'es-toolkit';
import { type AuditedField, standsForNodeAffinity, type ValueField } from '../../model/placement-fields.ts';
import type { ChartOutline } from '../../render/helm/outline/outline.ts';
import { type Term, valuePathsIn } from '../../render/helm/outline/terms.ts';
import { MADE_UP_KEY } from '../../render/helm/outline/walk.ts';
import { asMapping, distinct, isMapping, type KeyPath, type Mapping, valueAt } from '../../support/data.ts';
import { isScalar, leavesOf, samePath, startsWithKeys } from '../../support/keys.ts';
import { Hints } from '../explore/hints.ts';
import { probeToken } from '../render/runner.ts';
import {
  type Breadth,
  breadthOf,
  type CandidatePath,
  hoisted,
  namedAlong,
  namedIn,
  namedInTemplates,
} from './candidates.ts';
import { type PodOutline, printsOf } from './prints.ts';

export interface OfferedValue<Field = AuditedField> extends CandidatePath<Field> {
  /** Marks its sample. */
  token: string;
  breadth: Breadth;
  /** The chart takes it as a text of YAML. */
  asText: boolean;
  /** It has a shape of the chart's own, so no sample can be made for it. */
  isCustom: boolean;
  /** The parts of an affinity that the chart takes, if not all. */
  parts?: string[];
  /** A spread constraint for which no template asks whether it has a selector. */
  needsSelector: boolean;
  /** Set once a schema has refused the usual sample. */
  isComplete?: boolean;
}

const AFFINITY_PARTS = ['nodeAffinity', 'podAffinity', 'podAntiAffinity'];
const TERMS = /^(?:required|preferred)DuringScheduling/;
const ITEM_KEYS =
  /^(?:key|operator|value|effect|tolerationSeconds|maxSkew|minDomains|topologyKey|whenUnsatisfiable|labelSelector|matchLabelKeys|node\w+Policy)$/;

/** Whether Kubernetes' field has these keys. */
function fitsField({ field, path }: CandidatePath<ValueField>, below: KeyPath): boolean {
  const [first, second] = standsForNodeAffinity(path) ? ['nodeAffinity', ...below] : below;
  if (below.length === 0 || field === 'strategy') return true;
  if (field === 'nodeSelector') return typeof first === 'string' && second === undefined;
  if (field === 'affinity')
    return AFFINITY_PARTS.includes(String(first)) && (second === undefined || TERMS.test(String(second)));
  return typeof first === 'number' && (second === undefined || ITEM_KEYS.test(String(second)));
}

const isTable = (value: unknown) => isMapping(value) && Object.values(value).every(isMapping);

/** Whether it is printed with nothing that would turn a list or mapping into YAML. */
function isRaw(term: Term): boolean {
  if (term.is === 'output' || term.is === 'mapping') return false;
  return (
    term.is !== 'call' ||
    (!/^(?:to[A-Z]\w*(?:Yaml|Json)|toYaml|toJson|include)/.test(term.name) &&
      term.args.every((arg) => arg.is === 'mapping' || isRaw(arg)))
  );
}

function shapeOf(candidate: CandidatePath<ValueField>, pods: PodOutline[], values: Mapping, hints: Hints) {
  const { field, path } = candidate;
  const current = valueAt(values, path);
  const prints = pods.flatMap((pod) => printsOf(pod, candidate));
  const templates = uniq(pods.map(({ template }) => template));
  const isRanged = templates.some(({ ranged }) => ranged.some((own) => samePath(own, path)));
  const below = templates.flatMap(({ reads }) =>
    reads.flatMap((own) => (own.length > path.length && startsWithKeys(own, path) ? [own.slice(path.length)] : [])),
  );
  // To look for .Values within an entry is a slip, not a shape.
  const read = below.filter(
    (keys) => !keys.some((key) => /^(?:Values|Release|Chart|Capabilities|Template|Files)$/.test(String(key))),
  );
  const isBlank = current == null || current === '';
  const isPrintedRaw = prints.length > 0 && prints.every(({ isWhole, term }) => isWhole && isRaw(term));
  const asText = isBlank ? isPrintedRaw && hints.example(path) === undefined : typeof current === 'string';
  const isCompared = templates.some(({ comparisons }) =>
    comparisons.some((own) => samePath(own.path, path) && typeof own.value === 'string' && own.value !== ''),
  );
  const isItem = (own: KeyPath) => own.length === path.length + 1 && typeof own.at(-1) === 'number';
  const listsWords = prints.some(({ term }) => isRaw(term) && valuePathsIn(term).some(isItem));
  // A text is for the field only if it is printed, and not just as the value of a container's variable.
  const isText = current === '' || (typeof current === 'string' && prints.length > 0);
  const isOtherThing =
    (isText && prints.every(({ under }) => under === 'value')) ||
    (standsForNodeAffinity(path) && Array.isArray(current));
  // As where each constraint stands under its topology key. A bare `{}` is often a slip for `[]`.
  const isKeyed =
    (field === 'tolerations' || field === 'topologySpreadConstraints') &&
    !Array.isArray(current) &&
    isTable(hints.example(path));
  const readsNamedLabel = field === 'nodeSelector' && !isRanged && read.some(([key]) => !String(key).includes('/'));
  const written = isScalar(current) ? [] : leavesOf(current).map((leaf) => leaf.path);
  const isSetting =
    typeof current === 'string' ? current !== '' && !/[:{]/.test(current) : !isBlank && isScalar(current);
  const hasSettingAsPart =
    field === 'affinity' && Object.values(asMapping(current)).some((part) => part !== null && !isMapping(part));
  const takenParts = uniq(read.map(([part]) => String(part)));
  const takesSome =
    field === 'affinity' && takenParts.length > 0 && !isRanged && !prints.some(({ isWhole }) => isWhole);
  const isSelector = (own: KeyPath) => own.at(-1) === 'labelSelector' && startsWithKeys(own, path);
  const testsSelector = ({ document }: PodOutline) =>
    document.prints.some(({ conditions }) => conditions.some(({ term }) => valuePathsIn(term).some(isSelector)));
  return {
    asText,
    needsSelector:
      field === 'topologySpreadConstraints' &&
      !pods.filter((pod) => printsOf(pod, candidate).length > 0).some(testsSelector),
    isCustom:
      isSetting ||
      isCompared ||
      listsWords ||
      isOtherThing ||
      isKeyed ||
      readsNamedLabel ||
      hasSettingAsPart ||
      ![...read, ...written].every((keys) => fitsField(candidate, keys)),
    parts: standsForNodeAffinity(path) ? ['nodeAffinity'] : takesSome ? takenParts : undefined,
  };
}

/** Gives each path, once, its shape and a token. The tokens count on from `first`. */
export function withShapes<Field extends ValueField>(
  candidates: CandidatePath<Field>[],
  outline: ChartOutline,
  pods: PodOutline[],
  first = 0,
): OfferedValue<Field>[] {
  const { chart } = outline.release;
  const hints = new Hints(chart);
  return distinct(candidates, ({ path }) => path).map(({ field, path }, index) => ({
    field,
    path,
    token: probeToken(first + index),
    breadth: breadthOf(path, chart),
    ...shapeOf({ field, path }, pods, outline.values(), hints),
  }));
}

/** Those in the chart's values, and those that its templates read. */
export function offeredValues<Field extends ValueField>(outline: ChartOutline, pods: PodOutline[], fields: Field[]) {
  const candidates = [
    ...namedIn(outline.values(), fields).map(({ field, path }) => ({ field, path: hoisted(path) })),
    ...pods.flatMap(({ prints }) => prints.flatMap(({ path }) => namedAlong(path, fields))),
    ...namedInTemplates(outline, fields),
  ];
  const real = candidates.filter(({ path }) => !path.includes('Values'));
  return withShapes(real, outline, pods);
}

/** Whether it can be set without making up an entry of a list, or replacing something else. */
export function hasRoom({ path }: { path: KeyPath }, values: Mapping): boolean {
  return path.every((key, depth) => {
    const parent = valueAt(values, path.slice(0, depth));
    if (typeof key === 'number' || key === MADE_UP_KEY) return isMapping(valueAt(parent, [key]));
    return parent == null || isMapping(parent);
  });
}

export const canBeSet = (value: OfferedValue<ValueField>, values: Mapping) => !value.isCustom && hasRoom(value, values);
