import type { LookupFunction } from 'node:net';
import { InputError } from '../errors.ts';
import { LookupFailure } from './failure.ts';
import { guardedLookup, refusalOf } from './guard.ts';
import { bareHost } from './http.ts';

export function withoutCredentials(text: string): string {
  return text.replace(/(?<=:\/\/)[^\s/@]+@/g, '');
}

/** The host of a chart repository or a remote base, whatever its scheme, with addresses in their plain form. */
export function hostOf(address: string): URL {
  const authority = /^[a-z][a-z\d+.-]*:\/\/(?:[^\s/?#\\]*@)?(\[[\da-f:.]+\]|[\w.-]+)(?::\d*)?(?:[/?#]|$)/i;
  const url = `https://${authority.exec(address)?.[1] ?? ''}`;
  if (URL.canParse(url)) return new URL(url);
  throw new InputError(`${withoutCredentials(address)} is not a valid address. Correct it.`);
}

/** Refuses an address that a pull request could use to make Helm or Kustomize call the cloud's metadata service. */
export async function refuseLinkLocal(address: string, lookup?: LookupFunction): Promise<void> {
  const host = hostOf(address);
  const refusalByLookup = () =>
    new Promise<string | undefined>((resolve) => {
      // A name that does not resolve here may still be known to a proxy.
      guardedLookup(lookup)(bareHost(host), { all: true }, (error) =>
        resolve(error instanceof LookupFailure ? error.message : undefined),
      );
    });
  const reason = refusalOf(host, host) ?? (await refusalByLookup());
  if (reason) throw new InputError(`${withoutCredentials(address)} is refused: ${reason}. Use another address.`);
}
