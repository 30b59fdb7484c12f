import { uniq } from 'es-toolkit';
import { apisServedBy } from '../../model/api-table.ts';

/**
 * What `.Capabilities.APIVersions` holds on a cluster. Helm matches the text exactly, so each API
 * comes in both forms.
 */
export function apiVersionsFor(kubernetesVersion: string | undefined, further: string[]): string[] {
  const builtIn = kubernetesVersion === undefined ? [] : apisServedBy(Number(kubernetesVersion.split('.')[1]));
  return uniq([...builtIn, ...further].flatMap((api) => [api.replace(/\/[A-Z]\w*$/, ''), api]));
}
