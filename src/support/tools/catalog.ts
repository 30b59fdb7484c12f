interface Machine {
  /** As Go spells them: linux, darwin, windows; amd64, arm64. */
  os: string;
  arch: string;
}

export interface Download {
  url: string;
  /** A file that holds the download's SHA-256, alone or in a list. */
  checksumUrl: string;
  /** The program's path in the archive. Absent: the download is the program. */
  member?: string;
}

export interface Tool {
  program: string;
  version: string;
  /** Names its folder in the cache, where that differs from `program`. */
  packageName?: string;
  /** The makers' own release. */
  release: (version: string, machine: Machine) => Download;
}

const archiveType = ({ os }: Machine) => (os === 'windows' ? 'zip' : 'tar.gz');

export const executable = (program: string, { os }: Machine) => (os === 'windows' ? `${program}.exe` : program);

export const thisMachine: Machine = {
  os: process.platform === 'win32' ? 'windows' : process.platform,
  arch: { x64: 'amd64', ia32: '386', ppc64: 'ppc64le' }[process.arch as string] ?? process.arch,
};

export const HELM: Tool = {
  program: 'helm',
  version: '4.2.0',
  packageName: 'kubernetes-helm',
  release(version, machine) {
    const platform = `${machine.os}-${machine.arch}`;
    const url = `https://get.helm.sh/helm-v${version}-${platform}.${archiveType(machine)}`;
    return { url, checksumUrl: `${url}.sha256`, member: `${platform}/${executable('helm', machine)}` };
  },
};

export const OPA: Tool = {
  program: 'opa',
  version: '1.17.0',
  release(version, machine) {
    const linkage = machine.os === 'linux' || machine.arch === 'arm64' ? '_static' : '';
    const asset = executable(`opa_${machine.os}_${machine.arch}${linkage}`, machine);
    const url = `https://github.com/open-policy-agent/opa/releases/download/v${version}/${asset}`;
    return { url, checksumUrl: `${url}.sha256` };
  },
};

export const KUSTOMIZE: Tool = {
  program: 'kustomize',
  version: '5.8.1',
  release(version, machine) {
    const folder = `https://github.com/kubernetes-sigs/kustomize/releases/download/kustomize%2Fv${version}`;
    return {
      url: `${folder}/kustomize_v${version}_${machine.os}_${machine.arch}.${archiveType(machine)}`,
      checksumUrl: `${folder}/checksums.txt`,
      member: executable('kustomize', machine),
    };
  },
};
