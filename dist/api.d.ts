export type Level = 'error' | 'warning' | 'notice';
/** `unknown`: where it runs rests on a value that only the cluster knows. */
export type Verdict = 'rejected' | 'idle' | 'unschedulable' | 'cannot-start' | 'may-fail' | 'unknown' | 'unverified' | 'needs-scale-up' | 'fits';
/** The command line's options. Each wins over the config file. */
export interface CheckOptions {
    /** Charts, Kustomize folders, manifests, folders to search, or `-` for `stdin`. Default: the config's, else `.` */
    paths?: string[];
    /** What paths, given and reported, are relative to. Default: the working directory. */
    cwd?: string;
    /** The manifests that the path `-` stands for. */
    stdin?: string;
    /** Preset names or profile files. */
    profiles?: string[];
    /** A cluster without a file, with one pool for each of these. */
    arches?: string[];
    /** `KEY[=VALUE]:EFFECT`, on every pool of that cluster. */
    taints?: string[];
    /** Values files, as for `helm -f`. */
    values?: string[];
    /** `KEY=VALUE`, as for `helm --set`. */
    set?: string[];
    /** `KEY=VALUE`, as for `helm --set-string`. */
    setString?: string[];
    /** The release's namespace. */
    namespace?: string;
    /** The release's name. */
    releaseName?: string;
    /** Renders each chart as if it were packaged with this `appVersion`. */
    appVersion?: string;
    /** With several, each profile is checked at each, as `NAME@VERSION`. */
    kubeVersion?: string | string[];
    /** The image lock. */
    images?: string;
    /** `[NAME=]PATH`: an OCI layout, or the output of `docker save`, that holds an image of the run. */
    built?: string[];
    /** Use no network at all. */
    offline?: boolean;
    /** An unverified image is exit 2. */
    requireImages?: boolean;
    /** Also read each entrypoint's executable from the image's layers. */
    deep?: boolean;
    /** YAML files in which to look for per-architecture tables. */
    archTables?: string[];
    /** Folders or files of Rego, or bundles built from them. */
    policies?: string[];
    /** Report only what is new since this git ref. */
    base?: string;
    /** The version to upgrade from: a git ref, or a chart by path or address. Default: `base`. It hides no finding. */
    upgradeFrom?: string;
    /** Check only the sources whose inputs differ from this git ref. */
    changed?: string;
    /** The mildest level that makes `summary.exitCode` 1. Default: `error`. */
    failOn?: Level | 'never';
    /** The config file. Default: `.arch-lint.yaml`, if there is one. */
    config?: string;
    /** `false` skips probes and fixes. */
    fixes?: boolean;
    /** Whether to check what a chart's switches turn on. Default: for a chart folder, unless `values` are given or `fixes` is false. */
    explore?: boolean;
    /** `I/N`: check the Ith of N shares of the sources. */
    shard?: string;
    /** `false` neither reads nor writes cached answers. */
    cache?: boolean;
    /** `NAME=NUMBER`: raises a limit on input. */
    limits?: string[];
    /** Called as each source is finished. */
    onProgress?: (progress: Progress) => void;
}
export interface Progress {
    done: number;
    total: number;
    /** The source that was finished last. */
    source: string;
}
/** There is none for standard input, or for the files of an `oci://` chart. */
export interface Location {
    /** Relative to `cwd`, with forward slashes. */
    file: string;
    /** From 1. Absent where no line is certain. */
    line?: number;
}
export interface RelatedLocation extends Location {
    message: string;
}
export interface ObjectReference {
    apiVersion: string;
    kind: string;
    namespace: string;
    name: string;
}
/**
 * Lines `line` to `endLine` of `file` are replaced by `text`; an empty text deletes them.
 * Where `endLine` is `line - 1`, that is no line, so `text` goes in above `line`.
 */
