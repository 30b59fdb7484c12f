import type { Shard } from '../model/settings.ts';
import { sha256 } from '../support/cache.ts';
import { compareText } from '../support/data.ts';
import { InputError } from '../support/errors.ts';

const MOST_SHARDS = 1000;

export function parseShard(text: string): Shard {
  const [index = 0, count = 0] = /^(\d+)\/(\d+)$/.exec(text.trim())?.slice(1).map(Number) ?? [];
  if (index >= 1 && index <= count && count <= MOST_SHARDS) return { index, count };
  throw new InputError(
    `The shard "${text}" is not I/N with I from 1 to N and N at most ${MOST_SHARDS}. Write it as 2/4.`,
  );
}

/**
 * The items that fall to a shard. Each item ranks the shards by hash and takes the first with room, so sizes differ
 * by at most one, and most items keep their shard (and its cache) when others come or go.
 */
export function shareOf<Item extends { name: string }>(items: Item[], { index, count }: Shard): Item[] {
  const room = Array.from({ length: count }, (_, shard) => Math.ceil((items.length - shard) / count));
  const bids = items.flatMap((item) =>
    room.map((_, shard) => ({ item, shard, rank: sha256(`${shard}:${item.name}`) })),
  );
  const shardOf = new Map<Item, number>();
  for (const { item, shard } of bids.sort((a, b) => compareText(a.rank, b.rank))) {
    if (shardOf.has(item) || !room[shard]) continue;
    shardOf.set(item, shard);
    room[shard] -= 1;
  }
  return items.filter((item) => shardOf.get(item) === index - 1);
}
