// Helm and Kustomize quote values in their errors. Their words pass here before anything shortens, logs or reports them.
import { givenValuesOf, isInChart, privateValuesIn } from '../../model/private-values.ts';
import type { ChartRelease } from '../../model/release.ts';
import { asList, asMapping } from '../../support/data.ts';
import { orNothing } from '../../support/errors.ts';
import type { Files } from '../../support/files.ts';
import { HIDDEN, holdsWord, maskOf, type PrivateValue, valuesIn, valuesInEntries } from '../../support/mask.ts';
import { readDocuments } from '../../support/yaml/place.ts';

/** What their errors are recognised by. */
const OWN_WORDS = 'Error error execution executing template templates values schema release failed string';

/** Go's YAML parser quotes the start of a value, or what it took for an anchor. */
const PIECE_OF_VALUE = /(?<=!!\w+ `)[^`]*|(?<=unknown anchor ')[^']*/g;

function masked(text: string, values: PrivateValue[], isKnown: (value: PrivateValue) => boolean): string {
  const spares = (value: PrivateValue) => holdsWord(OWN_WORDS, value.text) || isKnown(value);
  return maskOf(values)(text, spares).replace(PIECE_OF_VALUE, HIDDEN);
}

export function withoutGivenValues(text: string, release: ChartRelease): string {
  const names = release.chart.charts.map(({ id }) => id).join(' ');
  return masked(text, givenValuesOf(release), ({ text: word, isSecret }) =>
    isSecret ? holdsWord(names, word) : word === release.name || isInChart(release.chart, word),
  );
}

function valuesOfInput(file: string, files: Files): PrivateValue[] {
  const documents = orNothing(() => readDocuments(file, files).map(({ value }) => value));
  // A generator's file, such as .env.
  if (!documents?.every((value) => typeof value === 'object'))
    return valuesInEntries(orNothing(() => files.text(file).split('\n')) ?? [], documents !== undefined);
  return documents.map(asMapping).flatMap((document) => {
    const literals = asList(document.secretGenerator).flatMap((one) => valuesIn(asMapping(one).literals));
    const patches = [document.patches, document.patchesStrategicMerge].flatMap((list) =>
      asList(list).flatMap((one) => valuesIn(asMapping(one).patch ?? one)),
    );
    const textsOf = (values: PrivateValue[]) => values.flatMap(({ text }) => text.split('\n'));
    const patched = textsOf(patches).filter((line) => !/^[\s-]*(?:apiVersion|kind|name|namespace|op|path):/.test(line));
    return [...privateValuesIn(document), ...valuesInEntries(textsOf(literals), true), ...valuesInEntries(patched)];
  });
}

/** `inputs` are the files that the kustomization reads. */
export function withoutInputValues(text: string, inputs: string[], files: Files): string {
  const values = inputs.filter((file) => files.isFile(file)).flatMap((file) => valuesOfInput(file, files));
  return masked(text, values, (value) => holdsWord(inputs.join(' '), value.text));
}
