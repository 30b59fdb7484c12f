import { compareText } from '../support/data.ts';
import { CONTAINERD_ALIASES, IMAGE_ARCHES } from './arch-names.ts';
import type { Platform } from './image.ts';

const SYSTEMS = 'linux windows darwin freebsd netbsd openbsd solaris illumos aix zos wasi wasip1'.split(' ');

function normaliseVariant(arch: string, given: string): string {
  const variant = /^\d/.test(given) ? `v${given}` : given;
  if (arch === 'arm') return variant || 'v7';
  const isBaseline = arch === 'amd64' ? variant === 'v1' : arch === 'arm64' && /^v8(\.0)?$/.test(variant);
  return isBaseline ? '' : variant;
}

/** containerd's spelling of a platform; nothing if no node could be of it, as with an attestation's unknown/unknown. */
export function normalisePlatform(given: Platform): Platform | undefined {
  const os = given.os.toLowerCase().replace(/^macos$/, 'darwin') || 'linux';
  const spelled = given.arch.toLowerCase();
  const [arch = spelled, implied] = CONTAINERD_ALIASES.get(spelled)?.split('/') ?? [];
  const variant = normaliseVariant(arch, implied ?? given.variant?.toLowerCase() ?? '');
  if (!SYSTEMS.includes(os) || !IMAGE_ARCHES.includes(arch) || !/^([a-z]+\d[\w.]{0,12})?$/.test(variant))
    return undefined;
  // A revision, the fourth number, plays no part in matching.
  const osVersion = os === 'windows' ? /^\d+\.\d+\.\d+/.exec(given.osVersion ?? '')?.[0] : undefined;
  return { os, arch, ...(variant && { variant }), ...(osVersion && { osVersion }) };
}

/** Reads `[os/]arch[/variant][:windows build]`, in which the OS defaults to Linux; nothing if it is no platform. */
export function parsePlatform(text: string): Platform | undefined {
  const [, name, osVersion] = /^([^:]+)(?::(\d+(?:\.\d+){2,3}))?$/.exec(text.trim()) ?? [];
  if (name === undefined) return undefined;
  const read = ([os = '', arch = '', variant, ...excess]: string[]) =>
    excess.length > 0 ? undefined : normalisePlatform({ os, arch, variant, osVersion });
  return read(name.split('/')) ?? read(['linux', ...name.split('/')]);
}

export function formatPlatform({ os, arch, variant, osVersion }: Platform): string {
  return [os, arch, variant].filter(Boolean).join('/') + (osVersion ? `:${osVersion}` : '');
}

/** Each platform once, in a fixed order. */
export function distinctPlatforms(platforms: (Platform | undefined)[]): Platform[] {
  const byName = new Map(platforms.flatMap((platform) => (platform ? [[formatPlatform(platform), platform]] : [])));
  return [...byName].sort(([a], [b]) => compareText(a, b)).map(([, platform]) => platform);
}
