import type { Platform } from '../../model/image.ts';
import { InputError } from '../../support/errors.ts';
import { suggest } from '../../support/words.ts';

/** Each arch, and what uname, Debian and the clouds call it. */
const ARCH_SPELLINGS: Record<string, string[]> = {
  amd64: ['x86_64', 'x86-64', 'x64', 'x86', 'amd64/v1'],
  arm64: ['aarch64', 'armv8', 'arm64v8', 'arm64/v8'],
  'arm/v7': ['arm', 'arm32', 'arm32v7', 'armhf', 'armv7', 'armv7l'],
  'arm/v6': ['arm32v6', 'armel', 'armv6', 'armv6l'],
  'arm/v5': ['arm32v5', 'armv5', 'armv5tel'],
  ppc64le: ['ppc64el'],
  s390x: [],
  riscv64: [],
  loong64: ['loongarch64'],
  mips64le: ['mips64el'],
  '386': ['i386', 'i686'],
};
const CPU_LEVEL = /^(amd64\/v[2-4]|arm64\/v(8\.\d|9(\.\d)?))$/;
const SYSTEMS = ['linux', 'windows'];

export function parseArch(text: string): string {
  const typed = text
    .trim()
    .toLowerCase()
    .replace(/^linux\//, '');
  if (CPU_LEVEL.test(typed)) return typed;
  const known = Object.entries(ARCH_SPELLINGS).find(([arch, others]) => arch === typed || others.includes(typed));
  if (known) return known[0];
  const candidates = Object.keys(ARCH_SPELLINGS).sort((a, b) => Number(/^\d/.test(a)) - Number(/^\d/.test(b)));
  throw new InputError(`"${text}" is not an architecture. ${suggest(typed, candidates)}`);
}

export function parseOs(text: string): string {
  const typed = text.trim().toLowerCase();
  if (SYSTEMS.includes(typed)) return typed;
  throw new InputError(`"${text}" is not an operating system of Kubernetes nodes. ${suggest(typed, SYSTEMS)}`);
}

/** Drops the `v` and any vendor suffix, which a chart's kubeVersion constraint would take for a pre-release. */
export function parseKubernetesVersion(text: string): string {
  const [, version] = /^v?(1\.\d+(?:\.\d+)?)(?:[-+][\w.+-]*)?$/i.exec(text.trim()) ?? [];
  if (version === undefined) throw new InputError(`"${text}" is not a Kubernetes version. Write it as 1.34 or 1.34.2.`);
  return version;
}

/** `arch` and `os` are as the parsers above return them. */
export function platformOf(os: string, arch: string, osVersion?: string): Platform {
  const [name = arch, variant] = arch.split('/');
  return { os, arch: name, ...(variant && { variant }), ...(os === 'windows' && osVersion && { osVersion }) };
}
