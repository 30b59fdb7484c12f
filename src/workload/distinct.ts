import { groupBy } from '../support/data.ts';

/** The first of the items that share a key, which by default is their content. */
export function distinct<Item>(items: Item[], keyOf = (item: Item): unknown => item): Item[] {
  return [...groupBy(items, (item) => JSON.stringify(keyOf(item))).values()].map(([first]) => first);
}
