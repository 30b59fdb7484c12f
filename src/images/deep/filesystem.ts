import { posix } from 'node:path';
import type { Entry, Layer } from './layer.ts';

/** An image's layers, the topmost first. Each is fetched only when a search has to look into it. */
export type Layers = (() => Promise<Layer>)[];

export type File = Entry & { type: 'file' };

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

async function entryAt(layers: Layers, path: string): Promise<Entry | undefined> {
  for (const load of layers) {
    const layer = await load();
    if (layer.has(path) || hidesLower(layer, path)) return layer.get(path);
  }
  return undefined;
}

/** The file at an absolute path, with every link followed inside the image. */
export async function fileAt(layers: Layers, path: string): Promise<File | undefined> {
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
