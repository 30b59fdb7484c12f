// What the rules are told of each object of a render, beside the object itself.
import { uniq } from 'es-toolkit';
import type { RenderedRelease, Surroundings } from '../../model/analysis.ts';
import { apiOf } from '../../model/api-table.ts';
import type { ValidityInput } from '../../model/decoded.ts';
import { qualifiedKindOf, textAt } from '../../model/fields.ts';
import { isInstalledByHelm, variantOf } from '../../model/release.ts';
import type { Profile } from '../../model/profile.ts';
import { isTestHook, type Resource, type Workload } from '../../model/workload.ts';
import { apiFinder } from './apis.ts';
import { decode } from './decode.ts';

export class ValidityFacts {
  readonly #required: string[] = [];
  readonly #withCel: string[] = [];
  readonly #seen = new Set<string>();
  readonly #rendering: RenderedRelease;
  readonly #find: ReturnType<typeof apiFinder>;

  constructor(rendering: RenderedRelease, profile: Profile, around: Surroundings) {
    this.#rendering = rendering;
    this.#find = apiFinder(rendering, profile, around.shared);
  }

  of(resource: Resource, workload?: Workload): ValidityInput {
    const { rendered, workloads } = resource;
    const api = this.#find(rendered);
    const isFirst = workload?.part === workloads[0]?.part;
    const { decoded, skippedCel } = decode({ rendered, workload, isFirst }, api, this.#rendering.release);
    if (api.facts.served === 'other' && !isTestHook(resource.hook)) this.#required.push(apiOf(rendered.reference));
    if (skippedCel) this.#withCel.push(rendered.reference.kind);
    return { api: api.facts, decoded, synced: rendered.synced, isRepeated: isFirst && this.#isRepeated(resource) };
  }

  /** Helm replaces a hook, and exploring may turn on two switches that exclude each other. */
  #isRepeated({ rendered, hook }: Resource): boolean {
    const { release } = this.#rendering;
    if (hook || !isInstalledByHelm(release) || variantOf(release) || !textAt(rendered.object, ['metadata', 'name']))
      return false;
    if (this.#rendering.crds?.includes(rendered)) return false;
    const id = [qualifiedKindOf(rendered.reference), rendered.reference.namespace, rendered.reference.name].join();
    return this.#seen.has(id) || !this.#seen.add(id);
  }

  /** Of the objects so far: the APIs that nothing at hand defines, and the kinds whose CRD has CEL rules for them. */
  get unverified() {
    return { apis: uniq(this.#required), celKinds: uniq(this.#withCel) };
  }
}
