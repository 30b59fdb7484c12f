// What a check asks beyond its source. Only rendering shows what, so the answers are kept rather than digested.
import path from 'node:path';
import type { ReadersOf } from '../../analysis/context.ts';
import type { Footprint } from '../../model/cluster.ts';
import { essenceOf, type ImageAnswer, type ImageResolver } from '../../model/image.ts';
import type { Source } from '../../model/release.ts';
import { displayPath } from '../../support/paths.ts';
import type { RunContext } from './context.ts';

type ReadersQuestion = [files: string[], isForCharts: boolean];

export interface Answers {
  images: [Parameters<ImageResolver>, ImageAnswer][];
  /** Whether a fix may be offered rests on the other sources that read its files. */
  readers: [ReadersQuestion, digests: string][];
  /** And on the room that its cluster's other releases leave. */
  crowdings: { before: Footprint[]; after: Footprint[]; answer?: string }[];
}

async function digestsOf({ readers, unknown }: Awaited<ReturnType<ReadersOf>>): Promise<string> {
  return JSON.stringify([await Promise.all(readers.map(({ digest }) => digest())), unknown]);
}

/** The same run, but one that notes what it is asked. */
export function notingAnswers(run: RunContext): { noting: RunContext; answers: () => Answers } {
  const images = new Map<string, Answers['images'][number]>();
  const readers = new Map<string, Answers['readers'][number]>();
  const crowdings: Answers['crowdings'] = [];
  const noting: RunContext = {
    ...run,
    async resolveImage(...asked) {
      const question: typeof asked = [asked[0], essenceOf(asked[1] ?? {}, run.settings.images)];
      const answer = await run.resolveImage(...question);
      images.set(JSON.stringify(question), [question, answer]);
      return answer;
    },
    async readersOf(source, files, isForCharts) {
      const question: ReadersQuestion = [files.map((file) => displayPath(run.settings.cwd, file)), isForCharts];
      const answer = (await run.readersOf?.(source, files, isForCharts)) ?? { readers: [] };
      readers.set(JSON.stringify(question), [question, await digestsOf(answer)]);
      return answer;
    },
    async crowdingOf(source, before, after) {
      const answer = await run.crowdingOf?.(source, before, after);
      crowdings.push({ before, after, answer });
      return answer;
    },
  };
  return { noting, answers: () => ({ images: [...images.values()], readers: [...readers.values()], crowdings }) };
}

export async function hasSameImages({ images }: Answers, { resolveImage }: RunContext): Promise<boolean> {
  const now = await Promise.all(images.map(async ([question]) => [question, await resolveImage(...question)]));
  return JSON.stringify(now) === JSON.stringify(images);
}

export async function hasSameAnswers(answers: Answers, source: Source, run: RunContext): Promise<boolean> {
  const { readersOf, crowdingOf, settings } = run;
  if (!(await hasSameImages(answers, run))) return false;
  for (const [[names, isForCharts], digests] of answers.readers) {
    const files = names.map((name) => path.resolve(settings.cwd, name));
    if (readersOf && (await digestsOf(await readersOf(source, files, isForCharts))) !== digests) return false;
  }
  for (const { before, after, answer } of answers.crowdings)
    if (crowdingOf && (await crowdingOf(source, before, after)) !== answer) return false;
  return true;
}
