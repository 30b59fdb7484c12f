web:
  image: example.com/shop:1
  replicas: 1
  # From before the image had an arm64 build.
  nodeSelector: {}
  tolerations:
    - key: dedicated
      operator: Equal
      value: apps
      effect: NoSchedule

reports:
  enabled: false
  image:
    repository: example.com/reports
    tag: "2"
  nodeSelector: {}

checksums:
  amd64: 127d4f2097c09d92
  ppc64le: 9a3b11c07e55d2f0

cache:
  tolerations:
    - key: dedicated
      operator: Equal
      value: apps
      effect: NoSchedule
# Tolerations for the chart's pods.
tolerations:
  - key: dedicated
    operator: Equal
    value: apps
    effect: NoSchedule
