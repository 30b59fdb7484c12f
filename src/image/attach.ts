import type { ImageUse, Release, Workload } from '../workload/types.ts';
import type { ImageResolver } from './types.ts';

/** The release, with what is known of each image that it names. */
export async function attachImages(release: Release, resolve: ImageResolver): Promise<Release> {
  const answered = async (use: ImageUse): Promise<ImageUse> => ({ ...use, ...(await resolve(use.reference)) });
  const withAnswers = async (workload: Workload): Promise<Workload> => {
    const [images, spawned] = await Promise.all([
      Promise.all(workload.images.map(answered)),
      Promise.all(workload.spawned.map(async (pod) => ({ ...pod, image: await answered(pod.image) }))),
    ]);
    return { ...workload, images, spawned };
  };
  const members = release.members.map(async (member) => ({
    ...member,
    workloads: await Promise.all(member.workloads.map(withAnswers)),
  }));
  return { ...release, members: await Promise.all(members) };
}
