import { readTar } from '../archive.ts';
import { sha256 } from '../cache.ts';
import { messageOf } from '../errors.ts';
import { proxiedFetch } from '../network/http.ts';
import type { Download } from './catalog.ts';

const TIMEOUT_MS = 300_000;

async function fetchBytes(url: string): Promise<Buffer> {
  try {
    const response = await proxiedFetch(url, { signal: AbortSignal.timeout(TIMEOUT_MS) });
    if (!response.ok) throw new Error(`HTTP ${response.status}`);
    return Buffer.from(await response.arrayBuffer());
  } catch (error) {
    throw new Error(`${url} gave ${messageOf((error as Error).cause ?? error)}`, { cause: error });
  }
}

/** Reads a bare digest, or the line for `asset` in the output of sha256sum. */
function publishedDigest(checksums: string, asset: string): string | undefined {
  const rows = checksums
    .trim()
    .split('\n')
    .map((line) => line.trim().split(/\s+\*?/));
  const row = rows.length === 1 ? rows[0] : rows.find(([, name]) => name === asset);
  return row?.[0]?.toLowerCase();
}

/** The program's bytes, once the download has matched its published checksum. */
export async function downloadProgram({ url, checksumUrl, member }: Download): Promise<Uint8Array> {
  const [bytes, checksums] = await Promise.all([fetchBytes(url), fetchBytes(checksumUrl)]);
  if (publishedDigest(checksums.toString(), url.slice(url.lastIndexOf('/') + 1)) !== sha256(bytes)) {
    throw new Error(`${url} does not match its published checksum`);
  }
  if (member === undefined) return bytes;
  const program = url.endsWith('.zip')
    ? (await import('fflate')).unzipSync(bytes, { filter: ({ name }) => name === member })[member]
    : (await readTar(bytes, (name) => name === member)).get(member);
  if (!program) throw new Error(`${url} holds no ${member}`);
  return program;
}
