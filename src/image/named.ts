import { availableParallelism } from 'node:os';
import pLimit from 'p-limit';
import type { Failure } from '../api.ts';
import { assess, failureOf } from '../assess.ts';
import type { Settings } from '../settings/types.ts';
import { discover } from '../source/discover.ts';
import { withOpenSource } from '../source/open.ts';
import type { Source } from '../source/types.ts';
import { compareText, groupBy } from '../support/data.ts';
import { InputError } from '../support/errors.ts';
import type { Run } from '../types.ts';
import { canonicalName, type ImageReference, parseReference } from './reference.ts';
import { startRunWithoutLookups } from './offline-run.ts';

interface NamedImage {
  reference: string;
  /** Absent when the reference is malformed. */
  image?: ImageReference;
  /** Only an operator would start it, later. */
  isSpawned: boolean;
}

/** By canonical name, each in one of its spellings. */
export type NamedImages = Map<string, NamedImage>;

async function imagesIn(source: Source, run: Run): Promise<{ uses: NamedImage[]; failures: Failure[] }> {
  const use = (reference: string, isSpawned: boolean) => ({ reference, image: parseReference(reference), isSpawned });
  try {
    const { renderings, failures } = await withOpenSource(source, run.settings, (open) => assess(open, run));
    const workloads = renderings.flatMap(({ members }) => members).flatMap((member) => member.workloads);
    const uses = workloads.flatMap(({ images, spawned }) => [
      ...images.map(({ reference }) => use(reference, false)),
      ...spawned.map(({ image }) => use(image.reference, true)),
    ]);
    return { uses, failures };
  } catch (error) {
    if (error instanceof InputError) return { uses: [], failures: [failureOf(source.name, error)] };
    throw error;
  }
}

/** The very images that a check would ask about. None is looked up. */
export async function imagesNamed(settings: Settings): Promise<{ named: NamedImages; failures: Failure[] }> {
  const run = startRunWithoutLookups(settings);
  const { sources, failures } = await discover(settings);
  const results = await pLimit(availableParallelism()).map(sources, (source) => imagesIn(source, run));

  const uses = results
    .flatMap((result) => result.uses)
    .sort((a, b) => Number(a.isSpawned) - Number(b.isSpawned) || compareText(a.reference, b.reference));
  const spellings = groupBy(uses, ({ reference, image }) => (image ? canonicalName(image) : reference));
  return {
    named: new Map([...spellings].map(([name, [first]]) => [name, first])),
    failures: [...failures, ...results.flatMap((result) => result.failures)],
  };
}
