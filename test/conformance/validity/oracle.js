// What the real API server says of an object, and of those that its controller would make of it.
import { memoize } from 'es-toolkit';
import pLimit from 'p-limit';

const made = (apiVersion, kind, { metadata, spec } = {}) => ({
  apiVersion,
  kind,
  metadata: { name: 'made', labels: metadata?.labels, annotations: metadata?.annotations },
  spec,
});

function childrenOf({ apiVersion, kind, spec }) {
  if (!['v1', 'apps/v1', 'batch/v1'].includes(apiVersion)) return [];
  if (kind === 'CronJob') return [made('batch/v1', 'Job', spec.jobTemplate)];
  if (!spec?.template) return [];
  const claims = spec.volumeClaimTemplates ?? [];
  const names = claims.map((claim) => claim?.metadata?.name);
  const volumes = [
    ...names.map((name) => ({ name, persistentVolumeClaim: { claimName: 'made' } })),
    ...(spec.template.spec?.volumes ?? []).filter((volume) => !names.includes(volume?.name)),
  ];
  return [
    made('v1', 'Pod', { ...spec.template, spec: { ...spec.template.spec, volumes } }),
    ...claims.map((claim) => made('v1', 'PersistentVolumeClaim', claim ?? {})),
  ];
}

/** Gives a function from an object to the server's refusal, or to nothing if it is taken. */
export function oracleOf(api) {
  const prefixOf = (apiVersion) => (apiVersion === 'v1' ? '/api/v1' : `/apis/${apiVersion}`);
  const oneAtATime = pLimit(1);
  const discover = memoize((apiVersion) => api.request('GET', prefixOf(apiVersion)));

  async function collectionOf({ apiVersion, kind, metadata }) {
    const { resources = [] } = (await discover(apiVersion)).body;
    const resource = resources.find((own) => own.kind === kind && !own.name.includes('/'));
    const namespace = encodeURIComponent(metadata?.namespace || 'default');
    return (
      resource && `${prefixOf(apiVersion)}${resource.namespaced ? `/namespaces/${namespace}` : ''}/${resource.name}`
    );
  }

  /** A dry run allocates no node port, and so takes any. */
  async function refusalToStore(collection, object) {
    const metadata = { ...object.metadata, name: 'stored', finalizers: [] };
    const { ok, body } = await api.request('POST', collection, { ...object, metadata });
    if (ok) await api.call('DELETE', `${collection}/stored`);
    return ok ? undefined : body.message;
  }

  async function refusalOf(object, isApplied = true) {
    const collection = await collectionOf(object);
    if (!collection) return `${object.apiVersion} does not serve ${object.kind}`;
    const query = '?dryRun=All&fieldValidation=Strict&fieldManager=test';
    const created = await api.request('POST', collection + query, object);
    if (!created.ok) return created.body.message;
    if (object.spec?.ports?.some?.((port) => port?.nodePort)) {
      const refusal = await oneAtATime(() => refusalToStore(collection, object));
      if (refusal) return refusal;
    }
    // As Helm 4 and Flux do.
    const url = `${collection}/${encodeURIComponent(object.metadata.name)}${query}`;
    const applied = isApplied && object.metadata.name ? await api.request('PATCH', url, object) : created;
    if (!applied.ok) return `apply: ${applied.body.message}`;
    for (const child of childrenOf(created.body)) {
      const refusal = await refusalOf(child, false);
      if (refusal) return refusal;
    }
  }

  return (object) => refusalOf(object);
}
