// What a report says of images.
import { uniq, uniqBy } from 'es-toolkit';
import type { ImageStatus, Note, Verdict } from '../../model/api.ts';
import { formatPlatform } from '../../model/platform.ts';
import type { ImageUse, Workload } from '../../model/workload.ts';
import { compareText } from '../../support/data.ts';
import { listSome } from '../../support/words.ts';

/** The others are decided before any image is looked at. */
const RESTS_ON_IMAGES: readonly Verdict[] = ['fits', 'needs-scale-up', 'may-fail', 'cannot-start'];

export function distinctImages(images: ImageStatus[]): ImageStatus[] {
  return uniqBy(images, ({ reference }) => reference).sort((a, b) => compareText(a.reference, b.reference));
}

export function statusesOf(uses: ImageUse[]): ImageStatus[] {
  return distinctImages(
    uses.map(({ reference, origin, platforms = [] }) =>
      origin ? { reference, platforms: platforms.map(formatPlatform), origin } : { reference, origin: 'unknown' },
    ),
  );
}

/** Those behind a verdict whose platforms are only declared; nothing if there are none. */
export function declaredImagesOf({ images }: Workload, verdict: Verdict): string[] | undefined {
  const declared = images.filter(({ origin }) => origin === 'declared').map(({ reference }) => reference);
  return declared.length > 0 && RESTS_ON_IMAGES.includes(verdict) ? uniq(declared) : undefined;
}

export function declarationNotes(images: ImageStatus[]): Note[] {
  const declared = images.filter(({ origin }) => origin === 'declared').map(({ reference }) => reference);
  if (declared.length === 0) return [];
  const remedy = 'To check an image that is built here, pass it with --built.';
  return [
    { message: `Verdicts rest on platforms that the config only declares, for ${listSome(declared)}. ${remedy}` },
  ];
}
