// What all of an Application's sources share: where they are, and the variables in their settings.
import type { Controller } from '../../../model/release.ts';
import { unknownValue } from '../../../model/unknown.ts';
import { isSparedByArgo } from '../../declared/argo-marks.ts';
import type { GitTree } from '../../declared/checkout.ts';
import type { Field } from '../../declared/field.ts';
import type { Scope } from '../../declared/kind.ts';
import { asSynced } from './hooks.ts';

/** The hydrator renders its dry source, and the Application applies the result. */
export function sourcesOf(application: Field): Field[] {
  const spec = application.at('spec');
  if (spec.has('sourceHydrator')) return [spec.at('sourceHydrator', 'drySource')];
  return spec.items('sources').length > 0 ? spec.items('sources') : [spec.at('source')];
}

/** The repository of a source or of a git generator, at the revision in its field `key`. */
export function treeOf(source: Field, scope: Scope, key = 'targetRevision'): Promise<GitTree> {
  const revision = { name: source.text(key), tagPrefix: source.text('tagPrefix'), field: source.at(key) };
  return scope.checkout.open({ url: source.text('repoURL'), revision }, source.at('repoURL'), scope);
}

/** Argo CD expands the text as a shell would, with these variables and no others. */
export function withBuildVariables(text: string, source: Field): string {
  const spec = source.top.at('spec');
  const known = new Map([
    ['NAME', source.owner.reference.name],
    ['NAMESPACE', spec.text('destination', 'namespace')],
    ['PROJECT_NAME', spec.text('project') || 'default'],
    ['SOURCE_PATH', source.text('path')],
    ['SOURCE_REPO_URL', source.text('repoURL')],
    ['SOURCE_TARGET_REVISION', source.text('targetRevision')],
  ]);
  return text.replace(/\$(?:\{([^{}]*)\}|([*#$@!?\d-]|\w+))/g, (_, braced?: string, bare?: string) => {
    const name = braced ?? bare ?? '';
    const own = /^ARGOCD_APP_(.+)/.exec(name)?.[1];
    if (own === undefined) return name === '$' ? '$' : '';
    return known.get(own) ?? unknownValue(own);
  });
}

/** What Argo CD does to a source beside rendering it. `settings` are those of its Helm or Kustomize. */
export function controllerOf(settings: Field): Omit<Controller, 'location'> {
  const policy = settings.top.at('spec', 'syncPolicy');
  const options = policy.texts('syncOptions');
  return {
    finish: asSynced,
    // Helm gets the version without its vendor's suffix. A source's own list of APIs replaces the cluster's.
    tells: ({ kubeVersion, apiVersions }) => ({
      kubeVersion: (settings.text('kubeVersion') || kubeVersion).replace(/[-+].*/, ''),
      apiVersions: settings.items('apiVersions').length > 0 ? settings.texts('apiVersions') : apiVersions,
    }),
    hasNoLookup: true,
    sync: {
      prunes: policy.isOn('automated', 'prune'),
      force: options.includes('Force=true'),
      replace: options.includes('Replace=true'),
    },
    spares: (object, deletion) => isSparedByArgo(object, deletion, options),
  };
}
