import path from 'node:path';
import type { KustomizationRelease } from '../../model/release.ts';
import { InputError } from '../../support/errors.ts';
import {
  kustomizationIn,
  type Kustomization,
  overlaidKustomization,
  readKustomization,
  type Reference,
} from './kustomization.ts';

export const PIPE_INSTEAD = 'If you trust it, build it yourself and pipe the output to `arch-lint -`.';

/** One of the kustomizations that a build goes through. */
export interface BuildLayer extends Kustomization {
  file: string;
  /** With its links followed. */
  folder: string;
  /** The layer that loads it. */
  above?: BuildLayer;
}

export interface BuildInputs {
  /** Every file that the build loads from the checkout, each known to lie inside it. */
  local: Set<string>;
  remote: Reference[];
  /** The release's own comes first. */
  layers: BuildLayer[];
}

export function buildInputsOf({ folder: start, files, overlay }: KustomizationRelease): BuildInputs {
  const inputs: BuildInputs = { local: new Set(), remote: [], layers: [] };
  const seen = new Set<string>();

  const admitted = ({ references }: Kustomization) =>
    references.filter((reference): reference is Reference & { file: string } => {
      const reason = reference.file && files.outsideReason(reference.file);
      if (reason) throw new InputError(`${reference.address} ${reason}. ${PIPE_INSTEAD}`, reference.location());
      if (!reference.file) inputs.remote.push(reference);
      return reference.file !== undefined;
    });

  const visitLayer = (layer: BuildLayer, user?: string) => {
    inputs.layers.push(layer);
    for (const { file, configures } of admitted(layer)) visit(file, configures ? layer.folder : user, layer);
  };

  /** Under a plugin's field, every file is a configuration, whose paths are relative to the kustomization `user`. */
  const visit = (target: string, user?: string, above?: BuildLayer) => {
    const kustomization = files.entry(target)?.isFolder ? kustomizationIn(target) : undefined;
    const folder = files.realPath(target);
    const visited = `${kustomization ? folder : target}\0${user}`;
    if (seen.has(visited) || !files.isFile(kustomization ?? target)) return;
    seen.add(visited);
    inputs.local.add(kustomization ?? target);
    if (kustomization) {
      visitLayer({ ...readKustomization(kustomization, folder, files), file: kustomization, folder, above }, user);
    } else if (user !== undefined) {
      for (const { file } of admitted(readKustomization(target, user, files)))
        if (files.isFile(file)) inputs.local.add(file);
    }
  };

  if (!overlay) {
    visit(start);
    return inputs;
  }
  const [folder, own] = [files.realPath(start), overlay.alone ? undefined : kustomizationIn(start)];
  seen.add(`${folder}\0undefined`);
  if (own) inputs.local.add(own);
  const file = own ?? path.join(start, 'kustomization.yaml');
  visitLayer({ ...overlaidKustomization(overlay, own, folder, files), file, folder });
  return inputs;
}
