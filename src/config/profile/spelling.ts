import { NAMES_IN_PROFILES, NODE_ARCHES } from '../../model/arch-names.ts';
import type { Platform } from '../../model/image.ts';
import type { HostPort, Taint } from '../../model/profile.ts';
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

/** v1.34.2-eks-4f2d1a as 1.34.2 and -eks-4f2d1a. */
export function splitKubernetesVersion(text: string): { version: string; suffix?: string } | undefined {
  const [, version, suffix] = /^v?(1\.\d+(?:\.\d+)?)([-+][\w.+-]+)?[-+]?$/i.exec(text.trim()) ?? [];
  return version === undefined ? undefined : { version, suffix };
}

export function parseKubernetesVersion(text: string): { version: string; suffix?: string } {
  const parts = splitKubernetesVersion(text);
  if (parts) return parts;
  throw new InputError(`"${text}" is not a Kubernetes version. Write it as 1.34 or 1.34.2.`);
}

/** `PORT[/PROTOCOL]`. */
export function parseHostPort(text: string): HostPort {
  const [, digits, protocol = 'TCP'] = /^(\d+)(?:\/(TCP|UDP|SCTP))?$/.exec(text.trim().toUpperCase()) ?? [];
  const port = Number(digits);
  if (port >= 1 && port <= 65535) return { port, protocol };
  throw new InputError(`"${text}" is not a port. Write it as 9100 or 53/UDP.`);
}

/** `arch` and `os` are as the parsers above return them. */
export function platformOf(os: string, arch: string, osVersion?: string): Platform {
  const [name = arch, variant] = arch.split('/');
  return { os, arch: name, ...(variant && { variant }), ...(os === 'windows' && osVersion && { osVersion }) };
}

export const EFFECTS = ['NoSchedule', 'PreferNoSchedule', 'NoExecute'] as const;

const NAME = /^[a-z0-9]([\w.-]{0,61}[a-z0-9])?$/i;
const DOMAIN = /^[a-z0-9]([a-z0-9.-]{0,251}[a-z0-9])?$/;

/** The key of a label or a taint. */
export function parseKey(key: string): string {
  const slash = key.indexOf('/');
  if (NAME.test(key.slice(slash + 1)) && (slash < 0 || DOMAIN.test(key.slice(0, slash)))) return key;
  throw new InputError(`"${key}" is not a valid key. Write a name such as tier or example.com/tier.`);
}

/** The value of a label or a taint. */
export function parseValue(value: string): string {
  if (value === '' || NAME.test(value)) return value;
  throw new InputError(
    `"${value}" is not a valid value. Use up to 63 letters and digits, with -, _ or . between them.`,
  );
}

/** Also reads NO_SCHEDULE, as EKS and GKE spell it. */
export function parseEffect(text: string): Taint['effect'] {
  const typed = text.toLowerCase().replace(/[_-]/g, '');
  const effect = EFFECTS.find((known) => known.toLowerCase() === typed);
  if (effect) return effect;
  throw new InputError(`"${text}" is not a taint's effect. ${suggest(text, EFFECTS)}`);
}

/** `KEY[=VALUE]:EFFECT`, as `kubectl taint` takes it. */
export function parseTaint(text: string): Taint {
  const [, key, value = '', effect] = /^([^=:]+)(?:=([^:]*))?:([^:]+)$/.exec(text.trim()) ?? [];
  if (key === undefined || effect === undefined) {
    throw new InputError(`"${text}" is not a taint. Write KEY[=VALUE]:EFFECT, such as arch=arm64:NoSchedule.`);
  }
  return { key: parseKey(key), value: parseValue(value), effect: parseEffect(effect) };
}

export function formatTaint({ key, value, effect }: Taint): string {
  return value === '' ? `${key}:${effect}` : `${key}=${value}:${effect}`;
}
