// Go's option missingkey=error. Helm has no way to set it, so each field that a template reads is tested first.
import type { Field } from '../../declared/field.ts';

/** It prints nothing, so `or` goes on to the field. */
export const NEED_HELPER = [
  '{{ define "need" }}{{ $at := .from }}{{ range splitList "." (trimPrefix "." .field) }}{{ if kindIs "map" $at }}',
  '{{ if not (hasKey $at .) }}{{ fail (print "no parameter has " $.field) }}{{ end }}',
  '{{ $at = get $at . }}{{ end }}{{ end }}{{ end }}',
].join('');

/** The last option counts. */
export function refusesMissingKeys(field: Field): boolean {
  const options = field.top.texts('spec', 'goTemplateOptions');
  return options.findLast((option) => option.startsWith('missingkey=')) === 'missingkey=error';
}

/** Texts and comments are matched only to be passed over. */
const FIELD = /"(?:\\.|[^"\\])*"|`[^`]*`|\/\*.*?\*\/|(?<![\w).$])(\$\w*)?((?:\.[A-Za-z_]\w*)+)/gs;

export const withKeysNeeded = (action: string) =>
  action.replace(FIELD, (whole, variable?: string, field?: string) =>
    field ? `(or (include "need" (dict "from" ${variable ?? '.'} "field" "${field}")) ${whole})` : whole,
  );
