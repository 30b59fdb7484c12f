import type { SourceKind } from './kind.ts';

/** A file of tables keyed by architecture. It installs nothing. */
export const archTableKind: SourceKind = {
  name: 'arch-table',
  releases({ path: file }, files) {
    // Read now, so that a missing file is a failure and the cache's key covers it.
    files.read(file);
    return [];
  },
};
