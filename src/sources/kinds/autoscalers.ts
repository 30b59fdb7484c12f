// The manifests of a folder are applied together, so one file's autoscaler may scale another's workload.
import path from 'node:path';
import type { RenderedObject } from '../../model/object.ts';
import { readObjects } from '../../render/objects/read.ts';
import { getOrSet } from '../../support/data.ts';
import { orNothing } from '../../support/errors.ts';
import type { Files } from '../../support/files.ts';
import { perRun } from '../../support/limits.ts';

const AUTOSCALER = /HorizontalPodAutoscaler|ScaledObject/;

/** By folder, so that a run reads each once. */
const known = perRun(() => new Map<string, { file: string; text: string }[]>());

function filesWithAutoscalers(folder: string, files: Files) {
  return (orNothing(() => files.list(folder)) ?? []).flatMap(({ name }) => {
    const file = path.join(folder, name);
    const text = /\.(?:ya?ml|json)$/i.test(name) ? orNothing(() => files.text(file)) : undefined;
    return text && AUTOSCALER.test(text) ? { file, text } : [];
  });
}

/** The files are read apart: only these objects bear on the manifest, so only they go into its digest. */
export function autoscalersBeside(manifest: string, namespace: string, files: Files): RenderedObject[] {
  const folder = path.dirname(manifest);
  return getOrSet(known(files.limits), folder, () => filesWithAutoscalers(folder, files.apart()))
    .filter(({ file }) => file !== manifest)
    .flatMap(({ file, text }) => orNothing(() => readObjects(text, namespace, files.name(file), files.limits)) ?? [])
    .filter(({ reference }) => AUTOSCALER.test(reference.kind));
}
