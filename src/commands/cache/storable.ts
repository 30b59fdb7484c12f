import { existsSync } from 'node:fs';
import path from 'node:path';
import type { Analysis } from '../../model/analysis.ts';
import type { OpenSource } from '../../model/source.ts';
import { wholeObject } from '../../render/objects/read.ts';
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
function mayQuoteSecret({ findings, notes }: SourceResult, analysis: Analysis, cwd: string): boolean {
  const edits = findings.flatMap(({ fix }) => fix?.edits ?? []);
  const given = analysis.source.scenarios.flatMap(({ valueFiles, ci }) => valueFiles.slice(ci ? 1 : 0));
  if (edits.some(({ file }) => given.includes(path.resolve(cwd, file)))) return true;
  if (findings.some(({ object }) => object?.kind === 'Secret')) return true;
  const texts = [...edits.map(({ text }) => text), ...[...findings, ...notes].map(({ message }) => message)].join('\n');
  return texts !== '' && secretValues(analysis).some((value) => texts.includes(value));
}

/** Lines in a vendored file:// dependency are sought in its own folder, which the key does not cover. */
function vendorsLocalDependency({ path: folder, contents = new Map<string, () => Buffer>() }: OpenSource): boolean {
  return (
    existsSync(path.join(folder, 'charts')) &&
    [...contents].some(
      ([name, read]) => /(?:^|\/)(?:Chart|requirements)\.yaml$/.test(name) && read().includes('file://'),
    )
  );
}

/** Whether a result is safe to keep, and sure to hold while its key does. A failure may pass. */
export function isStorable(result: SourceResult, analysis: Analysis, cwd: string): boolean {
  if (result.failures.length > 0 || mayQuoteSecret(result, analysis, cwd)) return false;
  return result.findings.length === 0 || !vendorsLocalDependency(analysis.source);
}
