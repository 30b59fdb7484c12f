import { posix } from 'node:path';
import type { Executable, Launch } from '../../model/image.ts';
import { LookupFailure } from '../../support/errors.ts';
import type { ImageConfig } from '../registry/content.ts';
import type { LayerEntry, Layer } from './layer.ts';

/** An image's layers, the topmost first. Each is fetched only when a search has to look into it. */
export type ImageLayers = (() => Promise<Layer>)[];

export type File = LayerEntry & { type: 'file' };

/** As in Linux. */
const MAX_SYMLINKS = 40;

/** Whether a layer deletes, replaces or empties a folder that `path` lies in. */
function hidesLower(layer: Layer, path: string): boolean {
  for (let folder = path; folder !== '/';) {
    folder = posix.dirname(folder);
    const entry = layer.get(folder);
    if (entry && (entry.type !== 'folder' || entry.opaque)) return true;
  }
  return false;
}

async function entryAt(layers: ImageLayers, path: string): Promise<LayerEntry | undefined> {
  for (const load of layers) {
    const layer = await load();
    if (layer.has(path) || hidesLower(layer, path)) return layer.get(path);
  }
  return undefined;
}

/** The file at an absolute path, with every link followed inside the image. */
async function fileAt(layers: ImageLayers, path: string): Promise<File | undefined> {
  const ahead = path.split('/');
  let folder = '/';
  let links = 0;
  for (let part = ahead.shift(); part !== undefined; part = ahead.shift()) {
    const next = posix.join(folder, part);
    const entry = await entryAt(layers, next);
    if (entry?.type === 'folder') folder = next;
    else if (entry?.type === 'symlink' && links++ < MAX_SYMLINKS) {
      ahead.unshift(...entry.target.split('/'));
      if (entry.target.startsWith('/')) folder = '/';
    } else return entry?.type === 'file' && ahead.length === 0 ? entry : undefined;
  }
  return undefined;
}

export type Binary = Omit<Executable, 'platform'>;

interface Container {
  layers: ImageLayers;
  workingFolder: string;
  searchPath: string[];
}

const DEFAULT_PATH = '/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin';
const MAX_PATH_FOLDERS = 64;
/** As in Linux. */
const MAX_INTERPRETERS = 4;

async function which(program: string, container: Container): Promise<(File & { path: string }) | undefined> {
  const isPath = program.includes('/');
  for (const folder of isPath ? ['.'] : container.searchPath) {
    const path = posix.resolve('/', container.workingFolder, folder, program);
    const file = await fileAt(container.layers, path);
    if (file && (isPath || file.executable)) return { ...file, path };
  }
  return undefined;
}

/** `#!/usr/bin/env bash` runs two programs. */
function programsOf([interpreter = '', ...args]: string[]): string[] {
  const viaEnv = posix.basename(interpreter) === 'env' && args.find((word) => !/^-|=/.test(word));
  return viaEnv ? [interpreter, viaEnv] : [interpreter];
}

async function binariesBehind(program: string, container: Container, depth = 0): Promise<Binary[]> {
  const file = depth <= MAX_INTERPRETERS ? await which(program, container) : undefined;
  const { arch, interpreter } = file?.header ?? {};
  if (file && arch) return [{ path: file.path, arch }];
  const binaries: Binary[] = [];
  for (const next of interpreter ? programsOf(interpreter) : []) {
    binaries.push(...(await binariesBehind(next, container, depth + 1)));
  }
  return binaries;
}

/** The ELF files that the kernel loads to start a container. */
export async function startedBinaries({ config }: ImageConfig, layers: ImageLayers, launch: Launch): Promise<Binary[]> {
  const program = launch.command || config?.Entrypoint?.[0] || launch.args || config?.Cmd?.[0];
  if (!program) return [];
  const searchPath = config?.Env?.findLast((variable) => variable.startsWith('PATH='))?.slice('PATH='.length);
  const binaries = await binariesBehind(program, {
    layers,
    workingFolder: config?.WorkingDir ?? '/',
    searchPath: (searchPath ?? DEFAULT_PATH).split(':', MAX_PATH_FOLDERS),
  });
  // A pod's own command often lies in a volume.
  const isPodsOwn = program === launch.command || program === launch.args;
  if (binaries.length === 0 && !isPodsOwn) throw new LookupFailure('its entrypoint leads to no ELF file in the image');
  return binaries;
}
