/** The names that files and tables give each architecture, as patterns. Longer names come first. */
const SPELLINGS: [arch: string, pattern: string][] = [
  ['amd64', 'amd64|x86[_-]64|x64|linux[_-]?64(?:bit)?'],
  ['arm64', 'arm64(?:/?v8)?|aarch_?64|armv8'],
  ['arm', 'arm(?:32)?[/_-]?v[567](?:l|hf)?|armhf|armel|arm32|arm'],
  ['ppc64le', 'ppc64le|ppc64el|powerpc64le'],
  ['s390x', 's390x'],
  ['riscv64', 'riscv64'],
  ['loong64', 'loong64|loongarch64'],
  ['386', 'i[36]86|386'],
];

/** Matches any name of any architecture. */
export const ARCH_NAME = `(?:${SPELLINGS.map(([, pattern]) => pattern).join('|')})`;

/** Kubernetes' name for an architecture that `ARCH_NAME` matches. */
export function archNamed(name: string): string {
  return SPELLINGS.find(([, pattern]) => new RegExp(`^(?:${pattern})$`, 'i').test(name))?.[0] ?? name;
}
