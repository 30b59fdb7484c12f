import type { Location } from '../model/api.ts';
import type { ConfiguredSource, Installation } from '../model/settings.ts';
import type { KeyPath } from '../support/data.ts';
import { InputError } from '../support/errors.ts';
import { withoutCredentials } from '../support/network/guard.ts';
import type { ConfigReader } from './config-reader.ts';
import type { WrittenConfig, WrittenInstallation, WrittenSourceSettings } from './config-schema.ts';
import { isPreset, unknownProfile } from './profile/catalog.ts';
import { readUpgradeFrom } from './upgrade-from.ts';

/** A profile that a source or a scenario lists: a preset, an absolute file, or else the `name` of a profile. */
export interface ProfileMention {
  reference: string;
  location: Location;
}

type WrittenSource = NonNullable<WrittenConfig['sources']>[number];

interface SourceReader extends ConfigReader {
  mentions: ProfileMention[];
}

function readMention(written: string, keys: KeyPath, { folder, at, resolve, mentions }: SourceReader): string {
  const reference = isPreset(written) || unknownProfile(written, folder) ? written : resolve(written, keys);
  mentions.push({ reference, location: at(keys) });
  return reference;
}

function readInstallation(written: WrittenInstallation, keys: KeyPath, reader: SourceReader): Installation {
  const { values = [], set = [], setString = [], namespace, releaseName, appVersion, profiles } = written;
  if (profiles?.length === 0) {
    const message = 'With no profiles, this would never be checked. Name one, or leave the key out for all.';
    throw new InputError(message, reader.at([...keys, 'profiles']));
  }
  const valueFiles: string[] = [];
  const inlineValues: Installation['inlineValues'] = [];
  for (const { given, keys: within } of values) {
    const own = [...keys, 'values', ...within];
    if (typeof given === 'string') valueFiles.push(reader.resolve(given, own));
    else inlineValues.push({ file: reader.at(own).file, keys: own, filesBelow: valueFiles.length });
  }
  return {
    valueFiles,
    inlineValues,
    set,
    setString,
    namespace,
    releaseName,
    appVersion,
    profiles: profiles?.map((name, index) => readMention(name, [...keys, 'profiles', index], reader)),
  };
}

function readSourceSettings(written: WrittenSourceSettings, keys: KeyPath, reader: SourceReader) {
  const scenarios = (written.scenarios ?? []).map((scenario, position, all) => {
    const own = [...keys, 'scenarios', position];
    if (all.findIndex(({ name }) => name === scenario.name) < position) {
      throw new InputError(`Two scenarios of this source are named "${scenario.name}". Rename one.`, reader.at(own));
    }
    const installation = readInstallation(scenario, own, reader);
    // A fix for one platform must not reach the others, so it is given a place in that platform's scenario.
    if (scenario.profiles && !scenario.values && all.length > 1)
      installation.inlineValues = [{ file: reader.at(own).file, keys: [...own, 'values'], filesBelow: 0 }];
    return { name: scenario.name, ...installation };
  });
  const upgradeFrom = readUpgradeFrom(written.upgradeFrom, [...keys, 'upgradeFrom'], reader);
  return {
    ...readInstallation(written, keys, reader),
    scenarios,
    skipScenarios: written.skipScenarios ?? [],
    upgradeFrom,
  };
}

/** One entry's settings would silently replace the other's. */
function refuseRivals(written: WrittenSource[], sources: ConfiguredSource[], { at }: ConfigReader) {
  const settled = new Set<string>();
  for (const [index, { path }] of sources.entries()) {
    if (
      Object.keys(written[index] ?? {}).every((key) =>
        ['path', 'chart', 'repository', 'version', 'scenarios'].includes(key),
      )
    )
      continue;
    if (settled.has(path)) {
      const message = 'An entry above has settings for this path too. List it once, with a scenario for each way.';
      throw new InputError(message, at(['sources', index]));
    }
    settled.add(path);
  }
}

function readPlace({ path, chart, repository, version }: WrittenSource, keys: KeyPath, { at, resolve }: ConfigReader) {
  if (path !== undefined && [chart, repository, version].every((value) => value === undefined)) {
    return { path: path.startsWith('oci://') ? path : resolve(path, [...keys, 'path']) };
  }
  if (path !== undefined || chart === undefined || repository === undefined) {
    throw new InputError('Give a source either a `path`, or a `chart` with its `repository` and `version`.', at(keys));
  }
  const address = `${repository.replace(/\/+$/, '')}/${chart}`;
  return { path: version === undefined ? address : `${address}:${version}`, name: withoutCredentials(address) };
}

/** The sources' `profiles` are still references here: a file's name is known only once it has been read. */
export function readSources(written: WrittenConfig['sources'], config: ConfigReader) {
  const reader: SourceReader = { ...config, mentions: [] };
  const sources = (written ?? []).map((source, index): ConfiguredSource => ({
    ...readPlace(source, ['sources', index], reader),
    ...readSourceSettings(source, ['sources', index], reader),
  }));
  refuseRivals(written ?? [], sources, reader);
  return { sources, profileMentions: reader.mentions };
}
