import { lookup as systemLookup } from 'node:dns';
import { BlockList, isIP, type LookupFunction } from 'node:net';
import { once } from '../data.ts';
import { InputError, LookupFailure } from '../errors.ts';
import { bareHost, isLoopback } from './http.ts';

// A chart picks the registry, and the registry picks redirects and token realms. None may lead to the runner's secrets.

const FORBIDDEN_SUBNETS = [
  '169.254.0.0/16', // link-local, and most clouds' metadata
  'fe80::/10',
  '::a9fe:0/112', // the same IPv4 range, written as compatible, NAT64 and 6to4 addresses
  '64:ff9b::a9fe:0/112',
  '2002:a9fe::/32',
  '0.0.0.0/8', // unspecified, which reaches this machine
  '::/128',
  'fd00:ec2::/32', // AWS
  'fd20:ce::254/128', // Google Cloud
  '168.63.129.16/32', // Azure
  '100.100.100.200/32', // Alibaba Cloud
  '192.0.0.192/32', // Oracle Cloud
];

// Behind a proxy, names are not resolved here.
const METADATA_NAME = /^(metadata(\.google\.internal|\.goog|\.tencentyun\.com)?|instance-data(\..+\.internal)?)$/;

const REFUSAL = 'it leads to a link-local or metadata address, which is never called';

const familyOf = (address: string) => (isIP(address) === 4 ? 'ipv4' : 'ipv6');

const forbidden = once(() => {
  const list = new BlockList();
  for (const [network = '', bits] of FORBIDDEN_SUBNETS.map((subnet) => subnet.split('/')))
    list.addSubnet(network, Number(bits), familyOf(network));
  return list;
});

function isForbidden(host: string): boolean {
  const [address = ''] = host.split('%');
  return isIP(address) ? forbidden().check(address, familyOf(address)) : METADATA_NAME.test(host);
}

/** Why `target` must not be called on behalf of `registry`; nothing if it may be. */
export function refusalOf(target: URL, registry: URL): string | undefined {
  if (isForbidden(bareHost(target))) return REFUSAL;
  if (isLoopback(target) && !isLoopback(registry)) return 'the registry points at this machine';
  const mayBePlain = target.origin === registry.origin || isLoopback(target);
  const isAllowed = target.protocol === 'https:' || (target.protocol === 'http:' && mayBePlain);
  return isAllowed ? undefined : 'the registry points at an address without HTTPS';
}

/** Judges the very addresses that the socket is about to use, so that a second DNS answer cannot slip past. */
export function guardedLookup(lookup: LookupFunction = systemLookup): LookupFunction {
  return (hostname, options, callback) =>
    lookup(hostname, options, (error, found, family) => {
      if (error) return callback(error, found, family);
      const addresses = typeof found === 'string' ? [found] : found.map(({ address }) => address);
      callback(addresses.some(isForbidden) ? new LookupFailure(REFUSAL) : null, found, family);
    });
}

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
