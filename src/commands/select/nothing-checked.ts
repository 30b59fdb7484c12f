// A run whose releases all had to be left out must not pass.
import { differenceBy } from 'es-toolkit';
import type { Source } from '../../model/release.ts';
import { listSome } from '../../support/words.ts';
import type { RunContext } from '../run/context.ts';
import { measure, type Measured } from '../run/measure.ts';
import type { Remarks, Results } from '../run/outcome.ts';

const isUnrenderable = ({ checked }: Measured) => checked.gaps.some((gap) => gap.isUnrenderable);

export async function nothingChecked(
  { sources, preexisting }: Results,
  all: Source[],
  run: RunContext,
): Promise<Remarks> {
  const skipped = sources.filter(isUnrenderable).map(({ name }) => name);
  if (skipped.length === 0) return {};
  // Loose manifests beside a helmfile do not make up for it.
  const manifests = all.flatMap(({ kind, name }) => (kind === 'manifest' ? name : []));
  const loose = new Set(skipped.some((name) => name.startsWith('helmfile/')) ? manifests : []);
  const makesUp = ({ name, workloads }: Measured) => workloads > 0 && !loose.has(name);
  if (sources.some(makesUp)) return {};
  // What --changed or a shard leaves out counts too, so that the answer is that of the whole run.
  for (const other of differenceBy(all, sources, ({ name }) => name))
    if ((await measure([other], run)).some(makesUp)) return {};

  const what = sources.some(({ workloads }) => workloads > 0) ? 'release' : 'workload';
  // The report does not show a finding that the base has too.
  const hidden = preexisting?.find(({ rule }) => rule === 'unchecked-release');
  const why = hidden ? hidden.message : "Each one's finding says why.";
  const message = `No ${what} was checked, since these cannot be rendered here: ${listSome(skipped)}. ${why}`;
  return { failures: [{ source: '.', message }] };
}
