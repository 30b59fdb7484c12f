import { readCache, writeCache } from '../../support/cache.ts';
import { InputError } from '../../support/errors.ts';
import { HELM, KUSTOMIZE } from '../../support/tools/catalog.ts';
import { ownIdentity, toolIdentity } from '../../support/tools/identity.ts';
import { type Answers, hasSameAnswers } from './answers.ts';
import type { RunContext } from './context.ts';
import type { Digested } from './digest.ts';
import type { SourceResult } from './result.ts';

const CACHE_NAMESPACE = 'results';

/** A result holds for a source with the same digest, as long as these answers do. */
export interface CacheEntry {
  result: SourceResult;
  answers: Answers;
}

async function keyOf({ open, digest, previous }: Digested, { settings }: RunContext): Promise<string | undefined> {
  if (!settings.cache || !digest.lasts || open instanceof InputError) return undefined;
  const releases = [...open.releases, ...(previous?.releases ?? [])];
  // A controller may run either tool, whatever the release's kind: a post-renderer, or a folder of another revision.
  const uses = (kind: string) => releases.some((release) => release.kind === kind || release.controller);
  const tools = [...(uses('chart') ? [HELM] : []), ...(uses('kustomization') ? [KUSTOMIZE] : [])];
  const identities = await Promise.all(tools.map((tool) => toolIdentity(tool, settings)));
  return JSON.stringify([ownIdentity(), identities, digest.whole]);
}

/** What an earlier run found for a source with this digest. Its images and fixes may be out of date. */
export async function storedEntry(digested: Digested, run: RunContext): Promise<CacheEntry | undefined> {
  const key = await keyOf(digested, run);
  const stored = key && (readCache(CACHE_NAMESPACE, key) ?? readCache(CACHE_NAMESPACE, key + digested.digest.layout()));
  return stored ? (JSON.parse(stored.toString()) as CacheEntry) : undefined;
}

/** The same, if all of it still holds. */
export async function readEntry(digested: Digested, run: RunContext): Promise<CacheEntry | undefined> {
  const entry = await storedEntry(digested, run);
  return entry && (await hasSameAnswers(entry.answers, digested.source, run)) ? entry : undefined;
}

export async function writeEntry(digested: Digested, entry: CacheEntry, run: RunContext): Promise<void> {
  const key = await keyOf(digested, run);
  const { findings, notes } = entry.result;
  // What points at no line holds wherever its declaration has moved.
  const layout = () => (findings.length + notes.length > 0 ? digested.digest.layout() : '');
  if (key) writeCache(CACHE_NAMESPACE, key + layout(), JSON.stringify(entry));
}
