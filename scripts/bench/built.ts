import { execFileSync } from 'node:child_process';
import { copyFileSync, mkdirSync, rmSync, truncateSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { MIB } from '../../src/support/limits.ts';
import { archLint, measure, printFigures } from './measure.ts';

const ARCH = process.arch === 'x64' ? 'amd64' : process.arch;
const IMAGE = 'example.com/own:1';

/** A tar in which an executable follows `mebibytes` of other files, as `docker save` writes an image. */
function savedImage(mebibytes: number, scratch: string): string {
  const folder = path.join(scratch, `image-${mebibytes}`);
  const inFolder = (name: string) => path.join(folder, name);
  const tar = (file: string, ...names: string[]) => execFileSync('tar', ['-cf', file, ...names], { cwd: folder });
  mkdirSync(folder);
  writeFileSync(inFolder('filler'), '');
  truncateSync(inFolder('filler'), mebibytes * MIB);
  copyFileSync('/bin/sh', inFolder('app'));
  tar('layer.tar', 'filler', 'app');
  const config = { os: 'linux', architecture: ARCH, config: { Entrypoint: ['/app'] } };
  writeFileSync(inFolder('config.json'), JSON.stringify(config));
  writeFileSync(
    inFolder('manifest.json'),
    JSON.stringify([{ Config: 'config.json', RepoTags: [IMAGE], Layers: ['layer.tar'] }]),
  );
  tar(`${folder}.tar`, 'layer.tar', 'config.json', 'manifest.json');
  rmSync(folder, { recursive: true });
  return `${folder}.tar`;
}

export function benchBuiltImages(runs: number, scratch: string): void {
  writeFileSync(
    path.join(scratch, 'pod.yaml'),
    `{apiVersion: v1, kind: Pod, metadata: {name: a}, spec: {containers: [{name: a, image: "${IMAGE}"}]}}`,
  );
  const contender = (mebibytes: number) => ({
    name: `--built --deep, ${mebibytes} MiB`,
    command: archLint(
      'pod.yaml',
      '--arch',
      ARCH,
      '--deep',
      '--require-images',
      '--built',
      savedImage(mebibytes, scratch),
    ),
  });
  printFigures(
    `A saved image, median of ${runs}`,
    measure({ small: contender(200), large: contender(2048) }, runs, scratch),
    [],
  );
}
