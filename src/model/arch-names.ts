interface Spellings {
  /** What containerd accepts in an image's manifest. Everything below accepts these too. */
  containerd?: string[];
  /** What uname, Debian and the clouds say. */
  common?: string[];
  /** Clear where a person names a node's arch, but not in the name of a file. */
  typed?: string[];
  /** Accepted nowhere, but close enough to advise on. */
  slips?: string[];
  /** A pattern for what else the names of files say. */
  inFiles?: string;
}

/** The architectures of Kubernetes nodes, as profiles spell them, with their other names. */
const ARCHES: [arch: string, Spellings][] = [
  [
    'amd64',
    {
      containerd: ['x86_64', 'x86-64'],
      common: ['x64'],
      typed: ['x86', 'amd64/v1'],
      slips: ['amd', 'amd-64', 'amd_64', 'intel'],
      inFiles: 'linux[_-]?64(?:bit)?',
    },
  ],
  [
    'arm64',
    {
      containerd: ['aarch64'],
      common: ['aarch_64', 'armv8', 'arm64v8', 'arm64/v8'],
      slips: ['arm-64', 'arm_64', 'armv9', 'graviton'],
    },
  ],
  [
    'arm/v7',
    {
      containerd: ['armhf'],
      common: ['arm', 'arm32', 'arm32v7', 'armv7', 'armv7l'],
      slips: ['aarch32'],
      inFiles: 'arm(?:32)?[/_-]?v[567](?:l|hf)?',
    },
  ],
  ['arm/v6', { containerd: ['armel'], common: ['arm32v6', 'armv6', 'armv6l'] }],
  ['arm/v5', { common: ['arm32v5', 'armv5', 'armv5tel'] }],
  ['ppc64le', { common: ['ppc64el', 'powerpc64le'] }],
  ['s390x', { slips: ['s390'] }],
  ['riscv64', {}],
  ['loong64', { common: ['loongarch64'] }],
  ['mips64le', { common: ['mips64el'] }],
  ['386', { containerd: ['i386'], common: ['i686'] }],
];

const withoutVariant = (arch: string) => arch.replace(/\/.*/, '');

/** From each arch's own name, and its names of these kinds, to the arch. */
function namesOf(...kinds: Exclude<keyof Spellings, 'inFiles'>[]): Map<string, string> {
  return new Map(
    ARCHES.flatMap(([arch, others]) =>
      [arch, ...kinds.flatMap((kind) => others[kind] ?? [])].map((name) => [name, arch]),
    ),
  );
}

export const NODE_ARCHES = ARCHES.map(([arch]) => arch);

/** Go's name for every arch that an image may be built for. */
export const IMAGE_ARCHES = [...NODE_ARCHES.map(withoutVariant), 'ppc64', 'mips', 'mipsle', 'mips64', 'wasm'];

export const CONTAINERD_ALIASES = new Map([...namesOf('containerd')].filter(([name, arch]) => name !== arch));
export const NAMES_IN_PROFILES = namesOf('containerd', 'common', 'typed');

/** From every spelling to the value of `kubernetes.io/arch` that it means. Policies see it as `data.arch_names`. */
export const LABEL_MEANT: Record<string, string> = Object.fromEntries([
  ...IMAGE_ARCHES.map((arch) => [arch, arch] as const),
  ...[...namesOf('containerd', 'common', 'typed', 'slips')].map(
    ([name, arch]) => [name, withoutVariant(arch)] as const,
  ),
]);

/** Patterns come first, then longer names, so that a match is never the start of a longer one. */
const NAMES_IN_FILES = [
  ...ARCHES.flatMap(([arch, { inFiles }]) => (inFiles ? [[inFiles, arch] as const] : [])),
  ...[...namesOf('containerd', 'common')].sort(([a], [b]) => b.length - a.length),
];

/** Matches any name that files and tables give an architecture. */
export const ARCH_NAME = `(?:${NAMES_IN_FILES.map(([pattern]) => pattern).join('|')})`;

/** Kubernetes' name for an architecture that `ARCH_NAME` matches. */
export function archNamed(name: string): string {
  return withoutVariant(
    NAMES_IN_FILES.find(([pattern]) => new RegExp(`^(?:${pattern})$`, 'i').test(name))?.[1] ?? name,
  );
}

/** Whether the text holds a name that no word or digest holds by chance, as they do `arm` and `386`. */
export function mentionsArch(text: string): boolean {
  return Object.keys(LABEL_MEANT).some(
    (name) => name.length > 4 && /\d|hf/.test(name) && text.toLowerCase().includes(name),
  );
}
