import type { Settings } from '../settings/types.ts';
import { formatLocation, InputError } from '../support/errors.ts';
import { displayPath } from '../support/paths.ts';
import { HELM } from '../tools/catalog.ts';
import { helmError, templateFile } from './helm-error.ts';
import { readHelmOutput, readObjects } from './objects.ts';
import { runTool } from './programs.ts';
import type { OpenSource, RenderedObject, RenderTarget, Scenario } from './types.ts';

export interface RenderOptions {
  /** For probes, whose values a schema would refuse. */
  skipSchema?: boolean;
}

/** Helm reads the value of --values as a line of CSV. */
const asCsvField = (text: string) => (/[",]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text);

/** Every value is joined to its flag or follows `--`, so none can pass for a flag. */
function templateArguments(folder: string, scenario: Scenario, target: RenderTarget, options: RenderOptions) {
  return [
    'template',
    `--namespace=${scenario.namespace}`,
    `--kube-version=${target.kubeVersion}`,
    ...(target.apiVersions.length > 0 ? [`--api-versions=${target.apiVersions.map(asCsvField).join(',')}`] : []),
    ...scenario.valueFiles.map((file) => `--values=${asCsvField(file)}`),
    ...scenario.set.map((value) => `--set=${value}`),
    ...scenario.setString.map((value) => `--set-string=${value}`),
    ...(options.skipSchema ? ['--skip-schema-validation'] : []),
    '--',
    scenario.releaseName,
    folder,
  ];
}

/** Rewords a fault in text that is no file of the user's, since a location must exist. */
function reading<Result>(read: () => Result, fileOf: (name: string) => string | undefined): Result {
  try {
    return read();
  } catch (error) {
    if (!(error instanceof InputError) || !error.location) throw error;
    const file = fileOf(error.location.file);
    if (file) throw new InputError(`In what this template prints: ${error.message}`, { file });
    throw new InputError(`${formatLocation(error.location)}: ${error.message}`);
  }
}

function readManifest(source: OpenSource, { namespace }: Scenario, { limits }: Settings): RenderedObject[] {
  const isFile = source.path !== '-';
  const read = () => readObjects(source.text ?? '', namespace, isFile ? source.name : 'standard input', limits);
  const objects = isFile ? read() : reading(read, () => undefined);
  if (objects.length > 0) return objects;
  throw isFile
    ? new InputError('This file holds no Kubernetes object. Name a manifest, a chart or a folder.', {
        file: source.name,
      })
    : new InputError('Standard input holds no Kubernetes object. Check the command that feeds it.');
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
  const args = templateArguments(source.folder, scenario, target, options);
  const { ok, stdout, stderr } = await runTool(HELM, args, settings, { env: { HELM_DEBUG: undefined } });
  if (!ok) throw helmError(stderr, source, scenario, settings);
  return reading(
    () => readHelmOutput(stdout.toString(), scenario.namespace, settings.limits),
    (template) => {
      const file = templateFile(source, template);
      return file && displayPath(settings.cwd, file);
    },
  );
}
