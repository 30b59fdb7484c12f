import { createServer } from 'node:http';
import { gzipSync } from 'node:zlib';
import { Header } from 'tar';
import { chartFiles } from '../../support/charts.js';
import { check } from '../../support/library.js';
import { toYaml, workload } from '../../support/project.js';

/** A pod that no arm64 cluster takes. */
export const pinnedPod = (name = 'web') =>
  toYaml(workload({ kind: 'Pod', name, pod: { nodeSelector: { 'kubernetes.io/arch': 'amd64' } } }));

/** The files of a chart in `folder`, whose one template is a pinned pod of the chart's name. */
export function chartAt(folder, metadata = {}, files = {}) {
  const name = metadata.name ?? folder.split('/').at(-1);
  return chartFiles(folder, { name, metadata, templates: { pod: pinnedPod(name) }, files });
}

/** Checks a project on arm64 through the built library. */
export async function checkIn({ dir }, options = {}) {
  return check({ cwd: dir, profiles: ['arm64'], offline: true, fixes: false, cache: false, ...options });
}

export const sourcesOf = (report) => report.sources.map(({ name }) => name);
export const podsOf = (report) => report.placements.map(({ object }) => object.name).sort();
export const notesOf = (report) => report.notes.map(({ message }) => message).join('\n');

/** The report's one failure. */
export function failureOf(report) {
  expect(report.failures).toHaveLength(1);
  expect(report.summary.exitCode).toBe(2);
  return report.failures[0];
}

/** A .tgz of exactly these entries (path → text, bytes, or `{link}`), however unwise. */
export function archive(entries) {
  const blocks = Object.entries(entries).flatMap(([path, content]) => {
    const isLink = typeof content.link === 'string';
    const isRaw = typeof content === 'string' || Buffer.isBuffer(content);
    const body = Buffer.from(isLink ? '' : isRaw ? content : toYaml(content));
    const kind = isLink ? { type: 'SymbolicLink', linkpath: content.link } : { type: 'File' };
    const header = new Header({ path, size: body.length, mode: 0o644, ...kind });
    header.encode();
    return [header.block, body, Buffer.alloc(-body.length & 511)];
  });
  return gzipSync(Buffer.concat([...blocks, Buffer.alloc(1024)]));
}

/** A server on loopback that lists the paths that it was asked for. */
export async function serve(respond) {
  const requests = [];
  const server = createServer((request, response) => {
    requests.push(request.url);
    respond(request, response);
  });
  await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
  const close = () => new Promise((resolve) => server.close(resolve).closeAllConnections());
  return { url: `http://127.0.0.1:${server.address().port}`, requests, close };
}

export async function until(condition) {
  while (!(await condition())) await new Promise((resolve) => setTimeout(resolve, 20));
}
