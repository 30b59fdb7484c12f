import type { Command } from 'commander';
import { loadReaders } from '../../config/profile-files/load.ts';
import { readText } from '../../support/disk.ts';
import { InputError } from '../../support/errors.ts';
import { readStandardInput } from './terminal.ts';

async function readInputs(files: string[]): Promise<{ name: string; text: string }[]> {
  if (files.length === 0 && process.stdin.isTTY) {
    throw new InputError('Name a file, or pipe one in: kubectl get nodes -o json | arch-lint profile import');
  }
  const named = files.filter((file) => file !== '-').map((name) => ({ name, text: readText(name) }));
  const wantsStandardInput = files.length === 0 || files.includes('-');
  return wantsStandardInput ? [...named, { name: 'standard input', text: await readStandardInput() }] : named;
}

export function addProfileCommand(program: Command): void {
  const profile = program.command('profile').description('list, show and import cluster profiles');
  profile
    .command('list')
    .description('list the presets')
    .action(async () => {
      process.stdout.write((await loadReaders()).listPresets());
    });
  profile
    .command('show')
    .description('print a preset or a profile file, with all that it extends')
    .argument('<name|file>', 'a preset or a profile file')
    .action(async (reference: string) => {
      process.stdout.write((await loadReaders()).showProfile(reference, process.cwd()));
    });
  profile
    .command('import')
    .description('print a profile made from the output of kubectl, az or Terraform, or from an eksctl or Talos config')
    .argument('[files...]', 'what kubectl, az or terraform printed; none or - reads standard input')
    .action(async (files: string[]) => {
      process.stdout.write((await loadReaders()).importProfile(await readInputs(files)));
    });
}
