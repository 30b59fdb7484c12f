// What became of the sources that the base has and today lacks.
import { existsSync } from 'node:fs';
import type { Change, Failure, Note, Placement } from '../../model/api.ts';
import { isNotChecked } from '../../sources/search/placeholders.ts';
import { listSome } from '../../support/words.ts';
import { changesIn } from '../base/difference.ts';
import { inWorkingTree } from '../base/tree.ts';
import { plainName, type RunContext } from '../run/context.ts';
import type { SourceResult } from '../run/result.ts';
import { checkSources, type Pair } from '../run/sources.ts';
import type { Selection } from './select.ts';

interface Departures {
  changes: Change[];
  failures: Failure[];
  notes: Note[];
}

const keyOf = ({ object: { kind, namespace, name } }: Pick<Placement, 'object'>) => [kind, namespace, name].join('/');

/** To delete a release is the author's choice, and so no finding. */
function lostData({ name, holdsData }: SourceResult): Note[] {
  const message = `It is no longer declared. If it is uninstalled, these go too, with all that they hold: ${listSome(holdsData)}.`;
  return holdsData.length > 0 ? [{ source: name, message }] : [];
}

/** A deleted source's workloads are removed. One that is still there, but passed over now, has lost its check. */
export async function departures(pairs: Pair[], selected: Selection, run: RunContext): Promise<Departures> {
  const { base } = selected;
  const found: Departures = { changes: [], failures: [], notes: [] };
  // A shard cannot tell what has moved to another, so the first tells only of lost checks.
  const { index = 1, count = 1 } = run.settings.shard ?? {};
  // After a failed search, what is missing may well be there.
  if (!base || 'why' in base || selected.failures.length > 0 || index > 1) return found;
  const atBase = { ...base.run, policy: run.policy, settings: { ...base.run.settings, fixes: false } };
  const moved = new Set(pairs.flatMap((pair) => (pair.then ? [] : pair.now.placements.map(keyOf))));
  // What has just gone unchecked may still declare them.
  const gaps = pairs.flatMap(({ now, then }) =>
    now.checked.gaps.filter(
      ({ isWhole, reason }) => isWhole && !then?.checked.gaps.some((old) => old.reason === reason),
    ),
  );
  // A release is new under its old name when its cluster's folder is renamed.
  const redeclared = new Set(pairs.flatMap(({ source, then }) => (then ? [] : plainName(source))));
  const passedOver: string[] = [];
  const { gone } = await selected.versions.counterparts(base);
  for (const { source, now: before } of await checkSources(gone, atBase)) {
    if (count === 1 && gaps.length === 0 && !redeclared.has(plainName(source))) found.notes.push(...lostData(before));
    const changes = changesIn({ ...before, placements: [], checked: { gaps, templates: [] } }, before);
    const lost = changes.filter((change) => !moved.has(keyOf(change)));
    if (lost.length === 0) continue;
    const isThere = !source.declared && existsSync(inWorkingTree(base, source.path));
    const why = selected.notes.find((note) => note.source === source.name && isNotChecked(note));
    if (why) {
      const message =
        'It was checked at the base, and now is not. To accept that, list it under `exclude` in the config.';
      found.failures.push({ source: source.name, message, location: why.location });
    } else if (isThere) passedOver.push(source.name);
    else if (count === 1) found.changes.push(...lost);
  }
  const message = `These were checked at the base, and are no longer checked on their own: ${listSome(passedOver)}.`;
  if (passedOver.length > 0) found.notes.push({ message });
  return found;
}
