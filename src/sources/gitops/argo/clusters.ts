// How Argo CD knows the clusters that the profiles describe.
import { uniqBy } from 'es-toolkit';
import { baseNameOf, type Profile } from '../../../model/profile.ts';
import { holdsUnknown, unknownValue } from '../../../model/unknown.ts';
import type { Field } from '../../declared/field.ts';

const OWN_NAME = 'in-cluster';
const isOwnServer = (server: string) => server.includes('kubernetes.default.svc');
const withoutSlash = (server: string) => server.replace(/\/+$/, '');

/** Each profile that has `argo`, once. An unstated server is a word that leads back to its profile. */
export function argoClusters(profiles: Profile[]) {
  return uniqBy(profiles, baseNameOf).flatMap((profile) => {
    if (!profile.argo) return [];
    const { labels = {}, annotations = {}, ...stated } = profile.argo;
    const name = stated.name ?? (isOwnServer(stated.server ?? '') ? OWN_NAME : baseNameOf(profile));
    const server =
      stated.server ?? (name === OWN_NAME ? 'https://kubernetes.default.svc' : unknownValue(`server ${name}`));
    return { profile: baseNameOf(profile), stated, name, server, labels, annotations };
  });
}

function clustersNamed(destination: Field, profiles: Profile[]) {
  const [name, server] = [destination.text('name'), withoutSlash(destination.text('server'))];
  const isOwn = name === OWN_NAME || isOwnServer(server);
  return argoClusters(profiles).filter((cluster) =>
    isOwn
      ? cluster.name === OWN_NAME || isOwnServer(cluster.server)
      : cluster.name === name || withoutSlash(cluster.server) === server,
  );
}

/** One word for all the ways to name a cluster. Empty for the one that Argo CD runs on. */
export function destinationOf(application: Field, profiles: Profile[]): string {
  const destination = application.at('spec', 'destination');
  const [cluster] = clustersNamed(destination, profiles);
  const [name, server] = cluster
    ? [cluster.name, cluster.server]
    : [destination.text('name'), destination.text('server')];
  return name === OWN_NAME || isOwnServer(server) ? '' : name || server;
}

/** The profiles that an Application's destination names, and those that it shows to be other clusters. */
export function profilesOfApplication(application: Field, profiles: Profile[]) {
  const destination = application.at('spec', 'destination');
  const key = destination.has('name') ? 'name' : 'server';
  const isCertain = destinationOf(application, profiles) !== '' && !holdsUnknown(destination.text(key));
  return {
    named: clustersNamed(destination, profiles).map(({ profile }) => profile),
    others: argoClusters(profiles).flatMap(({ profile, stated }) => (isCertain && stated[key] ? profile : [])),
  };
}
