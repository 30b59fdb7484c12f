import { memoize } from 'es-toolkit';
import type { Diagnostic, RenderedRelease } from '../../model/analysis.ts';
import type { RenderedObject } from '../../model/object.ts';
import { groupBy, type KeyPath } from '../../support/data.ts';
import { imageHolderOf } from './spawned.ts';
import type { Target } from './types.ts';

/** What is looked for on a diagnostic's behalf. Diagnostics about one field share its target. */
export interface LocationRequest {
  diagnostic: Diagnostic;
  rendering: RenderedRelease;
  target: Target;
  /** The fields that its remedies change. */
  remedied: Target[];
  /** For a pod or sidecar that is created later, another object's field that holds its image. */
  imageHolder?: Target;
}

/** Checksums of random secrets differ from render to render. */
function identityOf({ text, pathInDocument }: RenderedObject): string {
  return pathInDocument.join() + text.replace(/\b[0-9a-f]{40,}\b/g, '');
}

/** Profiles with different Kubernetes versions mostly render the same objects, which are then sought in one render. */
export function locationRequestsOf(diagnostics: Diagnostic[]): LocationRequest[] {
  const busiestFirst = [...groupBy(diagnostics, ({ rendering }) => rendering)]
    .sort(([, a], [, b]) => b.length - a.length)
    .flatMap(([rendering]) => rendering ?? []);
  const objectsOf = memoize(
    ({ resources }: RenderedRelease) => new Map(resources.map(({ rendered }) => [identityOf(rendered), rendered])),
  );
  const targetsOf = memoize((rendered: RenderedObject) =>
    memoize((path: string): Target => ({ rendered, path: JSON.parse(path) as KeyPath })),
  );

  return diagnostics.flatMap((diagnostic) => {
    const { resource, rendering: own, path, remedies } = diagnostic;
    if (!resource || !own) return [];
    const twinIn = (other: RenderedRelease) => {
      if (other === own) return resource.rendered;
      return other.release === own.release ? objectsOf(other).get(identityOf(resource.rendered)) : undefined;
    };
    const rendering = busiestFirst.find(twinIn) ?? own;
    const targetAt = (keys: KeyPath) => targetsOf(twinIn(rendering) ?? resource.rendered)(JSON.stringify(keys));
    const remedied = remedies.flatMap((remedy) => ('path' in remedy ? targetAt(remedy.path) : []));
    const named = imageHolderOf(diagnostic, rendering);
    const imageHolder = named && targetsOf(named.rendered)(JSON.stringify(named.path));
    return { diagnostic, rendering, target: targetAt(path), remedied, imageHolder };
  });
}
