import { existsSync } from 'node:fs';
import path from 'node:path';
import type { Note } from '../model/api.ts';
import type { ConfiguredSource, Ignore } from '../model/settings.ts';
import type { KeyPath } from '../support/data.ts';
import { readText } from '../support/disk.ts';
import { InputError } from '../support/errors.ts';
import { displayPath, outsideReason, repositoryRoot } from '../support/paths.ts';
import { parseUserDocument, refuseRepeatedKeys } from '../support/yaml/user-document.ts';
import { lineOfPath, parseYamlTree } from '../support/yaml/tree.ts';
import { configSchema, type WrittenConfig } from './config-schema.ts';
import { isPreset, unknownProfile } from './profile/catalog.ts';

/** The config with its paths made absolute, and each of them known to lie in the repository. */
export interface Config extends Omit<WrittenConfig, 'sources' | 'ignore'> {
  folder: string;
  sources: ConfiguredSource[];
  ignores: Ignore[];
  notes: Note[];
  /** Each rule id that it names, to be checked once the rules are known. */
  ruleMentions: { id: string; location: Ignore['location'] }[];
}

interface Reader {
  folder: string;
  at: (keys: KeyPath) => Ignore['location'];
  resolve: (written: string, keys: KeyPath, options?: { mayBeAbsent: boolean }) => string;
}

function readerFor(text: string, file: string, cwd: string): Reader {
  const folder = path.dirname(file);
  const root = repositoryRoot(cwd, folder);
  const tree = parseYamlTree(text);
  refuseRepeatedKeys(tree, displayPath(cwd, file));
  const at = (keys: KeyPath) => ({ file: displayPath(cwd, file), line: lineOfPath(tree, keys) });
  return {
    folder,
    at,
    resolve(written, keys, options) {
      const target = path.resolve(folder, written.replaceAll('\\', '/'));
      if (outsideReason(target, root)) {
        const remedy = 'Move it inside, or pass it as an option.';
        throw new InputError(`${written} leads out of the repository. ${remedy}`, at(keys));
      }
      if (!options?.mayBeAbsent && !existsSync(target)) {
        throw new InputError(`${written} does not exist. Correct the path, which is relative to this file.`, at(keys));
      }
      return target;
    },
  };
}

function readProfileName(name: string, keys: KeyPath, { folder, at, resolve }: Reader): string {
  if (isPreset(name)) return name;
  const problem = unknownProfile(name, folder);
  if (problem) throw new InputError(problem, at(keys));
  return resolve(name, keys);
}

function readSources(sources: WrittenConfig['sources'], { at, resolve }: Reader): ConfiguredSource[] {
  return (sources ?? []).map((source, index) => ({
    path: source.path.startsWith('oci://') ? source.path : resolve(source.path, ['sources', index, 'path']),
    scenarios: (source.scenarios ?? []).map(({ values = [], set = [], setString = [], ...scenario }, position, all) => {
      const keys = ['sources', index, 'scenarios', position];
      if (all.findIndex(({ name }) => name === scenario.name) < position) {
        throw new InputError(`Two scenarios of this source are named "${scenario.name}". Rename one.`, at(keys));
      }
      const valueFiles = values.map((file, n) => resolve(file, [...keys, 'values', n]));
      return { ...scenario, set, setString, valueFiles };
    }),
  }));
}

function readIgnores(entries: WrittenConfig['ignore'], { at }: Reader): Pick<Config, 'ignores' | 'notes'> {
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

export function readConfig(file: string, cwd: string): Config {
  const name = displayPath(cwd, file);
  const text = readText(file, name);
  const { sources, ignore, ...written } = parseUserDocument(text, name, configSchema);
  const reader = readerFor(text, file, cwd);
  const files = (key: 'policies' | 'archTables') =>
    written[key]?.map((item, index) => reader.resolve(item, [key, index]));
  return {
    ...written,
    ...readIgnores(ignore, reader),
    folder: reader.folder,
    sources: readSources(sources, reader),
    profiles: written.profiles?.map((item, index) => readProfileName(item, ['profiles', index], reader)),
    policies: files('policies'),
    archTables: files('archTables'),
    imageLock: written.imageLock && reader.resolve(written.imageLock, ['imageLock'], { mayBeAbsent: true }),
    ruleMentions: [
      ...Object.keys(written.rules ?? {}).map((id) => ({ id, location: reader.at(['rules', id]) })),
      ...(ignore ?? []).flatMap(({ rule }, index) =>
        rule ? { id: rule, location: reader.at(['ignore', index, 'rule']) } : [],
      ),
    ],
  };
}
