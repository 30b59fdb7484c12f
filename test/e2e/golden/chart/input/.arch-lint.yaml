profiles: [hybrid.yaml, pi.yaml]
