import type { SourceKind } from './kind.ts';

/** One that a GitOps repository declares. The search has found it, and knows how to open it. */
export const releaseKind: SourceKind = {
  name: 'release',
  releases: ({ declared }, files) => declared?.open(files) ?? [],
};
