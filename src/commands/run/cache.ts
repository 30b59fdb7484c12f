import path from 'node:path';
import type { CrowdingOf, ReadersOf } from '../../analysis/analyze.ts';
import type { Footprint } from '../../model/cluster.ts';
import { essenceOf, type ImageAnswer, type ImageResolver } from '../../model/image.ts';
import type { Source } from '../../model/release.ts';
import { readCache, writeCache } from '../../support/cache.ts';
import { InputError } from '../../support/errors.ts';
import { displayPath } from '../../support/paths.ts';
import { HELM, KUSTOMIZE } from '../../support/tools/catalog.ts';
import { ownIdentity, toolIdentity } from '../../support/tools/identity.ts';
import type { RunContext } from './context.ts';
import type { Digested } from './digest.ts';
import type { SourceResult } from './result.ts';

const CACHE_NAMESPACE = 'results';

/** A result holds for a source with the same digest, as long as these answers do. */
export interface Entry {
  result: SourceResult;
  /** Which images matter is known only after rendering, so their answers are kept rather than digested. */
  answers: [Parameters<ImageResolver>, ImageAnswer][];
  /** Whether a fix may be offered rests on the other sources that read its files. */
  readers?: [Question, digests: string][];
  /** And on the room that its cluster's other releases leave. */
  crowdings?: { before: Footprint[]; after: Footprint[]; answer?: string }[];
}

type Question = [files: string[], isForCharts: boolean];

async function digestsOf({ readers, unknown }: Awaited<ReturnType<ReadersOf>>): Promise<string> {
  return JSON.stringify([await Promise.all(readers.map(({ digest }) => digest())), unknown]);
}

/** Likewise notes which files' readers are asked for. */
export function notingReaders({ readersOf, settings }: RunContext) {
  const asked = new Map<string, [Question, string]>();
  const noting: ReadersOf = async (source, files, isForCharts) => {
    const question: Question = [files.map((file) => displayPath(settings.cwd, file)), isForCharts];
    const answer = (await readersOf?.(source, files, isForCharts)) ?? { readers: [] };
    asked.set(JSON.stringify(question), [question, await digestsOf(answer)]);
    return answer;
  };
  return { readersOf: noting, readers: () => [...asked.values()] };
}

async function hasSameReaders({ readers = [] }: Entry, source: Source, { readersOf, settings }: RunContext) {
  for (const [[names, isForCharts], digests] of readers) {
    const files = names.map((name) => path.resolve(settings.cwd, name));
    if (readersOf && (await digestsOf(await readersOf(source, files, isForCharts))) !== digests) return false;
  }
  return true;
}

/** Likewise notes which changes to its footprints were held against the cluster. */
export function notingCrowdings({ crowdingOf }: RunContext) {
  const crowdings: Entry['crowdings'] = [];
  const noting: CrowdingOf = async (source, before, after) => {
    const answer = await crowdingOf?.(source, before, after);
    crowdings.push({ before, after, answer });
    return answer;
  };
  return { crowdingOf: noting, crowdings };
}

async function hasSameRoom({ crowdings = [] }: Entry, source: Source, { crowdingOf }: RunContext) {
  for (const { before, after, answer } of crowdings)
    if (crowdingOf && (await crowdingOf(source, before, after)) !== answer) return false;
  return true;
}

/** A resolver that notes what it is asked. */
export function notingAnswers({ resolveImage, settings }: RunContext) {
  const answers = new Map<string, Entry['answers'][number]>();
  const noting: ImageResolver = async (...asked) => {
    const question: typeof asked = [asked[0], essenceOf(asked[1] ?? {}, settings.images)];
    const answer = await resolveImage(...question);
    answers.set(JSON.stringify(question), [question, answer]);
    return answer;
  };
  return { resolveImage: noting, answers: () => [...answers.values()] };
}

export async function hasSameAnswers({ answers }: Entry, { resolveImage }: RunContext): Promise<boolean> {
  const now = await Promise.all(answers.map(async ([question]) => [question, await resolveImage(...question)]));
  return JSON.stringify(now) === JSON.stringify(answers);
}

async function keyOf({ open, digest }: Digested, { settings }: RunContext): Promise<string | undefined> {
  if (!settings.cache || !digest.lasts || open instanceof InputError) return undefined;
  // A controller may send what Helm rendered through Kustomize.
  const tools = open.releases.flatMap(({ kind, controller }) => [
    ...(kind === 'chart' ? [HELM] : []),
    ...(kind === 'kustomization' || controller ? [KUSTOMIZE] : []),
  ]);
  return JSON.stringify([
    ownIdentity(),
    await Promise.all(tools.map((tool) => toolIdentity(tool, settings))),
    digest.whole,
  ]);
}

/** What an earlier run found for a source with this digest. Its images and fixes may be out of date. */
export async function storedEntry(digested: Digested, run: RunContext): Promise<Entry | undefined> {
  const key = await keyOf(digested, run);
  const stored = key && (readCache(CACHE_NAMESPACE, key) ?? readCache(CACHE_NAMESPACE, key + digested.digest.layout()));
  return stored ? (JSON.parse(stored.toString()) as Entry) : undefined;
}

/** The same, if all of it still holds. */
export async function readEntry(digested: Digested, run: RunContext): Promise<Entry | undefined> {
  const entry = await storedEntry(digested, run);
  const holds =
    entry &&
    (await hasSameAnswers(entry, run)) &&
    (await hasSameReaders(entry, digested.source, run)) &&
    (await hasSameRoom(entry, digested.source, run));
  return holds ? entry : undefined;
}

export async function writeEntry(digested: Digested, entry: Entry, run: RunContext): Promise<void> {
  const key = await keyOf(digested, run);
  const { findings, notes } = entry.result;
  // What points at no line holds wherever its declaration has moved.
  const layout = () => (findings.length + notes.length > 0 ? digested.digest.layout() : '');
  if (key) writeCache(CACHE_NAMESPACE, key + layout(), JSON.stringify(entry));
}
