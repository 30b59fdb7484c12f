import { uniq, uniqBy } from 'es-toolkit';
import type { Failure, Note } from '../../model/api.ts';
import {
  type BuiltInput,
  canonicalName,
  Damaged,
  type FoundImage,
  type ImageReference,
  type Launch,
  repositoryOf,
} from '../../model/image.ts';
import { distinctPlatforms } from '../../model/platform.ts';
import type { Settings } from '../../model/settings.ts';
import { compareText, distinct, once } from '../../support/data.ts';
import { explainingDiskFaults, statOf } from '../../support/disk.ts';
import { InputError, LookupFailure } from '../../support/errors.ts';
import { displayPath } from '../../support/paths.ts';
import { type BuildContents, Inspector } from '../deep/inspect.ts';
import { sharedUser } from '../registry/builds.ts';
import { userIn } from '../registry/content.ts';
import { shellWord } from '../../support/words.ts';
import { imagesIn } from './images.ts';
import { type Archive, areOneImage, closestTo } from './match.ts';
import { folderMembers } from './members.ts';
import { tarMembers } from './tar.ts';

const NAMES_SHOWN = 3;

function unreadable({ message }: LookupFailure): string {
  // With the containerd store, a plain `docker save` of a pulled image lists platforms that were never pulled.
  const remedy = 'Write it again as an OCI layout (--output type=oci), or with docker save --platform OS/ARCH.';
  return `This cannot be read as a built image: ${message}. ${remedy}`;
}

async function openArchive({ name, path }: BuiltInput, { cwd, limits }: Settings): Promise<Archive> {
  const file = displayPath(cwd, path);
  const stats = statOf(path);
  try {
    if (!stats) throw new InputError('--built names this, but it does not exist. Build it first, or correct the path.');
    if (!stats.isFile() && !stats.isDirectory())
      throw new InputError('A built image cannot come through a pipe or a device. Write it to a file.');
    const read = async () => imagesIn(stats.isFile() ? await tarMembers(path, limits) : folderMembers(path));
    return { name, file, images: await explainingDiskFaults(read) };
  } catch (error) {
    if (error instanceof LookupFailure) throw new InputError(unreadable(error), { file });
    throw error instanceof InputError ? new InputError(error.message, { file }) : error;
  }
}

function whyUnused({ name, file, images }: Archive, asked: ImageReference[]): string {
  const own = images.flatMap(({ names }) => names);
  const lastPart = (path: string) =>
    path
      .split('/')
      .at(-1)
      ?.replace(/[:@].*/, '');
  const hints = [name ?? '', ...own.map(({ path }) => path)].map(lastPart);
  const near = asked.find(({ path }) => hints.includes(lastPart(path)));
  const held = uniq(own.map(canonicalName)).slice(0, NAMES_SHOWN).join(', ');
  const cause = name === undefined ? (held ? `It holds ${held}` : 'It holds no names') : `It stands for ${name}`;
  const remedy =
    near && repositoryOf(near) !== name
      ? `For ${canonicalName(near)}, write --built ${shellWord(`${repositoryOf(near)}=${file}`)}.`
      : `Name the image as the pod does, with --built ${shellWord(`NAME=${file}`)}, and give any values that turn its pod on.`;
  return `This built image answers for no image of the run, so it was not checked. ${cause}. ${remedy}`;
}

/** The images that `--built` names, and what has become of each in this run. Nothing of them is cached. */
export class BuiltImages {
  readonly #inspector: Inspector;
  readonly #used = new Set<Archive>();
  readonly #asked = new Map<string, ImageReference>();
  readonly #faults: Failure[] = [];

  constructor(private readonly settings: Settings) {
    this.#inspector = new Inspector(settings, 'built-mib');
  }

  /** Rejects with an InputError that names the first archive that is broken. */
  readonly open = once(async () => {
    const archives: Archive[] = [];
    for (const input of distinct(this.settings.images.built)) archives.push(await openArchive(input, this.settings));
    return archives;
  });

  /** `reference` is the image as the pod spells it. Throws a LookupFailure if several could be meant. */
  async find(image: ImageReference, reference: string): Promise<FoundImage | undefined> {
    this.#asked.set(reference, image);
    const matches = closestTo(image, reference, await this.open());
    for (const { archive } of matches) this.#used.add(archive);
    const [first, ...others] = uniqBy(matches, ({ built }) => built.digest);
    if (!first) return undefined;
    const builtIn = uniq(matches.map(({ archive }) => archive.file));
    if (!areOneImage(matches)) {
      const trouble = `images in ${builtIn.join(' and ')} could be ${reference}`;
      const remedy = 'Write each image to a path of its own, and give each --built the name of just that image.';
      this.#faults.push({ source: first.archive.file, message: `Several ${trouble}. ${remedy}` });
      throw new LookupFailure(`several ${trouble}`);
    }
    const builds = [first, ...others].flatMap(({ archive, built }) => built.builds.map((own) => ({ ...own, archive })));
    return {
      origin: 'built',
      builtIn,
      platforms: distinctPlatforms(builds.map(({ platform }) => platform)),
      kind: others.length > 0 ? 'index' : first.built.kind,
      user: await sharedUser(builds, ({ config }) => userIn(config)),
      inspect: (launch) => this.#inspector.inspect(builds, (build) => this.#binariesIn(build, build.archive, launch)),
    };
  }

  /**
   * Once every image has been asked about: the inputs that proved unusable, or answered for none. The latter is only a
   * note in a run that leaves some sources out.
   */
  async review(isPartial: boolean): Promise<{ failures: Failure[]; notes: Note[] }> {
    const asked = [...this.#asked].sort(([a], [b]) => compareText(a, b)).map(([, image]) => image);
    const unused = (await this.open())
      .filter((archive) => !this.#used.has(archive))
      .map((archive) => ({ source: archive.file, message: whyUnused(archive, asked) }));
    const faults = distinct(this.#faults);
    return isPartial ? { failures: faults, notes: unused } : { failures: [...faults, ...unused], notes: [] };
  }

  /** A registry's bad reply may be chance, but a damaged file is the user's to mend. */
  async #binariesIn(contents: BuildContents, { file }: Archive, launch: Launch) {
    try {
      return await this.#inspector.binariesIn(contents, launch);
    } catch (error) {
      if (error instanceof Damaged) this.#faults.push({ source: file, message: unreadable(error) });
      throw error;
    }
  }
}
