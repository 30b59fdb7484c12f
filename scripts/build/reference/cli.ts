import type { Command, Option } from 'commander';
import { upperFirst } from 'es-toolkit';
import { createProgram } from '../../../src/hosts/cli/main.ts';
import { code, table, writePage } from './page.ts';

const INTRODUCTION = `# Command line

With no command, \`arch-lint\` runs \`check\`. Options win over [the config](config.md). With no path it checks the
config's \`sources\`, or else [searches](checks.md#sources) the working directory. With no profile it uses \`multi-arch\`. The
report goes to standard output; progress and failures go to standard error.

| Exit status | Meaning |
| --- | --- |
| 0 | Nothing at or above \`--fail-on\` |
| 1 | Findings |
| 2 | Something could not be checked. This wins over 1; the other sources are still checked and reported |

| Environment variable | Effect |
| --- | --- |
| \`ARCH_LINT_CACHE\` | Moves [the cache](ci.md#the-cache) from \`arch-lint\` in \`$XDG_CACHE_HOME\`, \`%LOCALAPPDATA%\` or \`~/.cache\` |
| \`ARCH_LINT_DEBUG\` | Prints the stack of an unexpected error, and logs why a line or a fix was lost |
| \`NO_COLOR\`, \`FORCE_COLOR\` | Turn colour off or on |
| \`HTTPS_PROXY\`, \`HTTP_PROXY\`, \`NO_PROXY\` | Apply to registries and to the download of tools |
| \`DOCKER_CONFIG\`, \`DOCKER_AUTH_CONFIG\`, \`NODE_EXTRA_CA_CERTS\` | [Logins](images.md#private-registries) and a private CA for registries |

Helm 3 or 4, Kustomize and (for your own Rego) opa are taken from \`PATH\`, or else from the cache. A missing one is installed
there at a pinned version, from its official download, which must match its published SHA-256.
\`--offline\` installs nothing.`;

/** Commands that take check's options, and those of them that each leaves out or refuses. */
const LIKE_CHECK: Record<string, string> = {
  fix: 'standard input, `--base`, `--no-fixes`, `--format` and `--output`',
  matrix: '`--base`',
  lock: '`--offline`, `--deep`, `--base`, `--changed`, `--shard`, `--format` and `--output`',
};

const isSame = (a: Option, b: Option) => a.flags === b.flags && String(a.argChoices) === String(b.argChoices);

function sectionsOf(command: Command, name: string, ofCheck: readonly Option[]): string[] {
  if (command.commands.length > 0)
    return command.commands.flatMap((sub) => sectionsOf(sub, `${name} ${sub.name()}`, ofCheck));
  const help = command.createHelp();
  const exceptions = LIKE_CHECK[command.name()];
  const isLikeCheck = exceptions !== undefined;
  const rows = [
    ...(isLikeCheck ? [] : command.registeredArguments.map((own) => [code(own.name()), own.description])),
    ...command.options
      .filter((own) => !isLikeCheck || !ofCheck.some((other) => isSame(own, other)))
      .map((option) => [code(option.flags), help.optionDescription(option)]),
  ];
  const purpose = upperFirst(command.description());
  return [
    `## ${name}`,
    `${purpose}.${isLikeCheck ? ` Takes the paths and options of \`check\`, except ${exceptions}.` : ''}`,
    ...(rows.length > 0 ? [table(['Argument', 'Meaning'], rows)] : []),
  ];
}

export function writeCli(): void {
  const program = createProgram();
  const ofCheck = program.commands[0]?.options ?? [];
  writePage('cli', 'src/hosts/cli', [INTRODUCTION, ...sectionsOf(program, 'arch-lint', ofCheck)]);
}
