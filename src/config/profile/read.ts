import { existsSync } from 'node:fs';
import path from 'node:path';
import { type Document, isPair, isScalar, visit } from 'yaml';
import type { Location } from '../../model/api.ts';
import type { KeyPath } from '../../support/data.ts';
import { readText } from '../../support/disk.ts';
import type { InputError } from '../../support/errors.ts';
import { displayPath, outsideReason, realPath, repositoryRoot } from '../../support/paths.ts';
import { refuseRepeatedKeys } from '../../support/yaml/repeated-keys.ts';
import { lineOfPath } from '../../support/yaml/tree.ts';
import { mistakeAt, parseUserDocument, treeOf } from '../../support/yaml/user-document.ts';
import { isPreset, presetFile, unknownProfile } from './catalog.ts';
import { extend } from './merge.ts';
import { poolMistake } from './pool-mistakes.ts';
import { profileSchema, type WrittenProfile } from './schema.ts';

/** A file with all that it extends. */
export interface Layers {
  written: WrittenProfile;
  ruleLocations: Record<string, Location>;
}

interface Reading {
  cwd: string;
  /** No file outside this folder may be extended. */
  root: string;
  /** The files that led here, with links followed. */
  chain: string[];
}

type Refuse = (keys: KeyPath, message: string) => InputError;

/** 1.30, 007 and off stay as they were typed. An empty field is absent, but an empty label is the empty text. */
function keepAsTyped(tree: Document): void {
  visit(tree, {
    Pair(_, { value }, ancestors) {
      if (value !== null && !(isScalar(value) && value.value === null && !value.anchor)) return undefined;
      const owner = ancestors.at(-2);
      const isLabel = isPair(owner) && String(owner.key) === 'labels';
      return isLabel ? undefined : visit.REMOVE;
    },
    Scalar(_, scalar) {
      if (scalar.source === undefined || typeof scalar.value === 'symbol') return;
      if (String(scalar.value) !== scalar.source) scalar.value = scalar.source;
    },
  });
}

function readParent(reference: string, folder: string, reading: Reading, refuse: Refuse): Layers {
  if (isPreset(reference)) return { written: readPreset(reference), ruleLocations: {} };
  const file = path.resolve(folder, reference);
  const shown = displayPath(reading.cwd, file);
  const problem = outsideReason(file, reading.root)
    ? `${reference} lies outside the repository. Copy it in, and extend the copy.`
    : reading.chain.includes(realPath(file))
      ? `${shown} comes to extend itself. Remove one "extends" from the circle.`
      : (unknownProfile(reference, folder) ??
        (existsSync(file) ? undefined : `There is no file ${shown}. Check the path.`));
  if (problem) throw refuse(['extends'], problem);
  return readLayers(file, reading);
}

function readLayers(file: string, reading: Reading): Layers {
  const shown = displayPath(reading.cwd, file);
  const text = readText(file, shown);
  const refuse: Refuse = (keys, message) => mistakeAt(text, shown, keys, message);
  const own = parseUserDocument(text, shown, profileSchema, keepAsTyped);
  const tree = treeOf(text, shown);
  refuseRepeatedKeys(tree, shown);
  const onward = { ...reading, chain: [...reading.chain, realPath(file)] };
  const parent = own.extends === undefined ? undefined : readParent(own.extends, path.dirname(file), onward, refuse);
  const written = extend(parent?.written ?? {}, own);

  const mistake = poolMistake(own.pools ?? [], written.pools ?? []);
  if (mistake) throw refuse(['pools', ...mistake.path], mistake.message);
  if (reading.chain.length === 0 && written.pools?.length === 0) {
    throw refuse(['pools'], 'This profile has no pools. Add one, such as pools: [{name: main, arch: amd64}].');
  }

  const ruleLocations = { ...parent?.ruleLocations };
  for (const id of Object.keys(own.rules ?? {})) {
    ruleLocations[id] = { file: shown, line: lineOfPath(tree, ['rules', id]) };
  }
  return { written, ruleLocations };
}

/** `file` is relative to `cwd`. */
export function readProfileFile(file: string, cwd: string): Layers & { written: { name: string } } {
  const absolute = path.resolve(cwd, file);
  const root = repositoryRoot(cwd, path.dirname(absolute));
  const { written, ruleLocations } = readLayers(absolute, { cwd, root, chain: [] });
  return { written: { name: path.parse(file).name, ...written }, ruleLocations };
}

export function readPreset(name: string): WrittenProfile & { name: string } {
  const file = presetFile(name);
  return readProfileFile(file, path.dirname(file)).written;
}
