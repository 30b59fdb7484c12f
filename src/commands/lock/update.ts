import { existsSync } from 'node:fs';
import { resolveSettings } from '../../config/resolve.ts';
import { BuiltImages } from '../../images/built/built-images.ts';
import { declarationOf } from '../../images/declared.ts';
import { editLock } from '../../images/lock-writer.ts';
import { type Lock, type LockEntry, parseLock } from '../../images/lock.ts';
import { createRemote, type RegistryListing } from '../../images/remote.ts';
import type { CheckOptions, Failure } from '../../model/api.ts';
import { ImageNotFound, type ImageReference, MALFORMED_REFERENCE, reasonOf } from '../../model/image.ts';
import type { Settings } from '../../model/settings.ts';
import { readText, writeAtomically } from '../../support/disk.ts';
import { InputError, messageOf } from '../../support/errors.ts';
import { displayPath } from '../../support/paths.ts';
import { imagesNamed, type NamedImages } from './named.ts';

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
  const built = new BuiltImages(settings);
  await built.open();
  const found: { image: ImageReference; key: string; listing: RegistryListing; entry?: LockEntry }[] = [];
  const lookups = [...named].map(async ([name, { reference, image, isOptional }]): Promise<Miss[]> => {
    if (!image) return [{ reference, reason: MALFORMED_REFERENCE, isError: !isOptional && settings.requireImages }];
    const entry = lock.get(name);
    if (entry ? !entry.kind : declarationOf(image, reference, settings)) return [];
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
