import { formatPlatform } from '../../../../src/model/platform.ts';
import { createImageResolver } from '../../../../src/images/resolver.ts';
import { resolveSettings } from '../../../../src/config/resolve.ts';
import { project } from '../../../support/project.js';

/** The resolver of a fresh run in a folder with these files. Platforms come back as text. */
export async function resolver({ files, ...options } = {}) {
  const resolve = createImageResolver(await resolveSettings({ cwd: project(files).dir, cache: false, ...options }));
  return async (...question) => {
    const answer = await resolve(...question);
    return { ...answer, platforms: answer.platforms.map(formatPlatform) };
  };
}

export async function lookUp(reference, options) {
  return (await resolver(options))(reference);
}

export function unverified(reason) {
  return { status: 'unverified', platforms: [], reason: expect.stringContaining(reason) };
}
