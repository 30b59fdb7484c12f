import { textAt } from '../model/fields.ts';
import type { ImageResolver, Launch } from '../model/image.ts';
import type { ImageUse, Inventory, Workload } from '../model/workload.ts';
import { type Mapping } from '../support/data.ts';

function launchOf(object: Mapping, { path }: ImageUse): Launch {
  const firstWordOf = (field: string) => textAt(object, [...path.slice(0, -1), field, 0]);
  return { command: firstWordOf('command'), args: firstWordOf('args') };
}

async function withAnswers(workload: Workload, object: Mapping, resolve: ImageResolver): Promise<Workload> {
  const answered = async (use: ImageUse, launch?: Launch) => ({ ...use, ...(await resolve(use.reference, launch)) });
  const [images, spawned] = await Promise.all([
    Promise.all(workload.images.map((use) => answered(use, launchOf(object, use)))),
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
