import { existsSync } from 'node:fs';
import path from 'node:path';
import { mapValues, uniq } from 'es-toolkit';
import { type Document, isPair, isScalar, visit } from 'yaml';
import type { Location } from '../../model/api.ts';
import type { PoolLines, Profile } from '../../model/profile.ts';
import { isMapping, type Mapping } from '../../support/data.ts';
import { readText } from '../../support/disk.ts';
import { InputError } from '../../support/errors.ts';
import { displayPath, outsideReason, realPath, repositoryRoot } from '../../support/paths.ts';
import type { YamlPlace } from '../../support/yaml/place.ts';
import { parseUserDocument, refuseRepeatedKeys, userDocument } from '../../support/yaml/user-document.ts';
import type { ImportInput } from '../import/recognise.ts';
import { isPreset, presetFile, unknownProfile } from '../profile/catalog.ts';
import { completeProfile } from '../profile/complete.ts';
import { profileSchema, type WrittenProfile } from '../profile/schema.ts';
import { importedProfile, isImportable, poolLinesIn } from './imported.ts';
import { poolMistake } from './pool-mistakes.ts';

/** These describe one file, so they are not inherited. */
const OWN_FIELDS = ['$schema', 'name', 'description', 'asOf', 'sources', 'argo'];

function mergeMaps<Value extends Mapping>(base: Value, own: Value): Value {
  const merged = Object.entries(own).map(([key, value]) => {
    const inherited = base[key];
    return [key, isMapping(value) && isMapping(inherited) ? mergeMaps(inherited, value) : value];
  });
  return { ...base, ...Object.fromEntries(merged) } as Value;
}

/** Pools merge by name, maps merge, and anything else replaces what `base` has. */
function extend(base: WrittenProfile, own: WrittenProfile): WrittenProfile {
  const pools = new Map(base.pools?.map((pool) => [pool.name, pool]));
  for (const pool of own.pools ?? []) pools.set(pool.name, mergeMaps(pools.get(pool.name) ?? pool, pool));
  const inherited = Object.fromEntries(Object.entries(base).filter(([key]) => !OWN_FIELDS.includes(key)));
  return { ...mergeMaps<WrittenProfile>(inherited, own), extends: undefined, pools: [...pools.values()] };
}

/** A file with all that it extends. */
export interface Layers {
  written: WrittenProfile;
  ruleLocations: Record<string, Location>;
  /** The user's, as reports spell them. */
  files: string[];
  poolLines?: Record<string, PoolLines>;
  /** The pools of a file which shows that its cluster makes others on demand. */
  somePools?: string[];
}

const NO_LAYERS: Layers = { written: {}, ruleLocations: {}, files: [] };

function stack(below: Layers, above: Layers): Layers {
  return {
    written: extend(below.written, above.written),
    ruleLocations: { ...below.ruleLocations, ...above.ruleLocations },
    files: uniq([...above.files, ...below.files]),
    poolLines: (below.poolLines ?? above.poolLines) && { ...below.poolLines, ...above.poolLines },
    somePools: above.somePools ?? below.somePools,
  };
}

const presetLayers = (name: string): Layers => ({ ...NO_LAYERS, written: readPreset(name) });

function importedLayers(inputs: ImportInput[], isPart: boolean): Layers {
  const { profile, lacksNodePools } = importedProfile(inputs, isPart);
  const pools = profile.pools?.map(({ name }) => name) ?? [];
  const own: Layers = {
    ...NO_LAYERS,
    written: profile,
    files: inputs.map(({ name }) => name),
    poolLines: poolLinesIn(inputs, pools),
    somePools: lacksNodePools ? pools : undefined,
  };
  return [...[profile.extends ?? []].flat().map(presetLayers), own].reduce(stack, NO_LAYERS);
}

interface Reading {
  cwd: string;
  /** No file outside this folder may be extended. */
  root: string;
  /** The files that led here, with links followed. */
  chain: string[];
}

/** 1.30, 007 and off stay as they were typed. An empty field is absent, but an empty label is the empty text. */
function keepAsTyped(tree: Document): void {
  visit(tree, {
    Pair(_, { value }, ancestors) {
      if (value !== null && !(isScalar(value) && value.value === null && !value.anchor)) return undefined;
      const owner = ancestors.at(-2);
      const isLabel = isPair(owner) && ['labels', 'annotations'].includes(String(owner.key));
      return isLabel ? undefined : visit.REMOVE;
    },
    Scalar(_, scalar) {
      if (scalar.source === undefined || typeof scalar.value === 'symbol') return;
      if (String(scalar.value) !== scalar.source) scalar.value = scalar.source;
    },
  });
}

