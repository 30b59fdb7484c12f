import type { Contents } from '../render/helm/contents.ts';
import type { KeyPath, Mapping } from '../support/data.ts';
import type { ObjectReference } from './api.ts';
import type { HelmValues } from './settings.ts';

/** One way to install a source. */
export interface Scenario extends Required<HelmValues> {
  name: string;
  /** From the chart's ci/ folder. */
  ci: boolean;
  /** Bare defaults beside ci/ scenarios: a failure to render is only a note. */
  optional: boolean;
}

export interface Source {
  kind: 'chart' | 'kustomization' | 'manifest' | 'arch-table';
  /** As reports spell it. */
  name: string;
  /** Absolute; or `-`, or an oci:// address. */
  path: string;
  /** Nothing that the source points at is read outside this folder. */
  root: string;
  scenarios: Scenario[];
}

/** A source before its scenarios are known. */
export type Candidate = Pick<Source, 'kind' | 'path' | 'root'>;

/** A source that is ready to render. To try a change, render a copy with another `folder` or `text`. */
export interface OpenSource extends Source {
  /** Chart: the folder to render, dependencies in place. `path` or a scratch copy; never written to. */
  folder?: string;
  /** Chart: the files that Helm loads from the `folder` that was opened. */
  contents?: Contents;
  /** Manifest or arch table: its text. Kustomization: what it builds. */
  text?: string;
}

/** What Helm is told about the cluster. Profiles that agree on it share a render. */
export interface RenderTarget {
  kubeVersion: string;
  apiVersions: string[];
}

export interface RenderedObject {
  /** With the scenario's namespace where the object names none. */
  reference: ObjectReference;
  /** For bulky kinds that no built-in rule looks into, only apiVersion, kind and metadata: see `wholeObject`. */
  object: Mapping;
  /** The YAML document that holds it. */
  text: string;
  /** The line on which `text` starts in the manifest or the render. */
  line: number;
  /** Where the object is in that document: empty, but for the items of a List. */
  pathInDocument: KeyPath;
  /** Charts: the template as Helm names it, such as web/charts/db/templates/a.yaml. */
  template?: string;
}
