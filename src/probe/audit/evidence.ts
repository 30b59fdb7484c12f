import type { Evidence } from '../../model/analysis.ts';
import type { Location, RelatedLocation } from '../../model/api.ts';
import type { ChartRelease } from '../../model/release.ts';
import type { ShownBy } from '../../model/variant.ts';
import { placeOfDefault } from '../../render/helm/values.ts';
import type { KeyPath } from '../../support/data.ts';
import type { Place } from '../../support/errors.ts';
import type { Files } from '../../support/files.ts';
import { dotted } from '../../support/keys.ts';
import { type Install, variantFrom } from '../explore/changes.ts';
import type { OfferedValue } from '../placement/offered.ts';
import { readable, sampleChange } from '../placement/samples.ts';

/** Collects what stands behind facts. Policies see only a number, which their findings hand back. */
export class EvidenceList {
  constructor(
    readonly files: Files,
    readonly items: Evidence[] = [],
  ) {}

  /** As reports spell it. */
  location(place: Place | undefined): Partial<Location> {
    return place ? { ...place, file: this.files.name(place.file) } : {};
  }

  related(place: Place | undefined, message: string): RelatedLocation[] {
    return place ? [{ ...place, file: this.files.name(place.file), message }] : [];
  }

  /** The line of values.yaml that has a value. */
  offer(release: ChartRelease, path: KeyPath): RelatedLocation[] {
    return this.related(placeOfDefault(release, path), `${dotted(path)} is offered here`);
  }

  add(evidence: Evidence): number {
    return this.items.push(evidence) - 1;
  }
}

/** What to give Helm to see it; nothing if a declared scenario shows it as it is. */
export function shownWith({ release, changes }: Install, values: OfferedValue[]): ShownBy | undefined {
  const all = [...changes, ...readable(values.map(sampleChange))];
  return all.length > 0 ? variantFrom(release, all) : undefined;
}
