import type { OpenSource, RenderedObject } from '../../model/source.ts';
import type { Inventory } from '../../model/workload.ts';
import { Budget, type Contents } from '../../render/helm/contents.ts';
import { inspectChart } from '../../render/helm/inspect.ts';
import type { Limits } from '../../support/limits.ts';
import { decodeText } from '../../support/text.ts';

// Without a cluster, Helm claims every beta API that it was built with. A template that asks before it uses one
// therefore renders here what it would not render on the cluster.

interface Template {
  /** From `templates/` on, since an alias or an archive renames the folders before that. */
  name: string;
  text: string;
}

const BUILT_IN_BETA = /^(?:[a-z]+|[a-z.]+\.k8s\.io)\/v\dbeta\d$/;

const shortName = (file: string) => /^(?:[^/]+\/)??(?:charts\/[^/]+\/)*(templates\/.*)/.exec(file)?.[1];

async function templatesIn(contents: Contents, label: string, budget: Budget): Promise<Template[]> {
  const templates = [...contents].flatMap(([file, read]) => {
    const name = shortName(file);
    return name === undefined ? [] : { name, text: decodeText(read()) };
  });
  for (const packaged of (await inspectChart(contents, label, budget)).values())
    templates.push(...(await templatesIn(packaged, label, budget)));
  return templates;
}

function asksFor(apiVersion: string, { text }: Template): boolean {
  const quoted = `"${apiVersion}"`;
  return text.includes(quoted) && text.split('\n').some((line) => line.includes(quoted) && /apiVersions/i.test(line));
}

/** A helper can decide for a template that computes its apiVersion, or that has a condition on an include. */
function defersToHelper({ text }: Template): boolean {
  return /^apiVersion:.*\{\{/m.test(text) || /\{\{-?\s*(?:else )?if\b.*\binclude\b/.test(text);
}

function isGuarded({ reference: { apiVersion }, template = '' }: RenderedObject, templates: Template[]): boolean {
  const asking = templates.filter((each) => asksFor(apiVersion, each));
  const helperAsks = asking.some(({ name }) => /\/_[^/]*$/.test(name));
  const ownName = shortName(template);
  return templates.some((own) => own.name === ownName && (asking.includes(own) || (helperAsks && defersToHelper(own))));
}

/** Adds `guardedApis` to the index: `apiVersion/kind/name` of each object whose template asks for its beta API. */
export async function attachApiGuards(release: Inventory, source: OpenSource, limits: Limits): Promise<Inventory> {
  const betas = release.resources
    .map(({ rendered }) => rendered)
    .filter(({ reference }) => BUILT_IN_BETA.test(reference.apiVersion));
  if (betas.length === 0 || !source.contents) return release;
  const templates = await templatesIn(source.contents, source.name, new Budget(limits));
  const guarded = betas
    .filter((rendered) => isGuarded(rendered, templates))
    .map(({ reference: { apiVersion, kind, name } }) => [`${apiVersion}/${kind}/${name}`, true] as const);
  return { ...release, index: { ...release.index, guardedApis: Object.fromEntries(guarded) } };
}
