import path from 'node:path';
import type { KustomizationRelease, RenderContext } from '../../model/release.ts';
import { once } from '../../support/data.ts';
import { InputError, OfflineError } from '../../support/errors.ts';
import { refuseLinkLocal, withoutCredentials } from '../../support/network/guard.ts';
import { realPath } from '../../support/paths.ts';
import { withScratch } from '../../support/scratch.ts';
import { KUSTOMIZE } from '../../support/tools/catalog.ts';
import { runTool } from '../../support/tools/run.ts';
import { shellWord } from '../../support/words.ts';
import { contentsDigest, renderOnce } from '../tools/reuse.ts';
import { withoutInputValues } from '../tools/errors.ts';
import { buildInputsOf, PIPE_INSTEAD } from './inputs.ts';
import { kustomizationIn, type Reference } from './kustomization.ts';
import { type ExtraResources, stage } from './stage.ts';

async function admit({ address, location }: Reference, offline: boolean): Promise<void> {
  const url = address.replace(/^git::/i, '').replace(/^([\w.-]+@[\w.-]+|github\.com)[:/]/i, 'ssh://$1/');
  try {
    if (/^file:/i.test(url)) throw new InputError(`${address} may lead outside the repository. Use a relative path.`);
    if (offline) throw new OfflineError(`${withoutCredentials(address)} needs the network. Run without --offline.`);
    await refuseLinkLocal(url);
  } catch (error) {
    throw error instanceof InputError ? Object.assign(error, { location: location() }) : error;
  }
}

function buildError(stderr: string, { folder, files, overlay }: KustomizationRelease): InputError {
  const reason = withoutCredentials(stderr.slice(Math.max(0, stderr.indexOf('Error: '))).replace(/^Error: /, ''));
  const needsPlugin = /--enable-helm|external plugins disabled/.test(reason);
  const message = needsPlugin
    ? `This kustomization runs a plugin, or Helm where its controller would not, which could run any program, so it was not built. ${PIPE_INSTEAD}`
    : `Kustomize cannot build this: ${reason.trim()}\nMend it until \`kustomize build ${shellWord(files.name(folder))}\` succeeds.`;
  const own = overlay?.alone ? undefined : kustomizationIn(folder);
  return new InputError(
    message,
    own ? { file: files.name(own) } : (overlay?.location() ?? { file: files.name(folder) }),
  );
}

/** The output of `kustomize build`, with plugins off and every local path inside the repository. */
export async function buildKustomization(
  release: KustomizationRelease,
  context: RenderContext,
  extra: ExtraResources = new Map(),
) {
  const { folder, files } = release;
  const { settings, copies } = context;
  const inputs = buildInputsOf(release);
  const { local, remote } = inputs;
  for (const reference of remote) await admit(reference, settings.offline);
  const fetches = remote.length > 0;
  const build = (where: string) =>
    withScratch((scratch) =>
      runTool(KUSTOMIZE, ['build', '--', where], settings, {
        clock: fetches ? 'download-seconds' : 'render-seconds',
        env: {
          GIT_ALLOW_PROTOCOL: fetches ? 'https:http:ssh' : 'none',
          GIT_TERMINAL_PROMPT: '0',
          // Where it clones remote bases.
          TMPDIR: scratch,
          TMP: scratch,
        },
      }),
    );
  const isAsWritten = !release.overlay && extra.size === 0 && ![...local].some((file) => files.edits.has(file));
  const staged = once(() => stage(release, inputs, extra));
  const within = path.relative(realPath(files.root), realPath(folder));
  const start = () => (isAsWritten ? build(folder) : copies.folder(staged(), (copy) => build(path.join(copy, within))));
  const keyOf = () => JSON.stringify([contentsDigest(staged()), within, isAsWritten]);
  const { ok, stdout, stderr } = await renderOnce({ tool: KUSTOMIZE, keyOf, start, fetches }, context);
  if (!ok) throw buildError(withoutInputValues(stderr, [...local], files), release);
  return stdout.toString();
}
