// All that needs the profile's schema. `loadReaders` is the way here.
export { importProfile } from '../import/import.ts';
export { readProfileFile } from './read.ts';
export { listPresets, showProfile } from './show.ts';
