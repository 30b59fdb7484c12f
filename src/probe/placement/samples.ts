// What a user would put into a placement value: several entries, with and without their optional fields.
import { pick } from 'es-toolkit';
import { stringify } from 'yaml';
import { standsForNodeAffinity, type ValueField } from '../../model/placement-fields.ts';
import { asList, asMapping, type KeyPath, valueAt } from '../../support/data.ts';
import { isScalar, leavesOf } from '../../support/keys.ts';
import { type Install, type ValueChange, valuesOf, withChanges } from '../explore/changes.ts';
import type { OfferedValue } from './offered.ts';

/** Every entry holds `tag`. A complete sample leaves out nothing that a strict schema might ask for. */
const SAMPLES: Record<ValueField, (tag: string, isComplete: boolean) => unknown> = {
  nodeSelector: (tag) => ({ [`${tag}.example/pool`]: 'general', [`${tag}.example/dedicated`]: 'true' }),
  tolerations: (tag, isComplete) => {
    const pool = { key: `${tag}.example/pool`, operator: 'Equal', value: 'general', effect: 'NoSchedule' };
    const spot = { key: `${tag}.example/spot`, operator: 'Exists' };
    const lost = { key: `${tag}.example/lost`, operator: 'Exists', effect: 'NoExecute', tolerationSeconds: 60 };
    return isComplete ? [pool, { ...pool, key: spot.key, value: 'yes-please' }] : [pool, spot, lost];
  },
  affinity: (tag) => {
    const term = (name: string) => ({
      matchExpressions: [{ key: `${tag}.example/${name}`, operator: 'In', values: ['a', 'b'] }],
    });
    const preferPods = (name: string) => ({
      preferredDuringSchedulingIgnoredDuringExecution: [
        { weight: 50, podAffinityTerm: { labelSelector: term(name), topologyKey: 'kubernetes.io/hostname' } },
      ],
    });
    return {
      nodeAffinity: {
        requiredDuringSchedulingIgnoredDuringExecution: { nodeSelectorTerms: [term('pool'), term('zone')] },
      },
      podAffinity: preferPods('near'),
      podAntiAffinity: preferPods('apart'),
    };
  },
  // Without a selector a constraint counts no pods, so users leave it out only where the chart supplies one.
  topologySpreadConstraints: (tag, isComplete) =>
    ['zone', 'rack'].map((name) => ({
      maxSkew: 1,
      topologyKey: `${tag}.example/${name}`,
      whenUnsatisfiable: 'ScheduleAnyway',
      ...((isComplete || name === 'zone') && { labelSelector: { matchLabels: { app: 'web' } } }),
    })),
  strategy: (tag) => ({ rollingUpdate: { maxSurge: tag } }),
};

export const holds = (value: unknown, token: string) => JSON.stringify(value ?? null).includes(token);

/** What the pod's field should hold once the value is set. */
export function expectedOf({ field, parts, token, isComplete, needsSelector }: OfferedValue<ValueField>): unknown {
  const sample = SAMPLES[field](token, isComplete === true || needsSelector);
  return parts ? pick(asMapping(sample), parts) : sample;
}

export function sampleChange(value: OfferedValue<ValueField>): ValueChange {
  const expected = expectedOf(value);
  const sample = standsForNodeAffinity(value.path) ? asMapping(expected).nodeAffinity : expected;
  return { path: value.path, value: value.asText ? stringify(sample) : sample };
}

/** What the templates see once these are set. */
export const sampledIn = (install: Install, values: OfferedValue<ValueField>[]) =>
  withChanges(valuesOf(install), values.map(sampleChange));

/** With a word in place of each token. */
export function readable<Value>(value: Value): Value {
  return JSON.parse(JSON.stringify(value).replace(/zq\d+q/g, 'nodes')) as Value;
}

/** The keys to the first part of `expected` that `actual` lacks. A list's items may come in any order. */
export function firstLost(expected: unknown, actual: unknown, path: KeyPath = []): KeyPath | undefined {
  if (isScalar(expected)) return expected === actual ? undefined : path;
  if (actual == null) return path;
  if (Array.isArray(expected)) {
    const losses = expected.map((item, index) => {
      const candidates = asList(actual).map((own) => firstLost(item, own, [...path, index]));
      const twin = asList(actual).findIndex((own) => isScalar(item) || JSON.stringify(own).includes(identifying(item)));
      return candidates.includes(undefined) ? undefined : (candidates[twin] ?? [...path, index]);
    });
    return losses.find((lost) => lost);
  }
  // A chart may well spread by its own pods' labels.
  const wanted = Object.entries(asMapping(expected)).filter(
    ([key]) => key !== 'labelSelector' || !('maxSkew' in asMapping(expected)),
  );
  return wanted.map(([key, item]) => firstLost(item, valueAt(actual, [key]), [...path, key])).find((lost) => lost);
}

/** The label in an item, by which its counterpart is known. */
function identifying(item: unknown): string {
  const texts = leavesOf(item).map(({ value }) => String(value));
  return texts.find((text) => text.includes('/')) ?? texts[0] ?? '';
}
