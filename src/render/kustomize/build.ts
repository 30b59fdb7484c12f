import path from 'node:path';
import type { Settings } from '../../model/settings.ts';
import type { Source } from '../../model/source.ts';
import { outsideReason } from '../../support/confine.ts';
import { InputError } from '../../support/errors.ts';
import { statOf } from '../../support/files.ts';
import { refuseLinkLocal, withoutCredentials } from '../../support/network/address.ts';
import { displayPath, realPath } from '../../support/paths.ts';
import { withScratch } from '../../support/scratch.ts';
import { KUSTOMIZE } from '../../support/tools/catalog.ts';
import { runTool } from '../../support/tools/run.ts';
import { kustomizationIn, readReferences, type Reference } from './references.ts';

const PIPE_INSTEAD = 'If you trust it, build it yourself and pipe the output to `arch-lint -`.';

/** Everything that the build loads from the checkout is looked at; what it would fetch is returned. */
function remoteReferences({ path: start, root }: Source, settings: Settings): Reference[] {
  const remote: Reference[] = [];
  const seen = new Set<string>();

  /** Under a plugin's field, every file is a configuration, whose paths are relative to the kustomization `user`. */
  const visit = (target: string, user?: string) => {
    const kustomization = kustomizationIn(target);
    const visited = `${realPath(target)}\0${user}`;
    if (seen.has(visited) || !statOf(kustomization ?? target)?.isFile()) return;
    seen.add(visited);
    const folder = kustomization ? realPath(target) : user;
    if (folder === undefined) return;
    for (const reference of readReferences(kustomization ?? target, folder, root, settings).references) {
      const reason = reference.file && outsideReason(reference.file, root);
      if (reason) throw new InputError(`${reference.address} ${reason}. ${PIPE_INSTEAD}`, reference.locate());
      if (!reference.file) remote.push(reference);
      else if (kustomization) visit(reference.file, reference.configures ? folder : user);
    }
  };

  visit(start);
  return remote;
}

async function admit({ address, locate }: Reference, { offline }: Settings): Promise<void> {
  const url = address.replace(/^git::/i, '').replace(/^([\w.-]+@[\w.-]+|github\.com)[:/]/i, 'ssh://$1/');
  try {
    if (/^file:/i.test(url)) throw new InputError(`${address} may lead outside the repository. Use a relative path.`);
    if (offline) throw new InputError(`${withoutCredentials(address)} needs the network. Run without --offline.`);
    await refuseLinkLocal(url);
  } catch (error) {
    throw error instanceof InputError ? new InputError(error.message, locate()) : error;
  }
}

function buildError(stderr: string, source: Source, { cwd }: Settings): InputError {
  const reason = withoutCredentials(stderr.slice(Math.max(0, stderr.indexOf('Error: '))).replace(/^Error: /, ''));
  const needsPlugin = /--enable-helm|external plugins disabled/.test(reason);
  const message = needsPlugin
    ? `This kustomization runs a plugin or Helm, which could run any program, so it was not built. ${PIPE_INSTEAD}`
    : `Kustomize cannot build this: ${reason.trim()}\nMend it until \`kustomize build ${source.name}\` succeeds.`;
  return new InputError(message, { file: displayPath(cwd, kustomizationIn(source.path) ?? source.path) });
}

/** The output of `kustomize build`, with plugins off and every local path inside the repository. */
export async function buildKustomization(source: Source, settings: Settings): Promise<string> {
  const remote = remoteReferences(source, settings);
  for (const reference of remote) await admit(reference, settings);
  const fetches = remote.length > 0;
  return withScratch(async (scratch) => {
    const { ok, stdout, stderr } = await runTool(KUSTOMIZE, ['build', '--', path.resolve(source.path)], settings, {
      clock: fetches ? 'download-seconds' : 'render-seconds',
      ownGroup: fetches,
      env: {
        GIT_ALLOW_PROTOCOL: fetches ? 'https:http:ssh' : 'none',
        GIT_TERMINAL_PROMPT: '0',
        // Where it clones remote bases.
        TMPDIR: scratch,
        TMP: scratch,
      },
    });
    if (!ok) throw buildError(stderr, source, settings);
    return stdout.toString();
  });
}
