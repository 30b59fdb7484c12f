// A value that is encrypted, or that only the cluster knows, causes no finding and hides no other.
import type { Analysis, Violation } from '../model/analysis.ts';
import type { Note } from '../model/api.ts';
import { milder } from '../model/levels.ts';
import { holdsUnknown } from '../model/unknown.ts';
import { valueAt } from '../support/data.ts';
import { dotted, leavesOf, startsWithKeys } from '../support/keys.ts';

export function settleUnknown(violation: Violation): Violation[] {
  const { rendering, resource, path, remedies, level, details } = violation;
  const controller = rendering?.release.controller;
  if (!controller || !resource) return [violation];
  const { object, unknown = [] } = resource.rendered;
  if (holdsUnknown(valueAt(object, path)) || unknown.some((field) => startsWithKeys(path, field))) return [];
  const { unknownValues = [] } = controller;
  if (unknownValues.length === 0 || !remedies.some((remedy) => !('path' in remedy))) return [violation];
  // What the pod lacks may be among those values.
  const doubt = `The values in ${unknownValues.join(' and ')} cannot be read here, and may mend this.`;
  return [{ ...violation, level: milder(level, 'warning'), details: [...details, doubt] }];
}

/** Says which parts of the workloads went unchecked. */
export function unknownNotes({ source, renderings }: Analysis): Note[] {
  return renderings.flatMap(({ release: { controller }, resources }) => {
    const fields = resources.flatMap(({ rendered: { object, reference, unknown = [] }, workloads }) => {
      const images =
        workloads.length > 0 && controller
          ? leavesOf(object).filter(({ path, value }) => path.at(-1) === 'image' && holdsUnknown(value))
          : [];
      const placing =
        workloads.length > 0 ? unknown.filter((path) => path.some((key) => PLACES.test(String(key)))) : [];
      return [...images.map(({ path }) => path), ...placing].map(
        (path) => `${dotted(path)} of ${reference.kind} ${reference.name}`,
      );
    });
    const unread = [...(controller?.unknownValues ?? []).map((name) => `the values in ${name}`), ...fields];
    return unread.length > 0
      ? {
          source: source.name,
          message: `Only the cluster knows these, so they were not checked: ${unread.join(', ')}.`,
        }
      : [];
  });
}

const PLACES = /^(?:nodeSelector|nodeName|tolerations|affinity|resources|replicas|\w+ClassName)$/;
