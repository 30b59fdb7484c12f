version: 1
profiles: [clusters/prod.yaml]
sources:
  - charts
  - manifests/platform.yaml
  - path: charts/web
    scenarios:
      - name: prod
        values: [prod.yaml]
        set: [replicas=3]
        setString: [tier=007]
        namespace: shop
        releaseName: front
exclude: [charts/attic]
rules:
  needs-scale-up: notice
  needless-arch-pin: off
  describe-release: warning
ignore:
  - rule: image-platform-mismatch
    workload: Farm/*
    image: example.com/x86
    profile: prod
    source: manifests/*
    reason: The farm is rebuilt next
    expires: 2999-12-31
  - { rule: arch-table-gap, reason: Until the port, expires: 2020-01-01 }
tests: skip
failOn: warning
requireImages: true
policies: [team.tar.gz]
archTables: [downloads.yaml]
imageLock: images.yaml
images:
  - { pattern: example.com/next/*, platforms: [linux/amd64] }
workloadKinds:
  - group: example.com
    kind: Farm
    podSpec: spec.pools[].template.spec
    replicas: spec.pools[].size
  - group: example.com
    kind: Cache
    podSpec: spec
    images: [spec.image]
    fields: { nodeSelector: spec.placement.labels }
spawnedPods:
  - name: backup pod
    flag: --backup
    nodeSelector: { kubernetes.io/arch: arm64 }
    advice: Build the backup image for arm64.
