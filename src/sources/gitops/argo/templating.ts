// Fills an ApplicationSet's parameters in, in either of its syntaxes.
import { uniq } from 'es-toolkit';
import type { Contents } from '../../../model/chart.ts';
import { chartTree } from '../../../render/helm/tree.ts';
import { chartRelease } from '../../../render/helm/values.ts';
import { asList, isMapping, type Mapping } from '../../../support/data.ts';
import { InputError, messageOf } from '../../../support/errors.ts';
import { leavesOf } from '../../../support/keys.ts';
import type { Field } from '../../declared/field.ts';
import type { Scope } from '../../declared/kind.ts';
import { renderAlone } from '../../declared/objects.ts';
import { NEED_HELPER, refusesMissingKeys, withKeysNeeded } from './missing-keys.ts';

const HAS_ACTION = (text: string) => text.includes('{{');

function textsIn(value: unknown): string[] {
  return leavesOf(value)
    .flatMap(({ path, value: leaf }) => [...path, leaf])
    .filter((text): text is string => typeof text === 'string' && HAS_ACTION(text));
}

function replacing(value: unknown, fill: (text: string) => string): unknown {
  if (typeof value === 'string') return HAS_ACTION(value) ? fill(value) : value;
  if (Array.isArray(value)) return value.map((item) => replacing(item, fill));
  return isMapping(value)
    ? Object.fromEntries(Object.entries(value).map(([key, item]) => [replacing(key, fill), replacing(item, fill)]))
    : value;
}

export const isGoTemplate = (field: Field) => field.top.isOn('spec', 'goTemplate');

/** The parameters as texts, by their keys joined with dots. */
export const flattened = (parameters: Mapping) =>
  new Map(leavesOf(parameters).map(({ path, value }) => [path.join('.'), String(value)]));

/** A name that no parameter has stays as it is. */
function filledFlatly(text: string, parameters: Mapping): string {
  const flat = flattened(parameters);
  return text.replace(/\{\{\s*([^{}\s]+)\s*\}\}/g, (whole, name: string) => flat.get(name) ?? whole);
}

/** The two functions that Argo CD adds to Sprig's. */
const HELPERS = String.raw`{{ define "normalize" }}{{ regexReplaceAll "[^-a-z0-9.]" (lower .) "-" | trunc 253 | trimAll "-." }}{{ end }}
{{ define "slugify" }}{{ regexReplaceAll "[^a-z0-9]+" (lower .) "-" | trunc 50 | trimAll "-" }}{{ end }}`;

/** Helm has Go's templates and Sprig, so it runs them: for each set of parameters, each text. */
async function filledByHelm(
  texts: string[],
  sets: Mapping[],
  field: Field,
  { files, settings }: Scope,
): Promise<string[][]> {
  if (texts.some((text) => /\bslugify\s+(?:\d|true|false)/.test(text)))
    throw field.unchecked('its template calls slugify with options');
  const needsKeys = refusesMissingKeys(field);
  const ownFunctions = (text: string) =>
    text.replace(/\{\{.*?\}\}/gs, (action) =>
      (needsKeys ? withKeysNeeded(action) : action).replace(/(?<![.\w"$])(normalize|slugify)\b/g, 'include "$1"'),
    );
  const calls = texts.map((_, index) => `(include "text${index}" .)`).join(' ');
  const contents = {
    'Chart.yaml': 'apiVersion: v2\nname: set\nversion: 1.0.0\n',
    'templates/_texts.tpl': [
      HELPERS,
      NEED_HELPER,
      ...texts.map((text, index) => `{{ define "text${index}" }}${ownFunctions(text)}{{ end }}`),
    ].join('\n'),
    'templates/all.yaml': `apiVersion: arch-lint.io/v1\nkind: Texts\nsets:\n{{- range .Values.sets }}\n- {{ list ${calls} | toJson }}\n{{- end }}\n`,
    'values.yaml': JSON.stringify({ sets }),
  };
  const bytes: Contents = new Map(Object.entries(contents).map(([name, text]) => [name, () => Buffer.from(text)]));
  const chart = chartTree(
    { contents: bytes, rendersInPlace: false },
    { files, packages: new Map(), outsideSchemas: [] },
  );
  const release = chartRelease({
    scenario: 'default',
    name: 'set',
    namespace: 'default',
    chart,
    given: [],
    set: [],
    setString: [],
  });
  try {
    const [output] = await renderAlone(release, settings);
    return asList(output?.object.sets) as string[][];
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    const cause = messageOf(error.cause ?? error)
      .trim()
      .split(/\n|\): /)
      .at(-1)
      ?.trim();
    // The cluster may have it though its profile does not say so.
    const [, unstated] = /^no parameter has (\.metadata\.(?:labels|annotations)\.\w+)/.exec(cause ?? '') ?? [];
    if (unstated) throw field.unchecked(`its template reads ${unstated}`, 'Give that under `argo` in the profiles.');
    throw field.fault(`This template cannot be filled in: ${cause}. Correct it, or the generator's parameters.`);
  }
}

/** The field's value once for each set of parameters. */
export async function filledWith(sets: Mapping[], field: Field, scope: Scope): Promise<unknown[]> {
  const texts = uniq(textsIn(field.value));
  if (!isGoTemplate(field) || texts.length === 0 || sets.length === 0)
    return sets.map((set) => replacing(field.value, (text) => filledFlatly(text, set)));
  return (await filledByHelm(texts, sets, field, scope)).map((filled) =>
    replacing(field.value, (text) => filled[texts.indexOf(text)] ?? ''),
  );
}
