import type { ObjectReference } from '../../model/api.ts';
import type { ReleaseKind } from '../declared/kind.ts';
import { RELEASES_OF_OTHER_TOOLS } from '../declared/other-tools.ts';
import { applicationSet } from './argo/application-set.ts';
import { application } from './argo/application.ts';
import { helmRelease, legacyHelmRelease } from './flux/helm-release.ts';
import { fluxKustomization } from './flux/kustomization.ts';
import { helmfileRelease } from './helmfile/release.ts';

const RELEASE_KINDS: ReleaseKind[] = [
  fluxKustomization,
  helmRelease,
  legacyHelmRelease,
  application,
  applicationSet,
  helmfileRelease,
  ...RELEASES_OF_OTHER_TOOLS,
];

export function releaseKindOf({ apiVersion, kind }: ObjectReference): ReleaseKind | undefined {
  return RELEASE_KINDS.find((own) => own.kind === kind && apiVersion.startsWith(`${own.group}/`));
}
