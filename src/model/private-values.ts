// Which of a user's values must stay in their files, and which are the facts that any report is made of.
import { asMapping, isMapping, type Mapping } from '../support/data.ts';
import { orNothing } from '../support/errors.ts';
import { leavesOf } from '../support/keys.ts';
import { holdsWord, type PrivateValue, valuesIn, valuesInEntries } from '../support/mask.ts';
import { readPlainScalar } from '../support/yaml/dialect.ts';
import type { ChartTree, GivenValues } from './chart.ts';
import { type RenderedObject, wholeObject } from './object.ts';
import { AUDITED_FIELDS, fieldNamed } from './placement-fields.ts';
import type { ChartRelease } from './release.ts';

export function isPlacementKey(key: string): boolean {
  return !!fieldNamed(key, AUDITED_FIELDS) || /^(?:node|scheduler|priorityClass|runtimeClass)Name$/.test(key);
}

const entriesOfSet = (argument: string) => argument.split(/(?<!\\),/).map((entry) => entry.replace(/\\(.)/gs, '$1'));

/** A password that lacks its quotes, such as 007123, is read as another number than is written. */
function withNumbersAsWritten(values: PrivateValue[], written = ''): PrivateValue[] {
  const secrets = new Set(values.flatMap(({ text, isSecret }) => (isSecret && /^\d/.test(text) ? text : [])));
  const words = secrets.size > 0 ? (written.match(/\b\d[\w.]*/g) ?? []) : [];
  const respelt = words.filter((word) => !secrets.has(word) && secrets.has(JSON.stringify(readPlainScalar(word))));
  return [...values, ...valuesIn(respelt, true)];
}

function valuesOfFile({ layers, text }: GivenValues): PrivateValue[] {
  // What is written may differ from what Helm is handed, as where a patch overrides it.
  const parsed = orNothing(() => layers().map(({ values, at }) => [values, at?.value]));
  if (!parsed) return valuesInEntries(orNothing(text)?.split('\n') ?? []);
  return withNumbersAsWritten(valuesIn(parsed, false, isPlacementKey), orNothing(text));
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

const OWN_FIELD =
  /^(?:apiVersion|kind|metadata|type|immutable|data|stringData|sops|(?:generateN|n)ame|namespace|labels|annotations|finalizers|ownerReferences|managedFields|uid|resourceVersion|creationTimestamp)$/;

const isOfSecretKind = (kind: unknown) => typeof kind === 'string' && kind.toLowerCase() === 'secret';

/** A Secret's data, what is named like a password, and the values of a release that the document declares. */
export function privateValuesIn(document: Mapping): PrivateValue[] {
  if (isOfSecretKind(document.kind)) {
    const { data, stringData, metadata } = document;
    // An entry that is indented wrongly lands beside the Secret's own fields.
    const strays = [document, asMapping(metadata)].flatMap((own) =>
      Object.entries(own).flatMap(([key, value]) => (OWN_FIELD.test(key) ? [] : [value])),
    );
    const decoded = valuesIn(data).map(({ text }) => Buffer.from(text, 'base64').toString());
    const whole = valuesIn([data, decoded, stringData, strays], true);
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
  const whole = isOfSecretKind(reference.kind) ? orNothing(() => wholeObject(rendered)) : object;
  const filledIn = built ? valuesIn(object).filter(({ text }) => !built.text.includes(text)) : [];
  return [...withNumbersAsWritten(privateValuesIn(asMapping(whole)), rendered.text), ...filledIn];
}

const FACT = /^(?:apiVersion|kind|name|namespace|\w+Name|image|replicas|\w*[pP]ort|accessModes|mountPath|sizeLimit)$/;
const FACTS = /^(?:resources|labels|selector|\w*[sS]trategy|securityContext|hostPath|\w+KeyRef)$/;

/** Any other text never becomes a label, and so says nothing of the object. */
const LABEL_VALUE = /^[\w.-]{0,63}$/;

/** What says which object this is, what it runs, and where. The report is about these, wherever they were given. */
export function factsOf(object: unknown): string[] {
  if (Array.isArray(object)) return object.flatMap(factsOf);
  return Object.entries(asMapping(object)).flatMap(([key, value]) => {
    if (key === 'labels' && isMapping(value))
      return [...Object.keys(value), ...valuesIn(value).flatMap(({ text }) => (LABEL_VALUE.test(text) ? text : []))];
    if (isPlacementKey(key) || FACTS.test(key) || (FACT.test(key) && !isMapping(value)))
      return [...(isMapping(value) ? Object.keys(value) : []), ...valuesIn(value).map(({ text }) => text)];
    return HOLDS_VALUES.test(key) || /^(?:string)?data$/i.test(key) ? [] : factsOf(value);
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
