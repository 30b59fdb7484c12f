import { existsSync } from 'node:fs';
import path from 'node:path';
import { CONFIG_FILES, resolveSettings } from '../../config/resolve.ts';
import type { CheckOptions } from '../../model/api.ts';
import { discover } from '../../sources/discover.ts';
import { InputError } from '../../support/errors.ts';
import { displayPath, gitTopLevel, outsideReason } from '../../support/paths.ts';
import { countOf } from '../../support/words.ts';
import { writeAtomically } from '../../support/write.ts';
import { checkSources } from '../check.ts';
import { createContext } from '../run/context.ts';
import { configText, type SurveyedSource, workflowText } from './templates.ts';

const WORKFLOW = '.github/workflows/arch-lint.yml';

async function survey(options: CheckOptions): Promise<SurveyedSource[]> {
  const settings = await resolveSettings({ ...options, paths: ['.'], fixes: false });
  const { sources } = await discover(settings);
  if (sources.length === 0)
    throw new InputError(
      'No chart, Kustomize folder or manifest is here. Run init at the top of a repository that has one.',
    );
  // Only whether each source renders matters here, so no registry is asked.
  const results = await checkSources(sources, createContext(settings, { lookUpImages: false }));
  return results.map(({ name, checked, failures }, index) => ({
    name,
    needsValues:
      checked || sources[index]?.kind !== 'chart'
        ? undefined
        : (failures[0]?.message ?? 'Its defaults render no workload.'),
  }));
}

/** Writes the config and the workflow, unless they are there. Returns what to tell the user. */
export async function initialise(options: Pick<CheckOptions, 'profiles' | 'offline'>): Promise<string[]> {
  const cwd = process.cwd();
  const root = gitTopLevel(cwd) ?? cwd;
  const sources = await survey(options);
  const config = path.join(cwd, CONFIG_FILES.find((name) => existsSync(name)) ?? CONFIG_FILES[0]);

  const write = (file: string, text: string) => {
    const name = displayPath(cwd, file);
    if (existsSync(file)) return `Kept ${name}, which already exists.`;
    if (outsideReason(file, root))
      throw new InputError('This leads out of the repository. Remove the link.', { file: name });
    writeAtomically(file, text);
    return `Wrote ${name}.`;
  };
  return [
    `Found ${countOf(sources.length, 'source')}.`,
    write(config, configText(options.profiles ?? ['multi-arch'], sources)),
    write(path.join(root, WORKFLOW), workflowText(root === cwd ? undefined : displayPath(root, config))),
    ...sources
      .filter(({ needsValues }) => needsValues)
      .map(({ name }) => `${name} needs values: fill in its scenario in the config.`),
    options.profiles
      ? 'Next, run `arch-lint`.'
      : 'Next, name your clusters under `profiles` in the config, and run `arch-lint`.',
  ];
}
