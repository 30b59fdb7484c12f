import { memoize } from 'es-toolkit';
import type { ValueLink } from '../../model/analysis.ts';
import { findTemplate } from '../../model/chart.ts';
import { type Leaf, leavesOf } from '../../support/keys.ts';
import { lineIndexAt } from '../../support/yaml/documents.ts';
import type { ChartProbe } from '../runner.ts';
import { candidatesIn, isVisible } from './candidates.ts';
import { collectionLink, couldHold, scalarsToTrace } from './collections.ts';
import { renderedField } from './field.ts';
import { type ProbeToken, tokenRegistry } from './tokens.ts';
import { type TracedField, traceFields } from './traced-fields.ts';
import type { Target } from './types.ts';

function isWhole({ value, offset }: ProbeToken, scalar: Leaf): boolean {
  return String(value) === String(scalar.value) && (offset === undefined || offset === String(value).length);
}

function linkOf(token: ProbeToken, scalar: Leaf): ValueLink {
  const { path: valuePath, value, offset } = token;
  const link: ValueLink = { path: scalar.path, valuePath, how: isWhole(token, scalar) ? 'whole' : 'part' };
  return String(value).includes('\n') ? { ...link, lineInValue: lineIndexAt(String(value), offset ?? 0) } : link;
}

/** For each target, the values that a render proves to link it and the scalars below it. */
export async function traceValues(probe: ChartProbe, targets: Target[]): Promise<Map<Target, ValueLink[]>> {
  const { merged } = probe.values();
  const leaves = leavesOf(merged);
  const tokenFor = tokenRegistry();
  // Many workloads share a scalar, and only its last keys bear on who is possible.
  const candidatesByKey = memoize((key: string) => {
    const scalar = JSON.parse(key) as Leaf;
    return leaves.flatMap((leaf) => candidatesIn(leaf, scalar));
  });
  const fieldsOf = (target: Target): TracedField[] => {
    const field = renderedField(target);
    const { scope } = findTemplate(probe.tree, target.rendered.template).chart;
    const { scalars, onlyAsWhole } = scalarsToTrace(field);
    return scalars.map((scalar) => {
      const candidates = candidatesByKey(JSON.stringify({ path: scalar.path.slice(-2), value: scalar.value }))
        .filter(({ path }) => isVisible(path, scope))
        .filter(({ path }) => !onlyAsWhole || couldHold(field, scalar.path, path, merged));
      return { rendered: target.rendered, scalar, candidates: candidates.map(tokenFor), proven: [] };
    });
  };

  const fields = new Map(targets.map((target) => [target, fieldsOf(target)]));
  await traceFields(probe, [...fields.values()].flat());
  return new Map(
    [...fields].map(([target, own]) => {
      const links = own.flatMap(({ proven, scalar }) => proven.map((token) => linkOf(token, scalar)));
      const whole = collectionLink(renderedField(target), links, merged);
      return [target, whole ? [whole, ...links] : links];
    }),
  );
}
