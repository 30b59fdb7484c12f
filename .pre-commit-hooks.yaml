- id: arch-lint
  name: arch-lint
  description: Finds what would keep a Helm chart from scheduling or starting on a given cluster
  # The bundle has no dependencies, so there is nothing to install. It needs Node on PATH.
  language: script
  entry: dist/cli.js
  # A changed file can affect charts other than its own, so the whole repository is checked.
  pass_filenames: false
  files: \.(ya?ml|json|tpl|tgz|lock|rego)$|(^|/)templates/
