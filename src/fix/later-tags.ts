import type { Context } from '../analysis/analyze.ts';
import { type Analysis, type Diagnostic, isProblem } from '../model/analysis.ts';
import { parseReference } from '../model/image.ts';
import { formatPlatform } from '../model/platform.ts';
import { valueAt } from '../support/data.ts';

/** Gives a finding about an image one more remedy, if a later tag has the builds that it lacks. Finding none is silent. */
export async function withLaterTags(analysis: Analysis, { resolveImage }: Context): Promise<Analysis> {
  const diagnostics = analysis.diagnostics.map(async (diagnostic): Promise<Diagnostic> => {
    const { image, wantedPlatforms, path, resource, remedies, details } = diagnostic;
    if (!image || !wantedPlatforms?.length || !isProblem(diagnostic)) return diagnostic;
    const { laterTag } = await resolveImage(image, { wantedPlatforms });
    const tag = parseReference(image)?.tag;
    if (!laterTag || !tag) return diagnostic;
    const later = image.replace(`:${tag}`, () => `:${laterTag.tag}`).replace(/@.*/, () => `@${laterTag.digest}`);
    const text = valueAt(resource?.rendered.object, path);
    const value = typeof text === 'string' && text.includes(image) ? text.replace(image, () => later) : undefined;
    return {
      ...diagnostic,
      details: [...details, `The later tag ${laterTag.tag} has ${laterTag.platforms.map(formatPlatform).join(', ')}.`],
      remedies: value === undefined ? remedies : [...remedies, { action: 'set', path, value, unsafe: true }],
    };
  });
  return { ...analysis, diagnostics: await Promise.all(diagnostics) };
}