export interface Edit {
    file: string;
    line: number;
    endLine: number;
    text: string;
}
export interface Fix {
    description: string;
    /** False where it weakens or replaces what the author asked for. `arch-lint fix` then needs `--unsafe`. */
    safe: boolean;
    /** They apply to the unchanged files, so the fixes of two findings may edit the same line. */
    edits: Edit[];
}
/** There is one for each rule, source, object, profile and location. */
export interface Finding {
    /** The rule's id. */
    rule: string;
    level: Level;
    profile: string;
    source: string;
    /** The sets of values under which it occurs. */
    scenarios: string[];
    /** Where no declared scenario has it: the smallest values that show it under `helm template -f`. */
    values?: Record<string, unknown>;
    /** It shows only with `--is-upgrade`. */
    upgrade?: true;
    /** Absent when the finding is about a file. */
    object?: ObjectReference;
    /** The first line says what breaks; further lines say why, and what to do. Its wording may change. */
    message: string;
    /** The line to edit. */
    location?: Location;
    /** Other places that are involved. */
    related: RelatedLocation[];
    /** Present only when it was tried on every profile, and its edits give no private value away. */
    fix?: Fix;
    /** Identifies it across moved lines, reworded messages and random or versioned names. */
    fingerprint: string;
}
export interface IgnoredFinding extends Finding {
    reason: string;
}
/** Where one workload can run, on one profile and in one scenario. */
export interface Placement {
    profile: string;
    source: string;
    scenario: string;
    object: ObjectReference;
    /** Which of its pod templates, where an object holds several. */
    part?: string;
    /** The pools in which an empty node would accept one such pod, whatever its images. */
    pools: string[];
    /** For this workload alone, with every pool at its largest. Absent for a DaemonSet. */
    replicas?: {
        wanted: number;
        fit: number;
    };
    /** See [verdicts](findings.md#verdicts). */
    verdict: Verdict;
    /** Present when the verdict rests on platforms that the config only declares. */
    declaredImages?: string[];
}
export type ImageOrigin = 'built' | 'lock' | 'declared' | 'registry' | 'unknown';
export interface ImageStatus {
    /** As the pod spells it. */
    reference: string;
    /** Such as linux/arm64. Absent where the origin is unknown. */
    platforms?: string[];
    origin: ImageOrigin;
}
/** A template file that holds a pod. */
export interface Coverage {
    source: string;
    /** Relative to `cwd`. In a packaged chart, its path inside that. */
    file: string;
    /** The first that renders it. Absent if none does. */
    scenario?: string;
    /** Where exploring found it: what renders it under `helm template -f`. */
    values?: Record<string, unknown>;
    upgrade?: true;
    /** Where the chart was explored: for each field, the values that were seen to reach its pods. */
    placementValues?: Record<'nodeSelector' | 'tolerations' | 'affinity' | 'topologySpreadConstraints', string[]>;
}
/** Something that could not be checked. */
export interface Failure {
    source: string;
    message: string;
    location?: Location;
}
/** What was skipped, and why. */
export interface Note {
    message: string;
    source?: string;
    location?: Location;
}
/** A part of a source that the result does not vouch for. */
export interface Gap {
    /** `unknown`: it was checked, but something that cannot be read here could move it. */
    state: 'unchecked' | 'unknown';
    reason: string;
    /** Absent where it was not rendered. */
    object?: ObjectReference;
}
/** The upgrade of an existing install to a source. */
export interface UpgradeStatus {
    /** The chart's previous version, or else the git ref. */
    from: string;
    /** False if either version, or a scenario of it, could not be rendered. */
    compared: boolean;
    /** Why not. */
    reason?: string;
}
export interface SourceStatus {
    name: string;
    /** Whether each of its releases was rendered. */
    checked: boolean;
    /** Absent where everything in it was checked. */
    gaps?: Gap[];
    /** Absent where there is no previous version, or the source is as it was at the base. */
    upgrade?: UpgradeStatus;
    /** Present where the config limits it to some of the run's profiles. */
    profiles?: string[];
}
/** A workload whose verdict differs from the base's. A side is absent where the workload is. */
export interface Change {
    profile: string;
    source: string;
    object: ObjectReference;
    before?: Verdict;
    after?: Verdict;
}
/** What the long-running pods of a GitOps cluster request of one resource, on one set of pools at their largest. */
export interface Capacity {
    profile: string;
    /** The folder of its entry point, and its destination if it has one. */
    cluster: string;
    /** A pod counts if it can run only within these. Sets may overlap, so rows do not add up. */
    pools: string[];
    resource: string;
    /** In cores, bytes or pieces. A DaemonSet counts once for each node, and an autoscaled workload at its smallest. */
    requested: number;
    allocatable: number;
    /** What was requested at the base. Absent without one, or if it lacks the cluster or the pools. */
    before?: number;
    /** What was allocatable there. */
    allocatableBefore?: number;
    /** Some of the cluster's pods could not be counted. A note says which. */
    lowerBound?: true;
}
/** The APIs that a source uses and that neither its profile lists nor its cluster's releases define. */
export interface RequiredApis {
    source: string;
    profile: string;
    /** Each as `GROUP/VERSION/Kind`, sorted. The cluster must serve them before the source is installed. */
    apis: string[];
}
export interface Summary {
    errors: number;
    warnings: number;
    notices: number;
    /** How many were checked. */
    workloads: number;
    /** How many were checked, apart from those of the pods that an operator starts. */
    images: number;
    /** Images whose platforms could not be learnt. */
    unverifiedImages: number;
    /** Findings left out because the base has them too. */
    preexisting: number;
    /** With `changed`: the sources that were left out because nothing that they read has changed. */
    unchanged?: number;
    /** 0: nothing at or above `failOn`. 1: findings. 2: something could not be checked. */
    exitCode: 0 | 1 | 2;
}
export interface Report {
    version: 1;
    /** The profiles' names. */
    profiles: string[];
    sources: SourceStatus[];
    /** The worst first. */
    findings: Finding[];
    placements: Placement[];
    coverage: Coverage[];
    images: ImageStatus[];
    failures: Failure[];
    notes: Note[];
    /** The findings that you silenced. */
    ignored: IgnoredFinding[];
    /** Present when the run was compared with a base. */
    changes?: Change[];
    /** Present where a GitOps cluster was added up on pools that have a size and a ceiling. */
    capacity?: Capacity[];
    /** Present where a source uses an API that nothing at hand defines. */
    requires?: RequiredApis[];
    summary: Summary;
}
/** Whether one source runs on one profile. */
export interface MatrixCell {
    source: string;
    /** Absent where the source is no chart, or could not be opened. */
    chartVersion?: string;
    profile: string;
    kubernetesVersion: string;
    /** `unknown`: there is no error, but something could not be checked, such as an image. */
    status: 'works' | 'works-with-values' | 'no' | 'unknown';
    /** For `works-with-values` and `unknown`, as for helm -f. With them, this profile finds no error. */
    values: Record<string, unknown>;
    /** The keys of its scenario's other values, which are not given away. */
    otherKeys?: string[];
    /** For `no` and `unknown`: one sentence each. */
    reasons: string[];
    /** The namespace that was checked, where the status would be another in an ordinary one. */
    namespace?: string;
    /** The APIs that something else must have installed first, each as GROUP/VERSION/Kind. */
    requires?: string[];
    /** For `no`, where the chart's own switches leave out all that the platform refuses. */
    without?: {
        /** Those that it then lacks, as "Kind name". Empty if only other objects go. */
        workloads: string[];
        /** As for helm -f. With them, this profile finds no error. */
        values: Record<string, unknown>;
        /** Why it would then be `unknown`. Absent if it would work. */
        doubts?: string[];
    };
}
export interface Matrix {
    version: 1;
    cells: MatrixCell[];
    failures: Failure[];
    notes: Note[];
}
