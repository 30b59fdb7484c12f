import { statOf } from '../../support/disk.ts';
import { readYamlFile } from '../../support/yaml/place.ts';
import type { SourceKind } from './kind.ts';

export const manifestKind: SourceKind = {
  name: 'manifest',
  identify: (target) => (statOf(target)?.isDirectory() ? undefined : target),
  releases({ path: where, scenarios }, files, { stdin = '' }) {
    if (where === '-') files.record(where, Buffer.from(stdin));
    const file = where === '-' ? { text: stdin } : readYamlFile(where, files);
    return scenarios.map(({ name, namespace }) => ({ kind: 'manifest', scenario: name, namespace, file }));
  },
};
