// Go's option missingkey=error. Helm has no way to set it, so each field that a template reads is tested first.
import { valueAt } from '../../../support/data.ts';
import type { Field } from '../../declared/field.ts';

/** It prints nothing, so `or` goes on to the field. */
export const NEED_HELPER = [
  '{{ define "need" }}{{ $at := .from }}{{ range splitList "." (trimPrefix "." .field) }}{{ if kindIs "map" $at }}',
  '{{ if not (hasKey $at .) }}{{ fail (print "no parameter has " $.field) }}{{ end }}',
  '{{ $at = get $at . }}{{ end }}{{ end }}{{ end }}',
].join('');

/** The last option counts. */
export function refusesMissingKeys({ owner }: Field): boolean {
  const options = [valueAt(owner.object, ['spec', 'goTemplateOptions'])].flat();
  return options.findLast((option) => String(option).startsWith('missingkey=')) === 'missingkey=error';
}

/** Texts and comments are matched only to be passed over. */
const FIELD = /"(?:\\.|[^"\\])*"|`[^`]*`|\/\*.*?\*\/|(?<![\w).$])(\$\w*)?((?:\.[A-Za-z_]\w*)+)/gs;

export const withKeysNeeded = (action: string) =>
  action.replace(FIELD, (whole, variable?: string, field?: string) =>
    field ? `(or (include "need" (dict "from" ${variable ?? '.'} "field" "${field}")) ${whole})` : whole,
  );
