# Every key of version 1. Users have stored such files, so this one never changes.
version: 1
profiles: [amd64, pi.yaml]
sources:
  - charts
  - path: charts/web
    scenarios:
      - {name: prod, values: [prod.yaml], set: [a=1], setString: b=2, namespace: shop, releaseName: web}
exclude: [charts/old]
rules: {needs-scale-up: notice, stateful-on-spot: off}
ignore:
  - {rule: arch-mismatch, workload: Job/*, image: example.com/*, profile: pi, source: charts/*, reason: Accepted, expires: 2999-12-31}
tests: skip
failOn: warning
policies: policies
archTables: [downloads.yml]
imageLock: arch-lint.lock.yaml
requireImages: true
images:
  - {pattern: "example.com/next:*", platforms: [linux/arm64]}
mirrors: {example.com: [mirror.example.com]}
