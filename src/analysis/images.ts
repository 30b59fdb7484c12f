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

/** The release, with what is known of each image that it names. An image that is not real is left out. */
export async function attachImages(
  release: Inventory,
  resolve: ImageResolver,
  isReal: (use: ImageUse) => boolean = () => true,
): Promise<Inventory> {
  const answered = async (use: ImageUse, question?: ImageQuestion) => ({
    ...use,
    ...(await resolve(use.reference, question)),
  });
  const withAnswers = async (workload: Workload, object: Mapping): Promise<Workload> => {
    const pods = workload.spawned.filter(({ image }) => isReal(image));
    const [images, spawned] = await Promise.all([
      Promise.all(workload.images.filter(isReal).map((use) => answered(use, questionFor(use, workload, object)))),
      Promise.all(pods.map(async (pod) => ({ ...pod, image: await answered(pod.image) }))),
    ]);
    return { ...workload, images, spawned };
  };
  const resources = release.resources.map(async (resource) => ({
    ...resource,
    workloads: await Promise.all(resource.workloads.map((own) => withAnswers(own, resource.rendered.object))),
  }));
  return { ...release, resources: await Promise.all(resources) };
}
