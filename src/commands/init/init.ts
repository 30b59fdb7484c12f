import { existsSync } from 'node:fs';
import path from 'node:path';
import { uniq } from 'es-toolkit';
import { CONFIG_FILES } from '../../config/resolve.ts';
import type { CheckOptions } from '../../model/api.ts';
import { writeAtomically } from '../../support/disk.ts';
import { InputError } from '../../support/errors.ts';
import { displayPath, gitTopLevel, outsideReason } from '../../support/paths.ts';
import { countOf } from '../../support/words.ts';
import { survey } from './survey.ts';
import { type ClusterFolder, configText, workflowText } from './texts.ts';

const WORKFLOW = '.github/workflows/arch-lint.yml';

/** On another cluster's profile, its releases would get false alarms. So prod.yaml goes with clusters/prod. */
function withProfiles(folders: string[], profiles: string[]): ClusterFolder[] {
  const namesakeOf = (folder: string) => profiles.find((name) => path.parse(name).name === path.basename(folder));
  return folders.map((folder) => ({ folder, profile: folders.length > 1 ? namesakeOf(folder) : undefined }));
}

/** Writes the config and the workflow, unless they are there. Returns what to tell the user. */
export async function initialise(options: Pick<CheckOptions, 'profiles' | 'offline'>): Promise<string[]> {
  const cwd = process.cwd();
  const root = gitTopLevel(cwd) ?? cwd;
  const sources = await survey(options);
  if (sources.length === 0)
    throw new InputError(
      'No chart, Kustomize folder, manifest or release is here. Run init at the top of a repository that has one.',
    );
  const profiles = options.profiles ?? ['multi-arch'];
  const clusters = withProfiles(uniq(sources.flatMap(({ cluster }) => cluster ?? [])), profiles);
  const kept = CONFIG_FILES.find((name) => existsSync(name));
  const config = path.join(cwd, kept ?? CONFIG_FILES[0]);
  const workflow = workflowText({
    // The comment brings a cluster's capacity table to the reviewers.
    comment: clusters.length > 0 || undefined,
    config: root === cwd ? undefined : displayPath(root, config),
  });

  const write = (file: string, text: string) => {
    const name = displayPath(cwd, file);
    if (existsSync(file)) return `Kept ${name}, which already exists.`;
    if (outsideReason(file, root))
      throw new InputError('This leads out of the repository. Remove the link.', { file: name });
    writeAtomically(file, text);
    return `Wrote ${name}.`;
  };
  const describe = ({ folder, profile }: ClusterFolder) => {
    const releases = countOf(sources.filter(({ cluster }) => cluster === folder).length, 'release');
    const advice = !kept && !profile && clusters.length > 1 ? ' Give it its own `profiles` in the config.' : '';
    return `${folder} is a cluster's entry point, with ${releases}.${advice}`;
  };
  // A new config lacks profiles that were not given, and a kept one lacks those that were.
  const lacksProfiles = kept ? options.profiles : !options.profiles;
  return [
    `Found ${countOf(sources.length, 'source')}.`,
    ...clusters.map(describe),
    write(config, configText(profiles, sources, clusters)),
    write(path.join(root, WORKFLOW), workflow),
    ...sources.flatMap(({ name, needsValues }) =>
      needsValues ? `${name} needs values: fill in its scenario in the config.` : [],
    ),
    ...sources.flatMap(({ name, fault }) => (fault ? `${name} cannot be checked yet: ${fault}` : [])),
    `Next, ${lacksProfiles ? 'name your clusters under `profiles` in the config, and ' : ''}run \`arch-lint\`.`,
  ];
}
