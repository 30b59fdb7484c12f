// Which of a user's values must stay in their files, and which are the facts that any report is made of.
import { asMapping, isMapping, type Mapping } from '../support/data.ts';
import { orNothing } from '../support/errors.ts';
import { leavesOf } from '../support/keys.ts';
import { holdsWord, type PrivateValue, valuesIn, valuesInEntries } from '../support/mask.ts';
import type { ChartTree, GivenValues } from './chart.ts';
import { type RenderedObject, wholeObject } from './object.ts';
import { AUDITED_FIELDS, fieldNamed } from './placement-fields.ts';
import type { ChartRelease } from './release.ts';

export function isPlacementKey(key: string): boolean {
  return !!fieldNamed(key, AUDITED_FIELDS) || /^(?:node|scheduler|priorityClass|runtimeClass)Name$/.test(key);
}

const entriesOfSet = (argument: string) => argument.split(/(?<!\\),/).map((entry) => entry.replace(/\\(.)/gs, '$1'));

function valuesOfFile({ layers, text }: GivenValues): PrivateValue[] {
  // What is written may differ from what Helm is handed, as where a patch overrides it.
  const parsed = orNothing(() => layers().map(({ values, at }) => [values, at?.value]));
  return parsed ? valuesIn(parsed, false, isPlacementKey) : valuesInEntries(orNothing(text)?.split('\n') ?? []);
}

/** What the user gave a release: with -f or --set, in the config, or in its declaration. */
export function givenValuesOf({ given, set, setString }: ChartRelease): PrivateValue[] {
  const isPlacing = (entry: string) => entry.split('=', 1).join().split(/[.[]/).some(isPlacementKey);
  const entries = [...set, ...setString].flatMap(entriesOfSet).filter((entry) => !isPlacing(entry));
  return [...given.filter(({ role }) => role === 'user').flatMap(valuesOfFile), ...valuesInEntries(entries)];
}

/** Those of them that say where pods go, which is what a report is about. */
export function givenPlacementOf({ given }: ChartRelease): string[] {
  const leaves = given.flatMap(({ layers }) => orNothing(layers) ?? []).flatMap(({ values }) => leavesOf(values));
  return leaves.filter(({ path }) => path.map(String).some(isPlacementKey)).map(({ value }) => String(value));
}

/** Where a declaration holds the values of a release. */
const HOLDS_VALUES = /^(?:values|valuesInline|valuesObject|parameters|substitute)$/;

/** A Secret's data, what is named like a password, and the values of a release that the document declares. */
export function privateValuesIn(document: Mapping): PrivateValue[] {
  if (document.kind === 'Secret') {
    const { data, stringData } = document;
    const decoded = valuesIn(data).map(({ text }) => Buffer.from(text, 'base64').toString());
    const whole = valuesIn([data, decoded, stringData], true);
    // An entry may be a whole file of settings.
    const lines = whole.flatMap(({ text }) => (text.includes('\n') ? text.split('\n') : []));
    return [...whole, ...valuesInEntries(lines)];
  }
  const declared = leavesOf(document).filter(({ path }) => path.some((key) => HOLDS_VALUES.test(String(key))));
  return [
    ...valuesIn(document).filter(({ isSecret }) => isSecret),
    ...valuesIn(declared.flatMap(({ path, value }) => (path.map(String).some(isPlacementKey) ? [] : [value]))),
  ];
}

/** Also what was filled in for a variable, which may come from a Secret. */
export function privateValuesOf(rendered: RenderedObject): PrivateValue[] {
  const { reference, object, built } = rendered;
  const whole = reference.kind === 'Secret' ? orNothing(() => wholeObject(rendered)) : object;
  const filledIn = built ? valuesIn(object).filter(({ text }) => !built.text.includes(text)) : [];
  return [...privateValuesIn(asMapping(whole)), ...filledIn];
}

const FACT = /^(?:apiVersion|kind|name|namespace|\w+Name|image|replicas|\w*[pP]ort|accessModes|mountPath|sizeLimit)$/;
const FACTS = /^(?:resources|labels|selector|\w*[sS]trategy|securityContext|hostPath|\w+KeyRef)$/;

/** What says which object this is, what it runs, and where. The report is about these, wherever they were given. */
export function factsOf(object: unknown): string[] {
  if (Array.isArray(object)) return object.flatMap(factsOf);
  return Object.entries(asMapping(object)).flatMap(([key, value]) => {
    if (isPlacementKey(key) || FACTS.test(key) || (FACT.test(key) && !isMapping(value)))
      return [...(isMapping(value) ? Object.keys(value) : []), ...valuesIn(value).map(({ text }) => text)];
    return HOLDS_VALUES.test(key) ? [] : factsOf(value);
  });
}

/** Whether a file, by its path in a chart, is part of what every user of the chart gets. */
export const isChartsOwn = (name: string) =>
  /^(?:templates\/|crds\/|values\.(?:yaml|schema\.json)$|Chart\.)/.test(name);

/** Whether the chart itself spells this out, so that to repeat it gives nothing away. */
export function isInChart({ charts }: ChartTree, word: string): boolean {
  return charts.some(({ id, files }) =>
    [...files].some(([name, file]) => isChartsOwn(name) && holdsWord(`${id}/${name}\n${file.text()}`, word)),
  );
}
