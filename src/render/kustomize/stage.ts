// Lays a build out in a copy, where it can differ from the checkout.
import path from 'node:path';
import type { Contents } from '../../model/chart.ts';
import type { KustomizationRelease } from '../../model/release.ts';
import { isMapping, type Mapping, valueAt } from '../../support/data.ts';
import { withValueAt } from '../../support/keys.ts';
import { displayPath, isInside } from '../../support/paths.ts';
import type { BuildInputs, BuildLayer } from './inputs.ts';
import { kustomizationIn } from './kustomization.ts';

/** YAML that joins the resources of a kustomization, by that kustomization's file. */
export type ExtraResources = ReadonlyMap<string, string>;

const OWN_FOLDER = '.arch-lint';

/**
 * Flux and Argo CD let a kustomization load files above its folder. Such a file is copied into the folder, so that
 * Kustomize's own restriction stays on and nothing outside the copy can be read.
 */
export function stage({ files, overlay }: KustomizationRelease, inputs: BuildInputs, extra: ExtraResources): Contents {
  const root = files.realPath(files.root);
  const inRealFolder = (file: string) => path.join(files.realPath(path.dirname(file)), path.basename(file));
  const contents: Contents = new Map();
  const put = (file: string, read: () => Buffer) => contents.set(displayPath(root, inRealFolder(file)), read);
  for (const file of inputs.local) put(file, () => files.read(file));

  const addressInCopy = ({ folder }: BuildLayer, file: string, index: number) => {
    if (files.entry(file)?.isFolder && kustomizationIn(file)) return displayPath(folder, files.realPath(file));
    if (!overlay || !files.isFile(file) || isInside(folder, inRealFolder(file)))
      return displayPath(folder, inRealFolder(file));
    const address = `${OWN_FOLDER}/${index}/${path.basename(file)}`;
    put(path.join(folder, address), () => files.read(file));
    return address;
  };

  for (const layer of inputs.layers) {
    const { top, references, folder, file } = layer;
    if (!isMapping(top?.value)) continue;
    let value: Mapping = top.value;
    references.forEach(({ file: target, address, at }, index) => {
      if (!target || at.document !== top.document) return;
      const moved = addressInCopy(layer, target, index);
      if (moved !== displayPath(folder, target) || path.isAbsolute(address))
        value = withValueAt(value, at.path, at.text().slice(0, -address.length) + moved) as Mapping;
    });
    const added = extra.get(file);
    if (added !== undefined) {
      const address = `${OWN_FOLDER}/rendered.yaml`;
      put(path.join(folder, address), () => Buffer.from(added));
      const resources = [valueAt(value, ['resources']) ?? [], address].flat();
      value = { ...value, resources, helmCharts: undefined, helmGlobals: undefined };
    }
    if (value !== top.value || (overlay && !layer.above)) put(file, () => Buffer.from(JSON.stringify(value)));
  }
  return contents;
}
