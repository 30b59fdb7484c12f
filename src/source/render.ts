import type { Settings } from '../settings/types.ts';
import { InputError } from '../support/errors.ts';
import { runProgram } from '../support/process.ts';
import { HELM } from '../tools/catalog.ts';
import { findTool } from '../tools/find.ts';
import { readObjects } from './objects.ts';
import type { OpenSource, RenderedObject, RenderTarget, Scenario } from './types.ts';

export interface RenderOptions {
  /** For probes, whose values a schema would refuse. */
  skipSchema?: boolean;
}

/** The objects of one scenario. Throws an InputError if it does not render. */
export async function render(
  source: OpenSource,
  scenario: Scenario,
  target: RenderTarget,
  settings: Settings,
  options: RenderOptions = {},
): Promise<RenderedObject[]> {
  if (source.folder === undefined) return readObjects(source.text ?? '', scenario.namespace, source.name);
  const { ok, stdout, stderr } = await runProgram(await findTool(HELM, settings), [
    'template',
    scenario.releaseName,
    source.folder,
    `--namespace=${scenario.namespace}`,
    `--kube-version=${target.kubeVersion}`,
    ...target.apiVersions.map((api) => `--api-versions=${api}`),
    ...scenario.valueFiles.map((file) => `--values=${file}`),
    ...scenario.set.map((value) => `--set=${value}`),
    ...scenario.setString.map((value) => `--set-string=${value}`),
    ...(options.skipSchema ? ['--skip-schema-validation'] : []),
  ]);
  if (!ok) throw new InputError(stderr);
  return readObjects(stdout.toString(), scenario.namespace, source.name);
}