interface ProfileFile extends ImportInput {
  /** Absolute. */
  file: string;
}

function readFile(file: string, cwd: string): ProfileFile {
  const name = displayPath(cwd, file);
  return { file, name, text: readText(file, name) };
}

function problemWithParent(reference: string, folder: string, reading: Reading): string | undefined {
  const file = path.resolve(folder, reference);
  const shown = displayPath(reading.cwd, file);
  const outside = outsideReason(file, reading.root);
  if (outside) return `${reference} ${outside}. Copy it in, and extend the copy.`;
  if (reading.chain.includes(realPath(file)))
    return `${shown} comes to extend itself. Remove one "extends" from the circle.`;
  return (
    unknownProfile(reference, folder) ?? (existsSync(file) ? undefined : `There is no file ${shown}. Check the path.`)
  );
}

/** Later ones win. Those that `profile import` reads complete each other, so are imported together, where the last stands. */
function readParents(references: string[], folder: string, reading: Reading, list: YamlPlace): Layers {
  const parents = references.map((reference, index) => {
    if (isPreset(reference)) return reference;
    const problem = problemWithParent(reference, folder, reading);
    if (problem) throw list.at(index).fault(problem);
    return readFile(path.resolve(folder, reference), reading.cwd);
  });
  const imported = parents.filter((parent) => typeof parent !== 'string').filter(isImportable);
  const layersOf = (parent: string | ProfileFile) => {
    if (typeof parent === 'string') return presetLayers(parent);
    if (!imported.includes(parent)) return readLayers(parent, reading);
    return parent === imported.at(-1) ? importedLayers(imported, true) : NO_LAYERS;
  };
  return parents.map(layersOf).reduce(stack, NO_LAYERS);
}

function readLayers({ file, name: shown, text }: ProfileFile, reading: Reading): Layers {
  const top = userDocument(text, shown);
  const own = parseUserDocument(top, profileSchema, keepAsTyped);
  refuseRepeatedKeys(top);
  const onward = { ...reading, chain: [...reading.chain, realPath(file)] };
  const parents = readParents(uniq([own.extends ?? []].flat()), path.dirname(file), onward, top.at('extends'));
  const ruleLocations = mapValues(own.rules ?? {}, (_, id) => top.at('rules', id).location());
  const layers = stack(parents, { written: own, ruleLocations, files: [shown] });
  const { pools = [] } = layers.written;

  const mistake = poolMistake(own.pools ?? [], pools);
  if (mistake) throw top.at('pools', ...mistake.path).fault(mistake.message);
  if (reading.chain.length === 0 && pools.length === 0) {
    const message = 'This profile has no pools. Add one, such as pools: [{name: main, arch: amd64}].';
    throw top.at('pools').fault(message);
  }
  return layers;
}

/** `file` is relative to `cwd`. */
export function readProfileFile(file: string, cwd: string): Layers & { written: { name: string } } {
  const absolute = path.resolve(cwd, file);
  const root = repositoryRoot(cwd, path.dirname(absolute));
  const own = readFile(absolute, cwd);
  const { written, somePools, ...origin } = isImportable(own)
    ? importedLayers([own], false)
    : readLayers(own, { cwd, root, chain: [] });
  const vague = written.pools?.find(({ arch }) => arch === undefined);
  if (vague) {
    const remedy = `Give it in a profile that extends the imported file: pools: [{name: ${vague.name}, arch: amd64}].`;
    throw new InputError(`Nothing says which arch the pool "${vague.name}" has. ${remedy}`, { file: own.name });
  }
  if (somePools && written.pools?.every(({ name }) => somePools.includes(name))) {
    const remedy = 'Write a profile that extends both the imported file and the NodePools, or that adds those pools.';
    throw new InputError(`This cluster makes nodes on demand, and nothing says which. ${remedy}`, { file: own.name });
  }
  return { written: { name: path.parse(file).name, ...written }, ...origin };
}

export function readPreset(name: string): WrittenProfile & { name: string } {
  const file = presetFile(name);
  return readProfileFile(file, path.dirname(file)).written;
}

/** Depends on the shipped files alone, so the build can store its result. */
export function resolvePreset(name: string): Profile {
  return completeProfile(readPreset(name));
}
