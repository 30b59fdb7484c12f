import type { Analysis } from '../../model/analysis.ts';
import { wholeObject } from '../../model/object.ts';
import { isMapping } from '../../support/data.ts';
import type { SourceResult } from '../run/result.ts';

/** Shorter values, such as a port or "admin", would turn up in almost any text. */
const SHORTEST_SECRET = 6;

function secretValues({ renderings }: Analysis): string[] {
  const valuesOf = (field: unknown) => (isMapping(field) ? Object.values(field).map(String) : []);
  return renderings
    .flatMap(({ resources }) => resources.filter(({ rendered }) => rendered.reference.kind === 'Secret'))
    .flatMap(({ rendered }) => {
      const { data, stringData } = wholeObject(rendered);
      const decoded = valuesOf(data).map((text) => Buffer.from(text, 'base64').toString());
      return [...valuesOf(data), ...decoded, ...valuesOf(stringData)];
    })
    .filter(({ length }) => length >= SHORTEST_SECRET);
}

/** A message may quote a Secret, and an edit repeats the line beside it, which in a -f file may hold one. */
function mayQuoteSecret({ findings, notes }: SourceResult, analysis: Analysis): boolean {
  const { scenarios, files } = analysis.source;
  const edits = findings.flatMap(({ fix }) => fix?.edits ?? []);
  const given = scenarios.flatMap(({ valueFiles }) => valueFiles).map((file) => files.name(file));
  if (edits.some(({ file }) => given.includes(file))) return true;
  if (findings.some(({ object }) => object?.kind === 'Secret')) return true;
  const texts = [...edits.map(({ text }) => text), ...[...findings, ...notes].map(({ message }) => message)].join('\n');
  return texts !== '' && secretValues(analysis).some((value) => texts.includes(value));
}

/** Whether a result is safe to keep, and sure to hold while its key does. A failure may pass. */
export function isStorable(result: SourceResult, analysis: Analysis): boolean {
  return result.failures.length === 0 && !mayQuoteSecret(result, analysis);
}
