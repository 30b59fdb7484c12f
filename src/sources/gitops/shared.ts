// What a cluster's releases create for each other, such as classes, quotas and CRDs.
import { availableParallelism } from 'node:os';
import pLimit from 'p-limit';
import type { RenderedObject } from '../../model/object.ts';
import { isInstalledByHelm, type Parts, type Release } from '../../model/release.ts';
import type { Settings } from '../../model/settings.ts';
import { crdsOf, holdsDefinitions } from '../../render/helm/crds.ts';
import { templatesOf } from '../../render/helm/outline/actions.ts';
import { isDefinition, UNKNOWN_DEFINITION } from '../../render/objects/definitions.ts';
import { groupBy } from '../../support/data.ts';
import { orElse } from '../../support/debug.ts';
import { renderAlone } from '../declared/objects.ts';
import type { Declaration } from './declaration.ts';

/** What one release makes for all the others. */
const SHARED_KIND =
  /^(?:Namespace|(?:Priority|Runtime|Storage)Class|CSIDriver|PersistentVolume|ResourceQuota|LimitRange|CustomResourceDefinition|APIService)$/;
const RENDERS_SHARED_KIND = new RegExp(`^kind: *["']?${SHARED_KIND.source.slice(1, -1)}\\b`, 'm');

export interface Sharing {
  /** Those of its releases that may make such a thing. */
  sharing: Release[];
  /** No part of it is unchecked. */
  isWhole: boolean;
}

const mayShare = (release: Release) =>
  release.kind !== 'chart' ||
  holdsDefinitions(release.chart) ||
  release.chart.charts.flatMap(templatesOf).some(([, { text }]) => RENDERS_SHARED_KIND.test(text()));

export function sharingOf({ releases, unchecked = [] }: Parts): Sharing {
  return { sharing: releases.filter(mayShare), isWhole: unchecked.length === 0 };
}

/** What the releases create for all. Checking a release reuses the render that shows this. */
export async function sharedByDestination(
  declarations: Declaration[],
  open: (declaration: Declaration) => Promise<Sharing>,
  settings: Settings,
) {
  const rendered = await pLimit(availableParallelism()).map(declarations, (declaration) =>
    orElse('what a release creates', [{ object: UNKNOWN_DEFINITION, declaration, isOwn: true }], async () => {
      const { sharing, isWhole } = await open(declaration);
      const made = sharing.map(async (release) => {
        const objects = [...crdsOf(release, settings), ...(await renderAlone(release, settings))];
        // The parts of one Application or kustomization are applied together, so they share their CRDs.
        const isOwn = (object: RenderedObject) => !isDefinition(object) || isInstalledByHelm(release);
        return objects.flatMap((object) =>
          SHARED_KIND.test(object.reference.kind) ? { object, declaration, isOwn: isOwn(object) } : [],
        );
      });
      const unknown = isWhole ? [] : [{ object: UNKNOWN_DEFINITION, declaration, isOwn: false }];
      return [...(await Promise.all(made)).flat(), ...unknown];
    }),
  );
  const forReleases = declarations.flatMap((declaration) =>
    (declaration.kind.creates?.(declaration.field) ?? []).map((object) => ({ object, declaration, isOwn: false })),
  );
  return groupBy([...forReleases, ...rendered.flat()], ({ declaration }) => declaration.destination);
}
