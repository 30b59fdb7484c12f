rules:
  idiomatic:
    # A rule's folder is named after its id, with hyphens.
    directory-package-mismatch:
      level: ignore
  imports:
    unresolved-reference:
      # The host supplies these.
      except-paths:
        - data.arch_names
        - data.profile
        - data.profile.**
        - data.release
        - data.release.**
  performance:
    # A test may set up its input in a helper.
    with-outside-test-context:
      ignore:
        files: ['*_test.rego']
  style:
    external-reference:
      ignore:
        files: ['*_test.rego']
    # These walk packages by reference, which evaluates only the set that they name.
    mixed-iteration:
      ignore:
        files: [policies/main.rego, policies/lib/all_rules.rego]
