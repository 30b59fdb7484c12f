// A release's name changes when a namesake comes or goes, and when it moves to another namespace or tool.
import type { Source } from '../../model/release.ts';
import type { Settings } from '../../model/settings.ts';
import { openSource } from '../../sources/open.ts';
import { groupBy } from '../../support/data.ts';
import { orElse } from '../../support/debug.ts';

const plainName = ({ name }: Source) => name.replace(/ \(.*/, '');
const ownName = (source: Source) => plainName(source).replace(/.*\//, '');

/** Those of today and of the base that alone have one name on one cluster. */
function paired(today: Source[], earlier: Source[], nameOf: (source: Source) => string): [Source, Source][] {
  const keyOf = (source: Source) => JSON.stringify([nameOf(source), source.declared?.memberOf.map(({ name }) => name)]);
  const before = groupBy(earlier, keyOf);
  return [...groupBy(today, keyOf)].flatMap(([key, [source, rival]]): [Source, Source][] => {
    const [old, oldRival] = before.get(key) ?? [];
    return old && !rival && !oldRival ? [[source, old]] : [];
  });
}

function unmatched(sources: Source[], others: Source[]): Source[] {
  const names = new Set(others.map(({ name }) => name));
  return sources.filter(({ name, declared }) => declared && !names.has(name));
}

/**
 * The base's releases that have another name today, under that name. One that has moved is a new install, and counts
 * only if it can no longer be rendered: its check was lost, and its pods were not removed.
 */
export async function renamedSince(earlier: Source[], today: Source[], settings: Settings): Promise<Source[]> {
  const [come, gone] = [unmatched(today, earlier), unmatched(earlier, today)];
  const pairs = paired(come, gone, plainName);
  const taken = new Set(pairs.flat());
  const rest = (sources: Source[]) => sources.filter((source) => !taken.has(source));
  for (const [source, old] of paired(rest(come), rest(gone), ownName)) {
    const open = await orElse('a release that has moved', undefined, () => openSource(source, settings));
    if (open?.releases.length === 0 && open.unchecked?.length) pairs.push([source, old]);
  }
  return pairs.map(([{ name }, old]) => ({ ...old, name }));
}
