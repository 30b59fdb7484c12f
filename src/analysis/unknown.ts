// Values that are encrypted, or that only the cluster knows.
import type { Rendered, Violation } from '../model/analysis.ts';
import type { Note } from '../model/api.ts';
import { holdsUnknown } from '../model/unknown.ts';
import { valueAt } from '../support/data.ts';
import { dotted, leavesOf, startsWithKeys } from '../support/keys.ts';

/** Whether the field at fault holds such a value. */
export function isAboutUnknown({ resource, path }: Violation): boolean {
  const { object, unknown = [] } = resource?.rendered ?? {};
  return holdsUnknown(valueAt(object, path)) || unknown.some((field) => startsWithKeys(path, field));
}

/** Says which parts of the workloads went unchecked. */
export function unknownNotes({ source, renderings }: Rendered): Note[] {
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
