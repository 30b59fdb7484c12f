import { type Violation, isRenderedChart } from '../../model/analysis.ts';
import type { Values } from '../../model/chart.ts';
import type { Remedy } from '../../model/rule.ts';
import type { Probed } from '../../probe/placement/types.ts';
import { winnerOf } from '../../render/helm/values.ts';
import { asList } from '../../support/data.ts';
import type { YamlChange } from '../../support/yaml/edit/changes.ts';
import { objectChanges } from '../proposals/object-changes.ts';
import { attemptsAt, proposalFrom } from '../proposals/proposal.ts';
import type { Fixer, NoFixReason } from '../proposals/types.ts';
import { additionChanges, asSelection, demandFor } from './values/additions.ts';
import { fileChanges } from './values/layers.ts';
import { removalChanges, settingChanges } from './values/replacements.ts';

/** A list whose one item is a value cannot be widened, but that value can be changed. */
function movesOf({ remedies }: Violation): Remedy[][] {
  return remedies.flatMap((remedy) => {
    if (remedy.action !== 'set' || remedy.path.at(-1) !== 'values') return [];
    const values = asList(remedy.value);
    return values.length === 2 ? [[{ ...remedy, path: [...remedy.path, 0], value: values[1] }]] : [];
  });
}

/** Whether the changes take out something that the user gave, rather than a default that they may not know of. */
function undoesUser(changes: YamlChange[], values: Values): boolean {
  return changes.some(({ op, path }) => op === 'delete' && winnerOf(values, path)?.role !== 'defaults');
}

/** For a violation whose remedies lead to no value. */
function deadEnd({ remedies }: Violation, probed?: Probed): NoFixReason {
  if (remedies.some((remedy) => 'path' in remedy)) return { reason: 'no value was found that sets this field' };
  const field = remedies.some(({ action }) => action === 'tolerate') ? 'tolerations' : 'nodeSelector';
  return probed?.complete
    ? { reason: `no value was found that adds to the pod's ${field}` }
    : { reason: `a render with trial values failed, so none is known to reach the pod's ${field}` };
}

/** Changes the values that reach the field: in the last -f file, else in the chart's values.yaml. */
export const valuesFixer: Fixer = (wanted, probes, scope) => {
  const servedBy = demandFor(wanted);

  return (violation) => {
    const { rendering } = violation;
    if (!isRenderedChart(rendering)) return [];
    const { release } = rendering;
    const values = release.values();
    const context = { probed: probes.get(rendering), merged: values.merged, release };
    const waysTo = (remedy: Remedy): YamlChange[][] => {
      if (remedy.action === 'remove') return removalChanges(remedy.path, violation, values.merged);
      const served = servedBy(JSON.stringify(remedy));
      if (remedy.action !== 'set') return additionChanges(remedy, violation, { ...context, served });
      const ways = settingChanges(objectChanges(remedy, violation), violation, context);
      const selection = ways.length === 0 && asSelection(remedy, violation);
      return selection ? additionChanges(selection, violation, { ...context, served }) : ways;
    };
    const attempts = [...attemptsAt(violation), ...movesOf(violation)].flatMap((remedies) => {
      const ways = remedies.map(waysTo);
      const combined = ways.length === 1 ? ways.flat() : [ways.flatMap(([best = []]) => best)];
      return combined.filter((changes) => changes.length > 0).map((changes) => ({ changes, remedies }));
    });
    if (attempts.length === 0) return [deadEnd(violation, context.probed)];
    if (violation.remedies.every(({ action }) => action === 'remove')) {
      attempts.sort((a, b) => Number(undoesUser(a.changes, values)) - Number(undoesUser(b.changes, values)));
    }

    return attempts.flatMap(({ changes, remedies }) =>
      fileChanges(changes, release, scope).map((own) =>
        'reason' in own ? own : proposalFrom(own, remedies, violation),
      ),
    );
  };
};
