import type { Note } from '../../model/api.ts';
import type { Pool, Profile } from '../../model/profile.ts';
import { listSome } from '../../support/words.ts';
import { ZONE_LABEL } from './well-known.ts';

const LOSSES = {
  node: { field: 'nodes', isSaid: ({ nodes }: Pool) => nodes !== undefined },
  zone: {
    field: 'zones',
    isSaid: ({ zones, labels, requirements }: Pool) =>
      zones.length > 0 || ZONE_LABEL in labels || requirements.some(({ key }) => key === ZONE_LABEL),
  },
};

/** Says which pools a loss cannot be worked out for, so that `survive` does not pass in silence. */
export function survivalNotes({ name, survive = [], pools }: Profile): Note[] {
  return survive.flatMap((loss) => {
    const { field, isSaid } = LOSSES[loss];
    const unsaid = pools.filter((pool) => !isSaid(pool)).map((pool) => pool.name);
    const message = `On ${name}, the loss of a ${loss} was not checked for ${listSome(unsaid)}. Give each its "${field}".`;
    return unsaid.length > 0 ? { message } : [];
  });
}
