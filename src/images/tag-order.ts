// Tags are not semantic versions: 1.27-alpine is no pre-release of 1.27, and follows 1.26-alpine alone.

/** A word, a version, and perhaps a variant. A commit's hash mixes letters into its number, and so does not match. */
const VERSIONED = /^[a-z_.-]{0,32}\d{1,14}(?:\.\d{1,14})*(?:[-_.][\w.-]+)?$/i;
const RELEASE = /^v?\d{1,4}\.\d{1,4}(?:\.\d{1,6})?$/;
const PRE_RELEASE = /(?:^|[^a-z])(?:alpha|beta|rc|pre|preview|dev|snapshot|nightly|canary|pr|ci|test)(?![a-z])/i;

const numbersIn = (tag: string) => (tag.match(/\d+/g) ?? []).map(Number);
const shapeOf = (tag: string) => tag.replace(/\d+/g, '0');
const firstWidth = (tag: string) => /\d+/.exec(tag)?.[0].length ?? 0;

function compareTags(a: string, b: string): number {
  const [left, right] = [numbersIn(a), numbersIn(b)];
  return left.map((number, index) => number - (right[index] ?? 0)).find(Boolean) ?? left.length - right.length;
}

/** The tags that differ from `tag` only in their numbers, oldest first. A date is not of a kind with a version. */
function ofSameShape(tag: string, tags: string[]): string[] {
  if (!VERSIONED.test(tag)) return [];
  const [shape, width] = [shapeOf(tag), firstWidth(tag)];
  return tags
    .filter((other) => VERSIONED.test(other) && shapeOf(other) === shape && Math.abs(firstWidth(other) - width) <= 1)
    .sort(compareTags);
}

/** The nearest first. */
export function laterTags(tag: string, tags: string[]): string[] {
  return ofSameShape(tag, tags).filter((other) => compareTags(other, tag) > 0);
}

/** The release that best foretells `tag`: the newest of its own variant, else the newest plain version. */
export function newestRelease(tag: string, tags: string[]): string | undefined {
  const ownVariant = PRE_RELEASE.test(tag) || !tag.includes('.') ? [] : ofSameShape(tag, tags);
  return (ownVariant.length > 0 ? ownVariant : tags.filter((other) => RELEASE.test(other)).sort(compareTags)).at(-1);
}
