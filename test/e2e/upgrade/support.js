import { rmSync } from 'node:fs';
import { check } from '../../support/library.js';
import { APP_IMAGE, chartYaml, project } from '../../support/project.js';

/** A Deployment whose selector is `app`, which may be a template. */
export const web = (app, name = 'web', pod = '') => `apiVersion: apps/v1
kind: Deployment
metadata: {name: ${name}}
spec:
  selector:
    matchLabels:
      app: ${app}
  template:
    metadata:
      labels:
        app: ${app}
    spec:
      containers: [{name: c, image: "${APP_IMAGE}"}]
      ${pod}
`;

export const job = (word, metadata = 'name: seed', spec = '') => `apiVersion: batch/v1
kind: Job
metadata: {${metadata}}
spec:
  ${spec}
  template:
    spec:
      restartPolicy: Never
      containers: [{name: c, image: "${APP_IMAGE}", args: [${word}]}]
`;

export const object = (kind, name, body = '') => `apiVersion: v1\nkind: ${kind}\nmetadata: {name: ${name}}\n${body}\n`;

export const claim = (name, spec = '') =>
  object(
    'PersistentVolumeClaim',
    name,
    `spec:\n  accessModes: [ReadWriteOnce]\n  resources: {requests: {storage: 1Gi}}\n  ${spec}`,
  );

export const mounting = (name) =>
  `initContainers: [{name: i, image: "${APP_IMAGE}", envFrom: [{secretRef: {name: ${name}}}]}]`;

/** A repository with `before` committed and `after` written over it. Null deletes a file. */
export function changed(before, after) {
  const folder = project(before).commitAll();
  for (const [file, content] of Object.entries(after)) {
    if (content === null) rmSync(folder.path(file));
    else folder.write({ [file]: content });
  }
  const run = (options) =>
    check({
      cwd: folder.dir,
      profiles: ['amd64'],
      base: 'HEAD',
      offline: true,
      fixes: false,
      cache: false,
      ...options,
    });
  return { ...folder, run, cli: folder.run };
}

/** The files of a chart with one template, and any others. */
export function chartFiles(name, template, { version = '1.0.0', ...others } = {}) {
  const files = { 'Chart.yaml': chartYaml(name, { version }), 'templates/all.yaml': template, ...others };
  return Object.fromEntries(Object.entries(files).map(([file, content]) => [`${name}/${file}`, content]));
}

/** Each error and warning, as "rule level". */
export const problemsOf = ({ findings }, source) =>
  findings
    .filter((own) => own.level !== 'notice' && own.rule !== 'image-unverified' && (!source || own.source === source))
    .map(({ rule, level }) => `${rule} ${level}`);
