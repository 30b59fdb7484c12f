name: arch-lint
description: Tells whether a Helm or GitOps change installs, upgrades and fits on your cluster, and annotates the line to edit
branding:
  icon: cpu
  color: blue

# The inputs that mirror the command's options have no defaults here: a default would override .arch-lint.yaml.
inputs:
  paths:
    description: Charts, Kustomize folders, manifests or folders to search, by line or comma. Without it, the config's sources or the workspace.
  profiles:
    description: Presets or profile files, by line or comma.
  arches:
    description: In place of a profile, a cluster with one pool for each of these architectures.
  taints:
    description: Taints on every pool of that cluster, as KEY[=VALUE]:EFFECT.
  values:
    description: Values files, as in Helm.
  set:
    description: Values as KEY=VALUE, one on each line.
  set-string:
    description: String values as KEY=VALUE, one on each line.
  namespace:
    description: The release's namespace.
  release-name:
    description: The release's name.
  app-version:
    description: Renders each chart as if it were packaged with this appVersion.
  kube-version:
    description: Overrides the profiles' Kubernetes version. With several, by line or comma, each profile is checked at each.
  images:
    description: The image lock. Without it, arch-lint.lock.yaml if there is one.
  built:
    description: Images that the workflow has built, as [NAME=]PATH, by line or comma. Each is an OCI layout or the output of docker save.
  offline:
    description: If true, the check asks no registry and downloads nothing. GitHub itself is still used.
  require-images:
    description: If true, an unverified image fails the step.
  deep:
    description: If true, each entrypoint's executable is also read from the image's layers.
  arch-tables:
    description: YAML files in which to look for per-architecture tables.
  policy:
    description: Folders or files of your own Rego, or bundles built from them.
  base:
    description: Report only what is new since this git ref, which is fetched if need be.
  upgrade-from:
    description: The version to upgrade from, as a git ref or a chart's path or address. A ref is fetched if need be. Without it, the base.
  fail-on:
    description: The mildest level that fails the step. One of error (the default), warning, notice and never.
  config:
    description: The config file. Without it, .arch-lint.yaml if there is one.
  fixes:
    description: If false, no fix is tried or suggested.
  explore:
    description: Set it to true or false to decide whether a chart's switches are tried. By default they are, for a chart's folder, unless values are given or fixes is false.
  shard:
    description: As I/N, checks only the Ith of N shares of the sources.
  cache:
    description: If false, cached answers are neither read nor written.
  limits:
    description: Raised limits on input, as NAME=NUMBER.
  only-new:
    description: If true, only findings that the pull request, merge group or push adds are reported, and the upgrade from its base is checked.
  only-changed:
    description: If true, only the sources whose inputs the pull request, merge group or push changes are checked. If base is set, changes count from that ref.
  comment:
    description: If true, one comment on the pull request is kept up to date.
  verbose:
    description: If true, the log, the summary and the comment give every notice, unverified image and verdict in full.
  sarif-file:
    description: Where to write a SARIF report, for code scanning. It also has the findings that only-new leaves out.
  matrix-file:
    description: A file that holds the table of arch-lint matrix. The step then reports no findings, and fails if that table is stale.
  github-token:
    description: For the check run, the comment, suggestions and fetching the base. If empty, the API is not used.
    default: ${{ github.token }}
  name:
    description: A label that keeps this run's check and comment apart from those of other runs of the same step.
    default: ${{ toJSON(matrix) }}

outputs:
  errors:
    description: The number of errors.
  warnings:
    description: The number of warnings.
  report:
    description: The path of the JSON report, which is outside the checkout.

runs:
  using: node24
  main: dist/action.js
