import { NAMES_IN_PROFILES, NODE_ARCHES } from '../../model/arch-names.ts';
import type { Platform } from '../../model/image.ts';
import { InputError } from '../../support/errors.ts';
import { suggest } from '../../support/words.ts';

const CPU_LEVEL = /^(amd64\/v[2-4]|arm64\/v(8\.\d|9(\.\d)?))$/;
const SYSTEMS = ['linux', 'windows'];

export function parseArch(text: string): string {
  const typed = text
    .trim()
    .toLowerCase()
    .replace(/^linux\//, '');
  if (CPU_LEVEL.test(typed)) return typed;
  const known = NAMES_IN_PROFILES.get(typed);
  if (known) return known;
  throw new InputError(`"${text}" is not an architecture. ${suggest(typed, NODE_ARCHES)}`);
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
