rules:
  idiomatic:
    # A rule's folder is named after its id, with hyphens.
    directory-package-mismatch:
      level: ignore
  imports:
    unresolved-reference:
      # The host supplies these.
      except-paths:
        - data.profile
        - data.profile.**
        - data.release
        - data.release.**
  style:
    # The router walks packages by reference, which evaluates only the set that it names.
    mixed-iteration:
      ignore:
        files: [policies/main.rego]
