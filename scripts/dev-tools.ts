import { existsSync, mkdirSync, mkdtempSync, renameSync, rmSync } from 'node:fs';
import path from 'node:path';
import { runProgram } from '../src/support/process.ts';
import { executable, HELM, KUSTOMIZE, OPA, thisMachine, type Tool } from '../src/support/tools/catalog.ts';
import { findOnPath, pinnedTool, toolHome } from '../src/support/tools/find.ts';

type DevTool = Omit<Tool, 'release'> & Partial<Tool>;

const conda = (program: string, version: string, packageName = program): DevTool => ({
  program,
  version,
  packageName,
});

const CRANE: Tool = {
  ...conda('crane', '0.21.6'),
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

/** Every program that development needs, pinned. Those without a `release` need micromamba. */
const DEV_TOOLS: Record<string, DevTool> = {
  helm: HELM,
  helm3: { ...HELM, version: '3.19.0' },
  opa: OPA,
  kustomize: KUSTOMIZE,
  crane: CRANE,
  regal: conda('regal', '0.39.0'),
  actionlint: conda('actionlint', '1.7.12'),
  act: conda('act', '0.2.87'),
  node24: conda('node', '24.16.0', 'nodejs'),
  etcd: conda('etcd', '3.4.16'),
  'kube-apiserver': conda('kube-apiserver', '1.34.3', 'kubernetes-server'),
  'kube-controller-manager': conda('kube-controller-manager', '1.34.3', 'kubernetes-server'),
  'kube-scheduler': conda('kube-scheduler', '1.34.3', 'kubernetes-server'),
  flux: conda('flux', '2.8.8'),
  helmfile: conda('helmfile', '1.5.2'),
  sops: conda('sops', '3.13.1', 'go-sops'),
  conftest: conda('conftest', '0.68.0'),
  trivy: conda('trivy', '0.70.0'),
};

/** Conda keeps programs in Library/bin on Windows. */
function installed(tool: DevTool): string | undefined {
  const name = executable(tool.program, thisMachine);
  return ['bin', 'Library/bin'].map((bin) => path.join(toolHome(tool), bin, name)).find(existsSync);
}

/** Installs beside the tool's home and renames, so that a parallel or interrupted run never sees half a tool. */
async function installFromConda(tool: DevTool, micromamba: string): Promise<void> {
  const home = toolHome(tool);
  mkdirSync(path.dirname(home), { recursive: true });
  const staging = mkdtempSync(`${home}.`);
  const draft = path.join(staging, 'tool');
  try {
    const source = [
      '--override-channels',
      '--channel',
      'conda-forge',
      `${tool.packageName ?? tool.program}=${tool.version}`,
    ];
    const args = ['create', '--yes', '--quiet', '--prefix', draft, ...source];
    const { ok, stderr } = await runProgram(micromamba, args, { timeoutSeconds: 900 });
    if (installed(tool)) return;
    if (!ok) throw new Error(`micromamba cannot install ${tool.program}: ${stderr.trim()}`);
    rmSync(home, { recursive: true, force: true });
    renameSync(draft, home);
  } catch (error) {
    if (!installed(tool)) throw error;
  } finally {
    rmSync(staging, { recursive: true, force: true });
  }
}

/** The path of a pinned tool, which is installed first if need be: from conda-forge if micromamba is on PATH. */
export async function devTool(name = ''): Promise<string> {
  const tool = Object.hasOwn(DEV_TOOLS, name) ? DEV_TOOLS[name] : undefined;
  if (!tool) throw new Error(`Name one of: ${Object.keys(DEV_TOOLS).join(', ')}`);
  const micromamba = findOnPath('micromamba');
  if (micromamba && !installed(tool)) await installFromConda(tool, micromamba);
  const { release } = tool;
  const program = installed(tool) ?? (release && (await pinnedTool({ ...tool, release })));
  if (!program) throw new Error(`${name} comes from conda-forge. Put micromamba on PATH.`);
  return program;
}
