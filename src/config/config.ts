import { type Document, isScalar, isSeq, visit } from 'yaml';
import type { Note } from '../model/api.ts';
import type { ImageDeclaration } from '../model/image.ts';
import { distinctPlatforms, parsePlatform } from '../model/platform.ts';
import type { UpgradeFrom, ConfiguredSource, Ignore, StandIn } from '../model/settings.ts';
import type { KeyPath } from '../support/data.ts';
import { readText } from '../support/disk.ts';
import { InputError } from '../support/errors.ts';
import { displayPath, isRemote } from '../support/paths.ts';
import { parseUserDocument, refuseRepeatedKeys, userDocument } from '../support/yaml/user-document.ts';
import { type Locate, type ConfigReader, readerFor } from './config-reader.ts';
import { configSchema, type WrittenConfig } from './config-schema.ts';
import { type ProfileMention, readSources } from './config-sources.ts';
import { isPreset, unknownProfile } from './profile/catalog.ts';
import { readUpgradeFrom } from './upgrade-from.ts';

/** The config with its paths made absolute, and each of them known to lie in the repository. */
export interface Config extends Omit<WrittenConfig, 'sources' | 'ignore' | 'images' | 'upgradeFrom' | 'charts'> {
  file: string;
  folder: string;
  sources: ConfiguredSource[];
  standIns: StandIn[];
  images: ImageDeclaration[];
  profileMentions: ProfileMention[];
  upgradeFrom?: UpgradeFrom;
  ignores: Ignore[];
  notes: Note[];
  /** Each rule id that it names, to be checked once the rules are known. */
  ruleMentions: { id: string; location: Ignore['location'] }[];
}

function readProfileName(name: string, keys: KeyPath, { folder, at, resolve }: ConfigReader): string {
  if (isPreset(name)) return name;
  const problem = unknownProfile(name, folder);
  if (problem) throw new InputError(problem, at(keys));
  return resolve(name, keys);
}

/** YAML reads 1.30 as the number 1.3. */
function keepVersionsAsTyped(tree: Document): void {
  visit(tree, {
    Pair(_, { key, value }) {
      if (String(key) === 'values') return visit.SKIP;
      if (!['appVersion', 'kubeVersion', 'version', 'upgradeFrom'].includes(String(key))) return undefined;
      for (const item of isSeq(value) ? value.items : [value]) {
        if (isScalar(item) && typeof item.value === 'number') item.value = item.source;
      }
      return undefined;
    },
  });
}

function readIgnores(entries: WrittenConfig['ignore'], { at }: ConfigReader): Pick<Config, 'ignores' | 'notes'> {
  const today = new Date().toISOString().slice(0, 10);
  const ignores: Ignore[] = [];
  const notes: Note[] = [];
  (entries ?? []).forEach(({ expires, ...entry }, index) => {
    const location = at(['ignore', index]);
    if (expires === undefined || today <= expires) ignores.push({ ...entry, location });
    else
      notes.push({ message: `This ignore expired on ${expires} and no longer holds. Renew or remove it.`, location });
  });
  return { ignores, notes };
}

function readDeclarations(entries: WrittenConfig['images'], { at }: ConfigReader): ImageDeclaration[] {
  return (entries ?? []).map(({ pattern, platforms, user }, index) => ({
    pattern,
    platforms: distinctPlatforms(platforms.map(parsePlatform)),
    user: user?.toString(),
    location: at(['images', index, 'platforms']),
  }));
}

function readStandIns(charts: WrittenConfig['charts'], { resolve }: ConfigReader): StandIn[] {
  const bare = (address: string) => address.replace(/\/+$/, '');
  return Object.entries(charts ?? {}).map(([address, use]) => ({
    address: bare(address),
    use: isRemote(use) ? bare(use) : resolve(use, ['charts', address]),
  }));
}

export function readConfig(file: string, cwd: string, locate: Locate = (same) => same): Config {
  const name = displayPath(cwd, file);
  const top = userDocument(readText(file, name), name);
  const { sources, ignore, charts, ...written } = parseUserDocument(top, configSchema, keepVersionsAsTyped);
  refuseRepeatedKeys(top);
  const reader = readerFor(top, file, cwd, locate);
  const files = (key: 'policies' | 'archTables') =>
    written[key]?.map((item, index) => reader.resolve(item, [key, index]));
  return {
    ...written,
    ...readIgnores(ignore, reader),
    ...readSources(sources, reader),
    file,
    folder: reader.folder,
    profiles: written.profiles?.map((item, index) => readProfileName(item, ['profiles', index], reader)),
    upgradeFrom: readUpgradeFrom(written.upgradeFrom, ['upgradeFrom'], reader),
    policies: files('policies'),
    archTables: files('archTables'),
    standIns: readStandIns(charts, reader),
    images: readDeclarations(written.images, reader),
    imageLock: written.imageLock && reader.resolve(written.imageLock, ['imageLock'], { mayBeAbsent: true }),
    ruleMentions: [
      ...Object.keys(written.rules ?? {}).map((id) => ({ id, location: reader.at(['rules', id]) })),
      ...(ignore ?? []).flatMap(({ rule }, index) =>
        rule ? { id: rule, location: reader.at(['ignore', index, 'rule']) } : [],
      ),
    ],
  };
}
