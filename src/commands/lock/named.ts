import type { Context } from '../../analysis/context.ts';
import { isDeclared, type Rendered, workloadsIn } from '../../model/analysis.ts';
import type { Failure } from '../../model/api.ts';
import { canonicalName, type ImageReference, parseReference } from '../../model/image.ts';
import type { OpenSource, Source } from '../../model/release.ts';
import type { Settings } from '../../model/settings.ts';
import { renderHidden } from '../../probe/explore/explore.ts';
import { Trials } from '../../probe/explore/trials.ts';
import { renderSource } from '../../probe/render/renderings.ts';
import { discover } from '../../sources/discover.ts';
import { compareText, groupBy } from '../../support/data.ts';
import { createContext, eachSource, failureOfSource, type RunContext, withSource } from '../run/context.ts';

interface NamedImage {
  reference: string;
  /** Absent when the reference is malformed. */
  image?: ImageReference;
  /** Only an operator would start it, or only exploring found it, so a failed lookup fails no run. */
  isOptional: boolean;
}

/** By canonical name, each in one of its spellings. */
export type NamedImages = Map<string, NamedImage>;

async function renderWithHidden(source: OpenSource, context: Context): Promise<Rendered> {
  const declared = await renderSource(source, context);
  const batches = (await renderHidden(declared, new Trials(context))).flatMap((own) => own.batches);
  return { ...declared, renderings: [...declared.renderings, ...batches.flatMap(({ renderings }) => renderings)] };
}

async function imagesIn(source: Source, run: RunContext): Promise<{ uses: NamedImage[]; failures: Failure[] }> {
  const use = (reference: string, isOptional: boolean) => ({ reference, image: parseReference(reference), isOptional });
  try {
    const { renderings, failures } = await withSource(source, run, renderWithHidden);
    const uses = renderings.flatMap((rendering) => {
      const isOptional = !isDeclared(rendering) && run.settings.explore.level !== 'error';
      return workloadsIn([rendering]).flatMap(({ images, spawned }) => [
        ...images.map(({ reference }) => use(reference, isOptional)),
        ...spawned.map(({ image }) => use(image.reference, true)),
      ]);
    });
    return { uses, failures };
  } catch (error) {
    return { uses: [], failures: [failureOfSource(source, error)] };
  }
}

/** The very images that a check would ask about. None is looked up. */
export async function imagesNamed(settings: Settings): Promise<{ named: NamedImages; failures: Failure[] }> {
  const run = createContext(settings, { lookUpImages: false });
  const { sources, failures } = await discover(settings);
  const results = await eachSource(sources, {}, (source) => imagesIn(source, run));

  const uses = results
    .flatMap((result) => result.uses)
    .sort((a, b) => Number(a.isOptional) - Number(b.isOptional) || compareText(a.reference, b.reference));
  const spellings = groupBy(uses, ({ reference, image }) => (image ? canonicalName(image) : reference));
  return {
    named: new Map([...spellings].map(([name, [first]]) => [name, first])),
    failures: [...failures, ...results.flatMap((result) => result.failures)],
  };
}
