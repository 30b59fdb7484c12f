import { once } from 'es-toolkit';
import type { Failure, Note } from '../../model/api.ts';
import type { ImageSource } from '../../model/image.ts';
import type { Settings } from '../../model/settings.ts';
import { openCatalog } from './catalog.ts';

/** The images that `--built` names. Nothing of them is cached, so every run sees them as they are. */
export interface BuiltImages {
  /** Rejects with an InputError if one is broken. */
  open: () => Promise<unknown>;
  find: ImageSource;
  /**
   * Once every image has been asked about: the inputs that proved unusable, or answered for none. The latter is only a
   * note in a run that leaves some sources out.
   */
  review: (isPartial: boolean) => Promise<{ failures: Failure[]; notes: Note[] }>;
}

export function createBuiltImages(settings: Settings): BuiltImages {
  const open = once(async () => (settings.images.built.length > 0 ? openCatalog(settings) : undefined));
  return {
    open,
    find: async (image, reference) => (await open())?.find(image, reference),
    async review(isPartial) {
      const { unused = [], faults = [] } = (await open())?.review() ?? {};
      return isPartial ? { failures: faults, notes: unused } : { failures: [...faults, ...unused], notes: [] };
    },
  };
}
