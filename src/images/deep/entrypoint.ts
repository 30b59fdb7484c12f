import { posix } from 'node:path';
import type { Executable, Launch } from '../../model/image.ts';
import { LookupFailure } from '../../support/network/failure.ts';
import type { ImageConfig } from '../registry/content.ts';
import { type File, fileAt, type Layers } from './filesystem.ts';

export type Binary = Omit<Executable, 'platform'>;

interface Container {
  layers: Layers;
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
export async function startedBinaries({ config }: ImageConfig, layers: Layers, launch: Launch): Promise<Binary[]> {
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
