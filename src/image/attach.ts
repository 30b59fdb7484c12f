import { type Mapping, valueAt } from '../support/data.ts';
import type { ImageUse, Release, Workload } from '../workload/types.ts';
import type { ImageResolver, Launch } from './types.ts';

function launchOf(object: Mapping, { path }: ImageUse): Launch {
  const firstWordOf = (field: string) => {
    const word = valueAt(object, [...path.slice(0, -1), field, 0]);
    return typeof word === 'string' ? word : undefined;
  };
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
export async function attachImages(release: Release, resolve: ImageResolver): Promise<Release> {
  const members = release.members.map(async (member) => ({
    ...member,
    workloads: await Promise.all(member.workloads.map((own) => withAnswers(own, member.rendered.object, resolve))),
  }));
  return { ...release, members: await Promise.all(members) };
}
