import { textAt } from '../model/fields.ts';
import type { ImageQuestion, ImageResolver } from '../model/image.ts';
import type { ImageUse, Inventory, Workload } from '../model/workload.ts';
import { type Mapping, valueAt } from '../support/data.ts';

function questionFor({ path }: ImageUse, { pod }: Workload, object: Mapping): ImageQuestion {
  const container = valueAt(object, path.slice(0, -1));
  const firstWordOf = (field: string) => textAt(container, [field, 0]);
  const security = (field: string) =>
    valueAt(container, ['securityContext', field]) ?? valueAt(pod.spec, ['securityContext', field]);
  // Only then does the kubelet look at the image's own user.
  const wantsUser = security('runAsNonRoot') === true && security('runAsUser') == null;
  return { command: firstWordOf('command'), args: firstWordOf('args'), ...(wantsUser && { wantsUser }) };
}

async function withAnswers(workload: Workload, object: Mapping, resolve: ImageResolver): Promise<Workload> {
  const answered = async (use: ImageUse, question?: ImageQuestion) => ({
    ...use,
    ...(await resolve(use.reference, question)),
  });
  const [images, spawned] = await Promise.all([
    Promise.all(workload.images.map((use) => answered(use, questionFor(use, workload, object)))),
    Promise.all(workload.spawned.map(async (pod) => ({ ...pod, image: await answered(pod.image) }))),
  ]);
  return { ...workload, images, spawned };
}

/** The release, with what is known of each image that it names. */
export async function attachImages(release: Inventory, resolve: ImageResolver): Promise<Inventory> {
  const resources = release.resources.map(async (resource) => ({
    ...resource,
    workloads: await Promise.all(resource.workloads.map((own) => withAnswers(own, resource.rendered.object, resolve))),
  }));
  return { ...release, resources: await Promise.all(resources) };
}

export function withImagesThat(isKept: (reference: string) => boolean, inventory: Inventory): Inventory {
  const resources = inventory.resources.map((resource) => ({
    ...resource,
    workloads: resource.workloads.map((workload) => ({
      ...workload,
      images: workload.images.filter(({ reference }) => isKept(reference)),
      spawned: workload.spawned.filter(({ image }) => isKept(image.reference)),
    })),
  }));
  return { ...inventory, resources };
}
