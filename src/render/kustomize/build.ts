import path from 'node:path';
import type { Contents } from '../../model/chart.ts';
import type { KustomizationRelease, RenderContext } from '../../model/release.ts';
import { InputError } from '../../support/errors.ts';
import { refuseLinkLocal, withoutCredentials } from '../../support/network/guard.ts';
import { realPath } from '../../support/paths.ts';
import { withScratch } from '../../support/scratch.ts';
import { KUSTOMIZE } from '../../support/tools/catalog.ts';
import { runTool } from '../../support/tools/run.ts';
import { kustomizationIn, readKustomization, type Reference } from './kustomization.ts';

const PIPE_INSTEAD = 'If you trust it, build it yourself and pipe the output to `arch-lint -`.';

/** Every file that the build loads from the checkout, each known to lie inside it; and what it would fetch. */
export function inputsOf({ folder: start, files }: KustomizationRelease): { local: string[]; remote: Reference[] } {
  const local = new Set<string>();
  const remote: Reference[] = [];
  const seen = new Set<string>();

  /** Under a plugin's field, every file is a configuration, whose paths are relative to the kustomization `user`. */
  const visit = (target: string, user?: string) => {
    const kustomization = kustomizationIn(target);
    const visited = `${realPath(target)}\0${user}`;
    if (seen.has(visited) || !files.isFile(kustomization ?? target)) return;
    seen.add(visited);
    local.add(kustomization ?? target);
    const folder = kustomization ? realPath(target) : user;
    if (folder === undefined) return;
    for (const reference of readKustomization(kustomization ?? target, folder, files).references) {
      const reason = reference.file && files.outsideReason(reference.file);
      if (reason) throw new InputError(`${reference.address} ${reason}. ${PIPE_INSTEAD}`, reference.at.location());
      if (!reference.file) remote.push(reference);
      else if (kustomization) visit(reference.file, reference.configures ? folder : user);
      else if (files.isFile(reference.file)) local.add(reference.file);
    }
  };

  visit(start);
  return { local: [...local], remote };
}

async function admit({ address, at }: Reference, offline: boolean): Promise<void> {
  const url = address.replace(/^git::/i, '').replace(/^([\w.-]+@[\w.-]+|github\.com)[:/]/i, 'ssh://$1/');
  try {
    if (/^file:/i.test(url)) throw new InputError(`${address} may lead outside the repository. Use a relative path.`);
    if (offline) throw new InputError(`${withoutCredentials(address)} needs the network. Run without --offline.`);
    await refuseLinkLocal(url);
  } catch (error) {
    throw error instanceof InputError ? new InputError(error.message, at.location()) : error;
  }
}

function buildError(stderr: string, { folder, files }: KustomizationRelease): InputError {
  const reason = withoutCredentials(stderr.slice(Math.max(0, stderr.indexOf('Error: '))).replace(/^Error: /, ''));
  const needsPlugin = /--enable-helm|external plugins disabled/.test(reason);
  const message = needsPlugin
    ? `This kustomization runs a plugin or Helm, which could run any program, so it was not built. ${PIPE_INSTEAD}`
    : `Kustomize cannot build this: ${reason.trim()}\nMend it until \`kustomize build ${files.name(folder)}\` succeeds.`;
  return new InputError(message, { file: files.name(kustomizationIn(folder) ?? folder) });
}

/** The output of `kustomize build`, with plugins off and every local path inside the repository. */
export async function buildKustomization(release: KustomizationRelease, { settings, copies }: RenderContext) {
  const { folder, files } = release;
  const { local, remote } = inputsOf(release);
  for (const reference of remote) await admit(reference, settings.offline);
  const fetches = remote.length > 0;
  const build = (where: string) =>
    withScratch(async (scratch) => {
      const { ok, stdout, stderr } = await runTool(KUSTOMIZE, ['build', '--', where], settings, {
        clock: fetches ? 'download-seconds' : 'render-seconds',
        env: {
          GIT_ALLOW_PROTOCOL: fetches ? 'https:http:ssh' : 'none',
          GIT_TERMINAL_PROMPT: '0',
          // Where it clones remote bases.
          TMPDIR: scratch,
          TMP: scratch,
        },
      });
      if (!ok) throw buildError(stderr, release);
      return stdout.toString();
    });
  if (!local.some((file) => files.edits.has(file))) return build(folder);

  const inCopy = (file: string) =>
    path.relative(realPath(files.root), path.join(realPath(path.dirname(file)), path.basename(file)));
  const contents: Contents = new Map(local.map((file) => [inCopy(file), () => files.read(file)]));
  return copies.folder(contents, (copy) =>
    build(path.join(copy, path.relative(realPath(files.root), realPath(folder)))),
  );
}
