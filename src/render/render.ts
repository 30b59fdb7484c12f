import { writeFileSync } from 'node:fs';
import path from 'node:path';
import type { Settings } from '../model/settings.ts';
import type { OpenSource, RenderedObject, RenderTarget, Scenario } from '../model/source.ts';
import { withPlaceInMessage } from '../support/confine.ts';
import { InputError } from '../support/errors.ts';
import { readBytes, readText } from '../support/files.ts';
import { displayPath } from '../support/paths.ts';
import { withScratch } from '../support/scratch.ts';
import { encodingOf } from '../support/text.ts';
import { HELM } from '../support/tools/catalog.ts';
import { runTool } from '../support/tools/run.ts';
import { helmError, outputError } from './helm/errors.ts';
import { readHelmOutput, readObjects } from './objects/read.ts';
import { refuseUnknownKinds } from './objects/unknown-kinds.ts';

export interface RenderOptions {
  /** For probes: the output of other templates is left unparsed. */
  templates?: Set<string | undefined>;
}

/** Helm reads the value of --values as a line of CSV. */
const asCsvField = (text: string) => (/[",]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text);

function flagsFor({ kubeVersion, apiVersions }: RenderTarget): string[] {
  return [
    `--kube-version=${kubeVersion}`,
    ...(apiVersions.length > 0 ? [`--api-versions=${apiVersions.map(asCsvField).join(',')}`] : []),
  ];
}

/** Every value is joined to its flag or follows `--`, so none can pass for a flag. */
function templateArguments(folder: string, scenario: Scenario, flags: string[]): string[] {
  return [
    'template',
    ...flags,
    `--namespace=${scenario.namespace}`,
    ...scenario.valueFiles.map((file) => `--values=${asCsvField(file)}`),
    ...scenario.set.map((value) => `--set=${value}`),
    ...scenario.setString.map((value) => `--set-string=${value}`),
    '--',
    scenario.releaseName,
    folder,
  ];
}

/** A short-lived Helm spends much of its time collecting garbage, so let it wait until memory gets tight. */
function helmEnvironment({ limits }: Settings) {
  return { HELM_DEBUG: undefined, GOGC: '400', GOMEMLIMIT: `${Math.ceil(limits['memory-mib'] / 4)}MiB` };
}

/** Helm takes a values file's path for a URL, and Helm 4 cannot read UTF-16. */
function troublesHelm(file: string, name: string): boolean {
  return file.includes('%') || encodingOf(readBytes(file, name)) !== 'utf-8';
}

async function runTemplate(folder: string, scenario: Scenario, flags: string[], settings: Settings) {
  const run = (valueFiles: string[]) =>
    runTool(HELM, templateArguments(folder, { ...scenario, valueFiles }, flags), settings, {
      env: helmEnvironment(settings),
    });
  const { valueFiles } = scenario;
  if (!valueFiles.some((file) => troublesHelm(file, displayPath(settings.cwd, file)))) return run(valueFiles);
  return withScratch((scratch) =>
    run(
      valueFiles.map((file, index) => {
        const copy = path.join(scratch, `${index}.yaml`);
        writeFileSync(copy, readText(file, displayPath(settings.cwd, file), settings.limits));
        return copy;
      }),
    ),
  );
}

async function readManifest(source: OpenSource, { namespace }: Scenario, { limits }: Settings) {
  const read = (name: string) => refuseUnknownKinds(readObjects(source.text ?? '', namespace, name, limits), name);
  if (source.kind === 'kustomization') return withPlaceInMessage(() => read("Kustomize's output"));
  const isPiped = source.path === '-';
  const objects = isPiped ? await withPlaceInMessage(() => read('standard input')) : read(source.name);
  if (objects.length > 0) return objects;
  if (isPiped) throw new InputError('Standard input holds no Kubernetes object. Check the command that feeds it.');
  const remedy = 'Name a manifest, a chart or a folder to search.';
  throw new InputError(`This file holds no Kubernetes object. ${remedy}`, { file: source.name });
}

/** The objects of one scenario. Throws an InputError if it does not render. */
export async function render(
  source: OpenSource,
  scenario: Scenario,
  target: RenderTarget,
  settings: Settings,
  options: RenderOptions = {},
): Promise<RenderedObject[]> {
  if (source.folder === undefined) return readManifest(source, scenario, settings);
  const { ok, stdout, stderr } = await runTemplate(source.folder, scenario, flagsFor(target), settings);
  if (!ok) throw await helmError(stderr, source, scenario, settings);
  try {
    return refuseUnknownKinds(
      readHelmOutput(stdout.toString(), scenario.namespace, settings.limits, options.templates),
    );
  } catch (error) {
    throw error instanceof InputError ? await outputError(error, source, settings.cwd) : error;
  }
}
