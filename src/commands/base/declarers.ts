// What only declares releases is no source. Once it cannot be read it is one, and its releases are gone with no word.
import path from 'node:path';
import type { Source } from '../../model/release.ts';

/** helmfile wants a file that has become a template renamed. */
const asBefore = (name: string) => name.replace(/\.gotmpl$/, '');

/**
 * For a release of today that only declared others at the base: a source that was checked there, and held no pod.
 * Nothing for any other source.
 */
export function declarerAtBase(source: Source, earlier: Source[]): Source | undefined {
  const clusterOf = ({ root, declared }: Source) => declared && asBefore(path.relative(root, declared.cluster));
  const name = asBefore(source.name.replace(/ \(.*/, ''));
  const child = earlier.find((own) => own.declared?.declarers.includes(name) && clusterOf(own) === clusterOf(source));
  if (!child?.declared) return undefined;
  const open = () => Promise.resolve({ releases: [] });
  return { ...child, name: source.name, declared: { ...child.declared, open } };
}
