import { HELM, KUSTOMIZE, OPA, type Tool } from '../src/support/tools/catalog.ts';

const CRANE: Tool = {
  program: 'crane',
  version: '0.21.6',
  condaPackage: 'crane',
  release(version, { os, arch }) {
    const folder = `https://github.com/google/go-containerregistry/releases/download/v${version}`;
    const platform = `${os.charAt(0).toUpperCase()}${os.slice(1)}_${arch === 'amd64' ? 'x86_64' : arch}`;
    return {
      url: `${folder}/go-containerregistry_${platform}.tar.gz`,
      checksumUrl: `${folder}/checksums.txt`,
      member: os === 'windows' ? 'crane.exe' : 'crane',
    };
  },
};

const fromConda = (program: string, version: string, condaPackage = program): Tool => ({
  program,
  version,
  condaPackage,
});

/** Every program that development needs, pinned. Those without a `release` need micromamba. */
export const DEV_TOOLS = {
  helm: HELM,
  helm3: { ...HELM, version: '3.19.0' },
  opa: OPA,
  kustomize: KUSTOMIZE,
  crane: CRANE,
  regal: fromConda('regal', '0.39.0'),
  actionlint: fromConda('actionlint', '1.7.12'),
  act: fromConda('act', '0.2.87'),
  node24: fromConda('node', '24.16.0', 'nodejs'),
  etcd: fromConda('etcd', '3.4.16'),
  'kube-apiserver': fromConda('kube-apiserver', '1.34.3', 'kubernetes-server'),
  'kube-controller-manager': fromConda('kube-controller-manager', '1.34.3', 'kubernetes-server'),
  'kube-scheduler': fromConda('kube-scheduler', '1.34.3', 'kubernetes-server'),
  conftest: fromConda('conftest', '0.68.0'),
  trivy: fromConda('trivy', '0.70.0'),
} satisfies Record<string, Tool>;
