import { existsSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import pLimit from 'p-limit';
import type { Context } from '../../analysis/context.ts';
import { resolveSettings } from '../../config/resolve.ts';
import { createBuiltImages } from '../../images/built/built-images.ts';
import { declarationOf } from '../../images/declared.ts';
import { editLock } from '../../images/lock-writer.ts';
import { type Lock, type LockEntry, parseLock } from '../../images/lock.ts';
import { createRemote, type RegistryListing } from '../../images/remote.ts';
import { isDeclared, type Rendered, workloadsIn } from '../../model/analysis.ts';
import type { CheckOptions, Failure } from '../../model/api.ts';
import {
  canonicalName,
  ImageNotFound,
  type ImageReference,
  MALFORMED_REFERENCE,
  parseReference,
  reasonOf,
} from '../../model/image.ts';
import type { OpenSource, Source } from '../../model/release.ts';
import type { Settings } from '../../model/settings.ts';
import { renderHidden } from '../../probe/explore/explore.ts';
import { Trials } from '../../probe/explore/trials.ts';
import { renderSource } from '../../probe/render/renderings.ts';
import { discover } from '../../sources/discover.ts';
import { compareText, groupBy } from '../../support/data.ts';
import { readText, writeAtomically } from '../../support/disk.ts';
import { InputError, messageOf } from '../../support/errors.ts';
import { displayPath } from '../../support/paths.ts';
import { createContext, failureOfSource, type RunContext, withSource } from '../run/context.ts';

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
async function imagesNamed(settings: Settings): Promise<{ named: NamedImages; failures: Failure[] }> {
  const run = createContext(settings, { lookUpImages: false });
  const { sources, failures } = await discover(settings);
  const results = await pLimit(availableParallelism()).map(sources, (source) => imagesIn(source, run));

  const uses = results
    .flatMap((result) => result.uses)
    .sort((a, b) => Number(a.isOptional) - Number(b.isOptional) || compareText(a.reference, b.reference));
  const spellings = groupBy(uses, ({ reference, image }) => (image ? canonicalName(image) : reference));
  return {
    named: new Map([...spellings].map(([name, [first]]) => [name, first])),
    failures: [...failures, ...results.flatMap((result) => result.failures)],
  };
}

interface Miss {
  reference: string;
  reason: string;
  isError: boolean;
}

export interface LockUpdate {
  file: string;
  written: boolean;
  resolved: number;
  /** Images for which the user's own entry, pattern or build stands. */
  kept: number;
  removed: number;
  missed: Miss[];
  failures: Failure[];
}

async function lookUpAll(named: NamedImages, lock: Lock, settings: Settings) {
  // With no lifetime for tags, a cached answer is used only if the registry confirms its digest.
  const remote = createRemote(settings, 0);
  const built = createBuiltImages(settings);
  await built.open();
  const found: { image: ImageReference; key: string; listing: RegistryListing; entry?: LockEntry }[] = [];
  const lookups = [...named].map(async ([name, { reference, image, isOptional }]): Promise<Miss[]> => {
    if (!image) return [{ reference, reason: MALFORMED_REFERENCE, isError: !isOptional && settings.requireImages }];
    const entry = lock.get(name);
    if (entry ? !entry.kind : declarationOf(settings.images, image, reference)) return [];
    try {
      if (await built.find(image, reference)) return [];
      found.push({ image, key: entry?.key ?? reference, listing: await remote.list(image), entry });
      return [];
    } catch (error) {
      // A missing tag is an answer, and what an operator may start later is often a guess.
      const isError = !isOptional && (settings.requireImages || !(error instanceof ImageNotFound));
      return [{ reference, reason: reasonOf(error) + (entry ? '; its old entry stays' : ''), isError }];
    }
  });
  const missed = (await Promise.all(lookups)).flat();

  // Users come last, so that a registry's ration is spent on platforms first.
  const withUsers = found.map(async ({ image, key, listing, entry }) => {
    const known = entry?.digest === listing.digest ? entry.user : undefined;
    return [key, { ...listing, user: known ?? (await remote.userOf(image)) }] as const;
  });
  return { missed, resolved: new Map(await Promise.all(withUsers)) };
}

function writeLock(path: string, file: string, text: string): void {
  parseLock(text, file);
  try {
    writeAtomically(path, text);
  } catch (error) {
    throw new InputError(`Cannot write the lock: ${messageOf(error)}. Check the folder's permissions.`, { file });
  }
}

/** Looks up every image that the sources name and writes the answers into the lock, around the user's own entries. */
export async function updateLock(options: CheckOptions, prune: boolean): Promise<LockUpdate> {
  if (options.offline) throw new InputError('lock asks registries, so it cannot run offline. Leave out --offline.');
  if ((options.base ?? options.changed ?? options.shard) !== undefined) {
    throw new InputError('lock writes one file for all of the sources. Leave out --base, --changed and --shard.');
  }
  const given = await resolveSettings(options);
  const settings = { ...given, images: { ...given.images, lockRequired: false, deep: false } };
  const { lockFile } = settings.images;
  const file = displayPath(settings.cwd, lockFile);
  const before = existsSync(lockFile) ? readText(lockFile, file) : undefined;
  const lock = parseLock(before ?? '', file);

  const { named, failures } = await imagesNamed(settings);
  const { resolved, missed } = await lookUpAll(named, lock, settings);
  // A source that did not render may still need its entries.
  const unused = prune && failures.length === 0 ? [...lock].filter(([name, { kind }]) => kind && !named.has(name)) : [];
  const removed = unused.map(([, { key }]) => key);

  const after = editLock(before, file, { resolved, removed });
  const isFruitless = resolved.size + removed.length === 0 && failures.length + missed.length > 0;
  const written = after !== before && !isFruitless;
  if (written) writeLock(lockFile, file, after);
  const kept = named.size - resolved.size - missed.length;
  return { file, written, resolved: resolved.size, kept, removed: removed.length, missed, failures };
}
