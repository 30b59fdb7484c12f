// What comes from another git revision is checked like a download: it has no line of its own, and no fix reaches it.
import type { Controller, Parts, Release } from '../../model/release.ts';
import { render } from '../../render/render.ts';
import { formatLocation, InputError, UncheckedError } from '../../support/errors.ts';
import type { GitTree } from './checkout.ts';
import type { Field } from './field.ts';

/** How `Files` names what lies in the copy of a revision. */
const IN_COPY = /^@[\da-f]{12}(?:\/|$)/;

/** The error, on the line of `field` if its own place is in another revision. */
export function inCheckout<Thrown>(error: Thrown, field: Field): Thrown {
  if (!(error instanceof InputError) || !error.location || !IN_COPY.test(error.location.file)) return error;
  const place = formatLocation(error.location);
  const message = error instanceof UncheckedError ? `${error.message} (${place})` : `${place}: ${error.message}`;
  return Object.assign(error, { message, location: field.location() });
}

/** The releases of a folder. Those of another revision give their objects, and nothing that leads to their files. */
export function fromTree({ releases, unchecked }: Parts, { revision }: GitTree): Parts {
  if (!revision) return { releases, unchecked };
  const sealed = (release: Release): Release => {
    const finish: Controller['finish'] = async (_, target, context) => {
      const objects = await render(release, target, context).catch((error: unknown) => {
        throw inCheckout(error, revision.field);
      });
      return objects.map((rendered) => ({ ...rendered, file: undefined, built: undefined, patchedAt: undefined }));
    };
    const controller = { ...release.controller, finish, explain: undefined, location: () => revision.field.location() };
    const { kind, scenario, namespace } = release;
    const hidesChart = kind === 'chart';
    return { kind: 'manifest', scenario, namespace, file: { text: '' }, others: [], controller, hidesChart };
  };
  return { releases: releases.map(sealed), unchecked: unchecked?.map((error) => inCheckout(error, revision.field)) };
}
