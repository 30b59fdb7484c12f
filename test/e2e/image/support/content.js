// Builds images in memory. Each builder returns a descriptor, with its `bytes` and the `parts` that it names.
import { createHash } from 'node:crypto';
import { gzipSync } from 'node:zlib';
import { Header } from 'tar';

const BLOCK = 512;
const OCI = 'application/vnd.oci.image';
const MACHINES = { 386: 3, arm: 40, amd64: 62, arm64: 183 };

export const OCI_TYPES = {
  index: `${OCI}.index.v1+json`,
  manifest: `${OCI}.manifest.v1+json`,
  config: `${OCI}.config.v1+json`,
};
export const DOCKER_TYPES = {
  index: 'application/vnd.docker.distribution.manifest.list.v2+json',
  manifest: 'application/vnd.docker.distribution.manifest.v2+json',
  config: 'application/vnd.docker.container.image.v1+json',
};

export function blob(mediaType, content, parts = []) {
  const bytes = Buffer.isBuffer(content) ? content : Buffer.from(JSON.stringify(content));
  const digest = `sha256:${createHash('sha256').update(bytes).digest('hex')}`;
  return { mediaType, digest, size: bytes.length, bytes, parts };
}

export function descriptor({ mediaType, digest, size, platform, annotations }) {
  return { mediaType, digest, size, platform, annotations };
}

/** The start of a little-endian executable. */
export function elf(arch) {
  const head = Buffer.alloc(64);
  head.write('\x7fELF\x02\x01\x01', 'latin1');
  head.writeUInt16LE(MACHINES[arch], 18);
  return head;
}

/** `files`: path → content, or `{content, mode}`, `{symlink}` or `{hardlink}`. A path that ends in / is a folder. */
export function layer(files, compress = gzipSync) {
  const blocks = Object.entries(files).flatMap(([path, file]) => {
    const { content = '', mode = 0o755, symlink, hardlink } = file.length === undefined ? file : { content: file };
    const body = Buffer.from(content);
    const type = symlink ? 'SymbolicLink' : hardlink ? 'Link' : path.endsWith('/') ? 'Directory' : 'File';
    const header = new Header({ path, type, mode, size: body.length, linkpath: symlink ?? hardlink });
    header.encode();
    return [header.block, body, Buffer.alloc((BLOCK - (body.length % BLOCK)) % BLOCK)];
  });
  return blob(`${OCI}.layer.v1.tar+gzip`, compress(Buffer.concat([...blocks, Buffer.alloc(2 * BLOCK)])));
}

/** One build, for a platform such as linux/arm/v7 or windows/amd64:10.0.17763.1. */
export function image(name, { layers = [], config = {}, types = OCI_TYPES } = {}) {
  const [triple, osVersion] = name.split(':');
  const [os, architecture, variant] = triple.split('/');
  const platform = { os, architecture, variant, 'os.version': osVersion };
  const settings = blob(types.config, { ...platform, config, rootfs: { type: 'layers', diff_ids: [] } });
  const manifest = {
    schemaVersion: 2,
    mediaType: types.manifest,
    config: descriptor(settings),
    layers: layers.map(descriptor),
  };
  return { ...blob(types.manifest, manifest, [settings, ...layers]), platform };
}

/** An entry may be given as just its platform. */
export function index(entries, types = OCI_TYPES) {
  const parts = entries.map((entry) => (typeof entry === 'string' ? image(entry, { types }) : entry));
  return blob(types.index, { schemaVersion: 2, mediaType: types.index, manifests: parts.map(descriptor) }, parts);
}

export function withParts(top) {
  return [top, ...top.parts.flatMap(withParts)];
}
