import { existsSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import pLimit from 'p-limit';
import type { CheckOptions, Failure } from '../api.ts';
import { assess, failureOf } from '../assess.ts';
import { startRun } from '../run.ts';
import { resolveSettings } from '../settings/resolve.ts';
import type { Settings } from '../settings/types.ts';
import { discover } from '../source/discover.ts';
import { withOpenSource } from '../source/open.ts';
import type { Source } from '../source/types.ts';
import { compareText } from '../support/data.ts';
import { InputError, messageOf } from '../support/errors.ts';
import { readText, writeAtomically } from '../support/files.ts';
import { displayPath } from '../support/paths.ts';
import type { Run } from '../types.ts';
import { declaredListing } from './declared.ts';
import { ImageNotFound, MALFORMED_REFERENCE, reasonOf } from './failure.ts';
import { editLock, type LockChanges } from './lock-writer.ts';
import { type Lock, parseLock } from './lock.ts';
import { canonicalName, type ImageReference, parseReference } from './reference.ts';
import { createRemote } from './remote.ts';
import { createImageResolver } from './resolver.ts';

interface Miss {
  reference: string;
  reason: string;
  isError: boolean;
}

export interface LockUpdate {
  file: string;
  written: boolean;
  resolved: number;
  /** Images for which the user's own entry or pattern stands. */
  kept: number;
  removed: number;
  missed: Miss[];
  failures: Failure[];
}

/** By canonical name, each with the first of its spellings. */
type NamedImages = Map<string, { reference: string; image?: ImageReference }>;

async function failuresOf(source: Source, run: Run): Promise<Failure[]> {
  try {
    return (await withOpenSource(source, run.settings, (open) => assess(open, run))).failures;
  } catch (error) {
    if (error instanceof InputError) return [failureOf(source.name, error)];
    throw error;
  }
}

/** The very images that a check would ask about. */
async function imagesNamed(settings: Settings): Promise<{ named: NamedImages; failures: Failure[] }> {
  const references = new Set<string>();
  const resolveOffline = createImageResolver({ ...settings, offline: true });
  const run: Run = {
    ...startRun(settings),
    resolveImage(reference) {
      references.add(reference);
      return resolveOffline(reference);
    },
  };
  const { sources, failures } = await discover(settings);
  const unrendered = await pLimit(availableParallelism()).map(sources, (source) => failuresOf(source, run));

  const named: NamedImages = new Map();
  for (const reference of [...references].sort(compareText)) {
    const image = parseReference(reference);
    const name = image ? canonicalName(image) : reference;
    if (!named.has(name)) named.set(name, { reference, image });
  }
  return { named, failures: [...failures, ...unrendered.flat()] };
}

async function lookUpAll(named: NamedImages, lock: Lock, settings: Settings) {
  // With no lifetime for tags, a cached answer is used only if the registry confirms its digest.
  const remote = createRemote(settings, 0);
  const resolved: LockChanges['resolved'] = new Map();
  const lookups = [...named].map(async ([name, { reference, image }]): Promise<Miss[]> => {
    if (!image) return [{ reference, reason: MALFORMED_REFERENCE, isError: settings.requireImages }];
    const entry = lock.get(name);
    if (entry ? !entry.kind : declaredListing(settings.images.declared, reference, image)) return [];
    try {
      resolved.set(entry?.key ?? reference, await remote.list(image));
      return [];
    } catch (error) {
      // A tag that is not there is an answer, and a check reports it.
      const isError = settings.requireImages || !(error instanceof ImageNotFound);
      return [{ reference, reason: reasonOf(error) + (entry ? '; its old entry stays' : ''), isError }];
    }
  });
  return { missed: (await Promise.all(lookups)).flat(), resolved };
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

  const after = editLock(before, { resolved, removed });
  const isFruitless = resolved.size + removed.length === 0 && failures.length + missed.length > 0;
  const written = after !== before && !isFruitless;
  if (written) writeLock(lockFile, file, after);
  const kept = named.size - resolved.size - missed.length;
  return { file, written, resolved: resolved.size, kept, removed: removed.length, missed, failures };
}
