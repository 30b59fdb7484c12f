import type { Context } from '../analysis/context.ts';
import { type Violation, isProblem } from '../model/analysis.ts';
import { parseReference } from '../model/image.ts';
import { formatPlatform } from '../model/platform.ts';
import { valueAt } from '../support/data.ts';

/** Gives a finding about an image one more remedy, if a later tag has the builds that it lacks. Finding none is silent. */
export function withLaterTags(violations: Violation[], { resolveImage }: Context): Promise<Violation[]> {
  const remedied = violations.map(async (violation): Promise<Violation> => {
    const { image, wantedPlatforms, path, resource, remedies, details } = violation;
    if (!image || !wantedPlatforms?.length || !isProblem(violation)) return violation;
    const { laterTag } = await resolveImage(image, { wantedPlatforms });
    const tag = parseReference(image)?.tag;
    if (!laterTag || !tag) return violation;
    const later = image.replace(`:${tag}`, () => `:${laterTag.tag}`).replace(/@.*/, () => `@${laterTag.digest}`);
    const text = valueAt(resource?.rendered.object, path);
    const value = typeof text === 'string' && text.includes(image) ? text.replace(image, () => later) : undefined;
    return {
      ...violation,
      details: [...details, `The later tag ${laterTag.tag} has ${laterTag.platforms.map(formatPlatform).join(', ')}.`],
      remedies: value === undefined ? remedies : [...remedies, { action: 'set', path, value, unsafe: true }],
    };
  });
  return Promise.all(remedied);
}
