import { availableParallelism } from 'node:os';
import pLimit from 'p-limit';
import { renderSource } from '../../analysis/analyze.ts';
import type { Failure } from '../../model/api.ts';
import { canonicalName, type ImageReference, parseReference } from '../../model/image-reference.ts';
import type { Settings } from '../../model/settings.ts';
import type { Source } from '../../model/source.ts';
import { discover } from '../../sources/discover.ts';
import { compareText, groupBy } from '../../support/data.ts';
import { createContext, failureOfSource, type RunContext, withSource } from '../run/context.ts';

interface NamedImage {
  reference: string;
  /** Absent when the reference is malformed. */
  image?: ImageReference;
  /** Only an operator would start it, later. */
  isSpawned: boolean;
}

/** By canonical name, each in one of its spellings. */
export type NamedImages = Map<string, NamedImage>;

async function imagesIn(source: Source, run: RunContext): Promise<{ uses: NamedImage[]; failures: Failure[] }> {
  const use = (reference: string, isSpawned: boolean) => ({ reference, image: parseReference(reference), isSpawned });
  try {
    const { renderings, failures } = await withSource(source, run, renderSource);
    const workloads = renderings.flatMap(({ resources }) => resources).flatMap((resource) => resource.workloads);
    const uses = workloads.flatMap(({ images, spawned }) => [
      ...images.map(({ reference }) => use(reference, false)),
      ...spawned.map(({ image }) => use(image.reference, true)),
    ]);
    return { uses, failures };
  } catch (error) {
    return { uses: [], failures: [failureOfSource(source, error)] };
  }
}

/** The very images that a check would ask about. None is looked up. */
export async function imagesNamed(settings: Settings): Promise<{ named: NamedImages; failures: Failure[] }> {
  const run = createContext(settings, { lookUpImages: false });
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
