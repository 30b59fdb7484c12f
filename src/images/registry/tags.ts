import * as z from 'zod/mini';
import { LookupFailure } from '../../support/errors.ts';
import { MIB } from '../../support/limits.ts';
import { bodyOf } from './content.ts';
import { readJson, type Reply, upTo } from './exchange.ts';
import type { Repository } from './session.ts';

/** The most that ECR accepts. Others send fewer if they like. */
const PAGE_SIZE = 1000;
const MAX_PAGES = 20;
const MAX_TAGS = PAGE_SIZE * MAX_PAGES;
// Google's registries add a description of every manifest.
const read = upTo(16 * MIB);
const pageSchema = z.object({ tags: z.nullable(z.array(z.string())) });

export interface TagList {
  tags: string[];
  isComplete: boolean;
}

/** Only the query of a link is taken, so that no reply can send us elsewhere. Not every registry gives one. */
function nextQuery({ header }: Reply<unknown>, tags: string[]): string | undefined {
  const linked = /<[^>?]*\?([^>]*)>\s*;\s*rel="?next\b/.exec(header('link') ?? '')?.[1];
  if (linked !== undefined) return new URLSearchParams(linked).toString();
  return tags.length === PAGE_SIZE ? `n=${PAGE_SIZE}&last=${encodeURIComponent(tags.at(-1) ?? '')}` : undefined;
}

export async function fetchTags(repository: Repository): Promise<TagList> {
  const tags = new Set<string>();
  let query: string | undefined = `n=${PAGE_SIZE}`;
  for (let pages = 0; query !== undefined && pages < MAX_PAGES && tags.size < MAX_TAGS; pages++) {
    const reply: Reply<Buffer> = await repository(`tags/list?${query}`, { read });
    const page = readJson(bodyOf(reply), pageSchema);
    if (!page) throw new LookupFailure('the reply is not a list of tags');
    for (const tag of page.tags ?? []) tags.add(tag);
    query = nextQuery(reply, page.tags ?? []);
  }
  return { tags: [...tags], isComplete: query === undefined };
}
